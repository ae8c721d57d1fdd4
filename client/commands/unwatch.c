#include "client/command.h"
#include "client/member.h"
#include "client/output.h"

static void render(const Invocation *invocation, const json_t *workspace)
{
    (void)invocation;
    put_line(STYLE_PLAIN, "No longer watching %s.", member_text(workspace, "root"));
}

const Command unwatch_command = {
    .name = "unwatch",
    .summary = "Stop watching this folder",
    .details = "For a folder that has been deleted, give its old path to -C.",
    .method = METHOD_UNWATCH,
    .accepts_missing_dir = true,
    .render = render,
};
