#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/model.h"
#include "client/render/picture.h"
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
    if (json_object_get(fix, "picture")) {
        fputs(member_text(fix, "picture"), stdout);
        return;
    }
    render_fix(member_text(fix, "root"), fix);
    new_paragraph();
    render_list(fix, "repairs", "Repairs:");
    render_list(fix, "evidence", "Evidence:");
    render_instances(invocation, fix);
    put_next(invocation, "apply", member_text(fix, "id"), "apply it");
}

static bool add_picture(const Invocation *invocation, json_t *fix, json_t **error)
{
    if ((invocation->options[OPTION_DOT] || invocation->options[OPTION_SVG]) &&
        member_count(fix, "instances") == 0)
        return error_set(error, RPC_INVALID_PARAMS,
                         "only the fix of a model has instances to draw; try `darn cfg`");
    return picture_add(invocation, fix, instances_to_dot, error);
}

const Command show_command = {
    .name = "show",
    .operands = "[ID]",
    .max_operands = 1,
    .options = TAKES(OPTION_DOT) | TAKES(OPTION_SVG),
    .summary = "Show a fix, the tests it repairs and the evidence",
    .details = "Without ID, the best one. The start of an id is enough. --dot and --svg draw\n"
               "the instances that the fix of a model rests on.",
    .method = METHOD_SHOW,
    .operand_param = "id",
    .amend = add_picture,
    .render = render,
};
