#include "client/member.h"
#include "client/render/place.h"
#include "client/render/report.h"

static void render_workspace(const json_t *workspace)
{
    static const struct {
        const char *member, *one, *many;
    } counts[] = {{"failed", "failed", "failed"}, {"fixes", "fix", "fixes"}};

    put_state(workspace, sizeof "unknown");
    put(STYLE_STRONG, "%s", member_text(workspace, "root"));
    for (size_t i = 0; i < COUNT(counts); i++) {
        if (member_int(workspace, counts[i].member) > 0) {
            put(STYLE_PLAIN, "  ");
            put_count(member_int(workspace, counts[i].member), counts[i].one, counts[i].many);
        }
    }
    if (member_flag(workspace, "paused"))
        put(STYLE_WARNING, "  paused");
    else if (member_flag(workspace, "busy"))
        put(STYLE_FAINT, "  %s", member_text(workspace, "phase"));
    end_line();
    if (*member_text(workspace, "problem"))
        put_line(STYLE_WARNING, "    %s", member_text(workspace, "problem"));
}

static void render(const Invocation *invocation, const json_t *result)
{
    for (size_t i = 0; i < member_count(result, "workspaces"); i++)
        render_workspace(member_at(result, "workspaces", i));
    if (member_count(result, "workspaces") == 0) {
        put_line(STYLE_PLAIN, "No folder is watched.");
        put_next(invocation, "watch", NULL, "watch this one");
    }
}

const Command list_command = {
    .name = "list",
    .summary = "List the watched folders",
    .method = METHOD_LIST,
    .is_global = true,
    .render = render,
};
