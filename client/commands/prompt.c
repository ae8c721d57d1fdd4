#include "client/command.h"
#include "client/output.h"
#include "client/shell/glance.h"
#include "client/shell/segment.h"

static ExitStatus run(const Invocation *invocation, json_t **error)
{
    const char *usual = output_is_terminal(stdout) ? "ansi" : "plain";
    const char *name = invocation->operand_count > 0 ? invocation->operands[0] : usual;
    const Markup *markup = segment_markup(name);

    if (!markup) {
        error_set(error, RPC_INVALID_PARAMS, "prompt takes bash, zsh, ansi or plain, not '%s'",
                  name);
        return EXIT_TROUBLE;
    }

    json_auto_t *workspace = glance(METHOD_GLANCE, invocation->options[OPTION_DIR]);

    if (workspace && invocation->options[OPTION_JSON])
        output_json(workspace);
    else if (workspace)
        segment_print(workspace, markup);
    return EXIT_GREEN;
}

const Command prompt_command = {
    .name = "prompt",
    .operands = "[STYLE]",
    .max_operands = 1,
    .choices = "bash|zsh|ansi|plain",
    .summary = "Print this folder's state, for a shell prompt",
    .details = "STYLE is how colours are written: bash, zsh, ansi or plain. It prints nothing\n"
               "outside a watched folder or without a daemon, and never starts one.",
    .run = run,
};
