#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *result)
{
    const json_t *fix = json_object_get(result, "fix");

    render_fix(member_text(result, "root"), fix);
    new_paragraph();
    put_line(STYLE_GOOD, "Applied %s.", member_text(fix, "id"));
    put_next(invocation, "undo", NULL, "take it back");
}

const Command apply_command = {
    .name = "apply",
    .operands = "[ID]",
    .max_operands = 1,
    .summary = "Write a fix, or a suggested test, into your files",
    .details = "Without ID, the best fix. It refuses if the code has changed since it was found.",
    .method = METHOD_APPLY,
    .operand_param = "id",
    .render = render,
};
