#include "client/render/report.h"

const Command rerun_command = {
    .name = "rerun",
    .operands = "[TEST]",
    .max_operands = 1,
    .options = TAKES(OPTION_TIMEOUT),
    .summary = "Run the tests again, whatever the cache says",
    .details = "With TEST, only those whose names contain it.",
    .method = METHOD_RERUN,
    .operand_param = "test",
    .sends_env = true,
    .reports_progress = true,
    .render = render_report,
    .outcome = outcome_of_report,
};
