#include "client/render/report.h"

static void add_params(const Invocation *invocation, json_t *params)
{
    if (invocation->operand_count > 0)
        command_add_test(invocation, params, invocation->operands[0]);
}

const Command rerun_command = {
    .name = "rerun",
    .operands = "[TEST]",
    .max_operands = 1,
    .options = TAKES(OPTION_TIMEOUT),
    .summary = "Run the tests again, whatever the cache says",
    .details = "With TEST, only those whose names contain it.",
    .method = METHOD_RERUN,
    .sends_env = true,
    .reports_progress = true,
    .add_params = add_params,
    .render = render_report,
    .outcome = outcome_of_report,
};
