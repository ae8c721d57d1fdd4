#include "client/lsp/daemon.h"

#include "client/link.h"
#include "client/lsp/editor.h"
#include "client/member.h"
#include "proto/places.h"

static struct {
    const DaemonHandlers *handlers;
    Link *link;
    Call *calls;
} state;

void daemon_listen(const DaemonHandlers *handlers)
{
    state.handlers = handlers;
}

bool daemon_start(void)
{
    json_auto_t *error = NULL;

    if (state.link)
        return true;
    state.link = link_open(&error);
    if (state.link)
        state.handlers->connected();
    editor_show_error(NULL, error, NULL);
    return state.link != NULL;
}

void daemon_rejoin(void)
{
    json_auto_t *error = NULL;
    Link *link = places_daemon_is_running() ? link_connect(&error) : NULL;
    json_auto_t *greeting = link ? link_greet(link, &error) : NULL;

    if (!greeting) {
        link_close(&link);
        return;
    }
    state.link = link;
    state.handlers->connected();
}

int daemon_descriptor(void)
{
    return state.link ? link_descriptor(state.link) : -1;
}

void daemon_read(void)
{
    json_auto_t *error = NULL;

    for (json_t *message; (message = link_read(state.link, 0, &error)); json_decref(message)) {
        if (json_object_get(message, "method"))
            state.handlers->notified(member_text(message, "method"),
                                     json_object_get(message, "params"));
        else
            calls_answer(&state.calls, message);
    }
    if (!error)
        return;
    link_close(&state.link);
    calls_fail_all(&state.calls, error);
    state.handlers->lost();
}

void daemon_call(const char *method, json_t *params, Answered answered, void *data)
{
    json_auto_t *owned = must(params);
    json_auto_t *error = NULL;

    if (!state.link) {
        error_set(&error, RPC_FAILED, "the daemon is not running; `darn status` starts it");
    } else if (link_send(state.link, method, json_incref(owned), &error)) {
        calls_add(&state.calls, link_last_id(state.link), answered, data);
        return;
    }
    if (answered)
        answered(NULL, error, data);
}
