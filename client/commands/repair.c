#include "client/render/report.h"

#include <limits.h>

static void add_params(const Invocation *invocation, json_t *params)
{
    json_auto_t *paths = must(json_array());

    for (int i = 0; i < invocation->operand_count; i++)
        json_array_append_new(paths, command_pack_path(invocation, invocation->operands[i]));
    if (invocation->operand_count > 0)
        json_object_set(params, "paths", paths);
    if (invocation->options[OPTION_FIRST])
        json_object_set_new(params, "first", json_true());
    if (invocation->options[OPTION_HINT])
        json_object_set_new(params, "hint", json_true());
}

const Command repair_command = {
    .name = "repair",
    .operands = "[PATH...]",
    .max_operands = INT_MAX,
    .options = TAKES(OPTION_TIMEOUT) | TAKES(OPTION_FIRST) | TAKES(OPTION_HINT),
    .summary = "Run the tests once and search for fixes",
    .details =
        "Paths narrow it to some test files, models or folders. It takes at most 60 seconds\n"
        "unless --timeout says otherwise, and changes none of your files.",
    .method = METHOD_REPAIR,
    .sends_env = true,
    .reports_progress = true,
    .add_params = add_params,
    .render = render_report,
    .outcome = outcome_of_report,
};
