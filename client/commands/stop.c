#include "client/command.h"
#include "client/member.h"
#include "client/output.h"

/* There is no handshake, so that any version of the daemon can be stopped. */
static json_t *perform(json_t **error)
{
    AUTO_LINK Link *link = link_connect(error);
    json_auto_t *lost = NULL; /* A daemon that exits without a reply has stopped all the same. */

    if (*error)
        return NULL;
    if (link) {
        link_send(link, METHOD_STOP, json_object(), &lost);
        if (!link_await_end(link, error))
            return NULL;
    }
    return must(json_pack("{s:b}", "stopped", link != NULL));
}

static void render(const Invocation *invocation, const json_t *result)
{
    (void)invocation;
    put_line(STYLE_PLAIN, "%s",
             member_flag(result, "stopped") ? "Stopped the daemon." : "No daemon is running.");
}

const Command stop_command = {
    .name = "stop",
    .summary = "Stop the daemon, and wait until it is gone",
    .details = "Watched folders are remembered, and watched again when it next starts.",
    .is_global = true,
    .perform = perform,
    .render = render,
};
