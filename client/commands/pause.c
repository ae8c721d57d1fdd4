#include "client/member.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *workspace)
{
    put_line(STYLE_PLAIN, "Paused %s.", member_text(workspace, "root"));
    put_next(invocation, "resume", NULL, "test saves again");
}

const Command pause_command = {
    .name = "pause",
    .summary = "Run nothing on saves until `darn resume`",
    .method = METHOD_PAUSE,
    .render = render,
};
