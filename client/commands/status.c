#include "client/render/report.h"

static void add_params(const Invocation *invocation, json_t *params)
{
    if (invocation->options[OPTION_WAIT])
        json_object_set_new(params, "wait", json_string(invocation->options[OPTION_WAIT]));
}

const Command status_command = {
    .name = "status",
    .options = TAKES(OPTION_WAIT) | TAKES(OPTION_TIMEOUT) | TAKES(OPTION_FOLLOW),
    .summary = "Show the verdict, the failures and the fixes",
    .details = "It answers at once; --wait first takes in every save made before the call.\n"
               "It never runs the code of a folder that is not watched.",
    .method = METHOD_STATUS,
    .reports_progress = true,
    .add_params = add_params,
    .render = render_report,
    .outcome = outcome_of_report,
};
