#include "client/render/fix.h"

#include "client/member.h"
#include "client/render/diff.h"
#include "client/render/place.h"

void render_fix_title(const char *root, const json_t *fix)
{
    put_place(root, fix);
    if (member_is(fix, "family", "test"))
        put(STYLE_GOOD, "test %s: ", member_text(fix, "id"));
    else
        put(member_is(fix, "confidence", "likely") ? STYLE_GOOD : STYLE_WARNING,
            "%s fix %s: ", member_text(fix, "confidence"), member_text(fix, "id"));
    put(STYLE_PLAIN, "%s", member_text(fix, "description"));
    put_line(STYLE_FAINT, "%s", member_flag(fix, "partial") ? " (other failures remain)" : "");
}

void render_fix(const char *root, const json_t *fix)
{
    const char *display = member_text(fix, "display");

    new_paragraph();
    render_fix_title(root, fix);
    render_diff(*display ? display : member_text(fix, "diff"));
}

bool fix_breaks_ground(const json_t *fix, const json_t *fixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (json_equal(json_object_get(fix, "repairs"),
                       json_object_get(json_array_get(fixes, i), "repairs")))
            return false;
    return true;
}

void render_fixes(const json_t *report, size_t limit)
{
    const char *root = member_text(report, "root");
    const json_t *fixes = json_object_get(report, "fixes"), *fix;
    size_t index, shown = 0;

    json_array_foreach (fixes, index, fix)
        if (fix_breaks_ground(fix, fixes, index) && shown++ < limit)
            render_fix(root, fix);
    if (shown < json_array_size(fixes))
        new_paragraph();
    json_array_foreach (fixes, index, fix)
        if (!fix_breaks_ground(fix, fixes, index) && shown++ < limit)
            render_fix_title(root, fix);
    if (shown > limit)
        put_line(STYLE_FAINT, "... and %zu more, which `darn fixes` lists", shown - limit);
}
