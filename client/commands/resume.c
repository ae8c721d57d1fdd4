#include "client/member.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *workspace)
{
    put_line(STYLE_PLAIN, "Resumed %s.", member_text(workspace, "root"));
    put_next(invocation, "status --wait", NULL, "see the verdict");
}

const Command resume_command = {
    .name = "resume",
    .summary = "Test saves again, starting with those made meanwhile",
    .method = METHOD_RESUME,
    .render = render,
};
