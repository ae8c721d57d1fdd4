#include "client/member.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *workspace)
{
    put_line(STYLE_PLAIN, "Watching %s.", member_text(workspace, "root"));
    put_next(invocation, "status --follow", NULL, "see each save's verdict and fixes");
}

const Command watch_command = {
    .name = "watch",
    .options = TAKES(OPTION_FOLLOW),
    .summary = "Test and search on every save",
    .details = "This is your consent to run the folder's code, in a sandbox, with this shell's\n"
               "environment. It lasts until `darn unwatch`, even if the daemon restarts.",
    .method = METHOD_WATCH,
    .sends_env = true,
    .render = render,
};
