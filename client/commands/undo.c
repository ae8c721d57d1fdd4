#include "client/member.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *result)
{
    (void)invocation;
    put(STYLE_GOOD, "Undid %s, which was: ", member_text(result, "id"));
    put_line(STYLE_PLAIN, "%s", member_text(result, "description"));
    for (size_t i = 0; i < member_count(result, "files"); i++) {
        put(STYLE_PLAIN, "    restored ");
        put_path(STYLE_STRONG, member_text(result, "root"),
                 json_string_value(member_at(result, "files", i)));
        end_line();
    }
    if (member_count(result, "files") == 0)
        put_line(STYLE_PLAIN, "    it was already gone, so no file changed");
}

const Command undo_command = {
    .name = "undo",
    .summary = "Take back the last applied fix or test",
    .details = "Repeat it to go further back. Your later edits to other lines stay; if you have\n"
               "edited the fixed lines themselves, it refuses and changes nothing.",
    .method = METHOD_UNDO,
    .render = render,
};
