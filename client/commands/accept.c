#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/place.h"

static void add_params(const Invocation *invocation, json_t *params)
{
    if (invocation->options[OPTION_WRITE])
        json_object_set_new(params, "write", json_true());
}

static void render(const Invocation *invocation, const json_t *result)
{
    if (json_object_get(result, "fix")) {
        render_fix(member_text(result, "root"), json_object_get(result, "fix"));
        new_paragraph();
    }
    for (size_t i = 0; i < member_count(result, "accepted"); i++) {
        const json_t *change = member_at(result, "accepted", i);

        put_line(STYLE_PLAIN, "Accepted %s: the change to %s", member_text(change, "id"),
                 member_text(change, "function"));
    }
    if (member_count(result, "accepted") == 0) {
        put_line(STYLE_PLAIN, "There is no change to accept.");
        put_next(invocation, "changes", NULL, "look for some");
    }
}

static ExitStatus outcome(const json_t *result)
{
    return member_count(result, "accepted") > 0 ? EXIT_GREEN : EXIT_RED;
}

const Command accept_command = {
    .name = "accept",
    .operands = "[ID]",
    .max_operands = 1,
    .options = TAKES(OPTION_WRITE),
    .summary = "Say that a change of behaviour is intended",
    .details = "Without ID, or with `all`, every change that `darn changes` last listed. --write\n"
               "also adds its witness to the suite, as a test of the new behaviour.",
    .option_help = {[OPTION_WRITE] = "add a test of the new behaviour to the suite"},
    .method = METHOD_ACCEPT,
    .operand_param = "id",
    .add_params = add_params,
    .render = render,
    .outcome = outcome,
};
