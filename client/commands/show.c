#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/place.h"

enum { ITEMS_SHOWN = 10 };

static void render_list(const json_t *fix, const char *member, const char *heading)
{
    const size_t count = member_count(fix, member);

    if (count > 0)
        put_line(STYLE_STRONG, "%s", heading);
    for (size_t i = 0; i < count && i < ITEMS_SHOWN; i++)
        put_line(STYLE_PLAIN, "    %s", json_string_value(member_at(fix, member, i)));
    if (count > ITEMS_SHOWN)
        put_line(STYLE_FAINT, "    ... and %zu more", count - ITEMS_SHOWN);
}

static void render(const Invocation *invocation, const json_t *fix)
{
    render_fix(member_text(fix, "root"), fix);
    new_paragraph();
    render_list(fix, "repairs", "Repairs:");
    render_list(fix, "evidence", "Evidence:");
    new_paragraph();
    put_next(invocation, "apply", member_text(fix, "id"), "apply it");
}

const Command show_command = {
    .name = "show",
    .operands = "[ID]",
    .max_operands = 1,
    .summary = "Show a fix, the tests it repairs and the evidence",
    .details = "Without ID, the best one. The start of an id is enough.",
    .method = METHOD_SHOW,
    .operand_param = "id",
    .render = render,
};
