#include "client/member.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *result)
{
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
    .summary = "Say that a change of behaviour is intended",
    .details = "Without ID, or with `all`, every change that `darn changes` last listed.",
    .method = METHOD_ACCEPT,
    .operand_param = "id",
    .render = render,
    .outcome = outcome,
};
