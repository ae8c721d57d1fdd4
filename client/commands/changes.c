#include "client/render/changes.h"
#include "client/member.h"

static void add_params(const Invocation *invocation, json_t *params)
{
    if (invocation->options[OPTION_SINCE])
        json_object_set_new(params, "since",
                            protocol_pack_bytes(invocation->options[OPTION_SINCE]));
    if (invocation->options[OPTION_TIMELINE])
        json_object_set_new(params, "timeline", json_true());
}

static void render(const Invocation *invocation, const json_t *result)
{
    if (invocation->options[OPTION_TIMELINE])
        render_timeline(invocation, result);
    else
        render_comparison(invocation, result);
}

static ExitStatus outcome(const json_t *result)
{
    return first_open_change(result) ? EXIT_RED : EXIT_GREEN;
}

const Command changes_command = {
    .name = "changes",
    .options = TAKES(OPTION_SINCE) | TAKES(OPTION_TIMELINE) | TAKES(OPTION_TIMEOUT),
    .summary = "Say whether edits changed behaviour, with a call that shows it",
    .details = "It runs both versions on generated inputs, and needs no tests. A watched folder\n"
               "is compared with its last save, and any other with its last commit. The status\n"
               "is 1 if behaviour changed and that has not been accepted.",
    .option_help = {[OPTION_TIMEOUT] = "search this long for a call that differs"},
    .method = METHOD_CHANGES,
    .sends_env = true,
    .reports_progress = true,
    .add_params = add_params,
    .render = render,
    .outcome = outcome,
};
