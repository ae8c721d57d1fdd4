#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *result)
{
    render_fix(member_text(result, "root"), json_object_get(result, "fix"));
    new_paragraph();
    put_line(STYLE_PLAIN, "The test fails until the old behaviour is back.");
    put_next(invocation, "repair", NULL, "look for a fix");
}

const Command reject_command = {
    .name = "reject",
    .operands = "[ID]",
    .max_operands = 1,
    .summary = "Add a test that demands the behaviour from before a change",
    .details = "ID may be left out if there is one change. `darn undo` takes the test back.",
    .method = METHOD_REJECT,
    .operand_param = "id",
    .render = render,
};
