#include "server/server.h"

#include "exec/sandbox.h"
#include "proto/places.h"
#include "server/client.h"
#include "server/manager.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define CACHE_BYTES (G_GUINT64_CONSTANT(512) << 20)
#define SHUTDOWN_PATIENCE (2 * G_TIME_SPAN_SECOND)

enum { IDLE_SECONDS = 180 };

void server_stop(Server *server, const char *reason)
{
    if (!server->listener)
        return;
    g_message("stopping: %s", reason);
    manager_notify("STOPPING=1");
    g_clear_pointer(&server->listener, listener_close);
    event_base_loopbreak(server->services.base);
}

static GTimeSpan idle_limit(void)
{
    const char *given = g_getenv("DARN_IDLE_SECONDS");
    guint64 seconds = IDLE_SECONDS;

    if (given)
        g_ascii_string_to_unsigned(given, 10, 1, G_MAXINT, &seconds, NULL);
    return (GTimeSpan)seconds * G_TIME_SPAN_SECOND;
}

void server_review(Server *server)
{
    g_autoptr(GPtrArray) watched = registry_watched(server->registry);

    if (watched->len == 0 && g_queue_is_empty(&server->clients))
        timer_set(server->idle_timer, idle_limit());
    else
        evtimer_del(server->idle_timer);
}

static void on_idle(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short what, void *server)
{
    server_stop(server, "there is nothing to watch");
}

static void on_signal(evutil_socket_t number, G_GNUC_UNUSED short what, void *server)
{
    server_stop(server, g_strsignal(number));
}

static void on_accepted(int fd, gpointer server)
{
    client_accept(server, fd);
}

static void on_socket_lost(gpointer server)
{
    server_stop(server, "the socket was removed");
}

static void catch_signals(Server *server)
{
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};

    server->signals = g_ptr_array_new_with_free_func((GDestroyNotify)event_free);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct event *event = evsignal_new(server->services.base, numbers[i], on_signal, server);

        event_add(event, NULL);
        g_ptr_array_add(server->signals, event);
    }
}

/* By default libevent reads a clock that is several milliseconds coarse, and reads it once for a
 * whole round of events. Either would blur the few milliseconds in which a save settles. */
static struct event_base *open_base(void)
{
    struct event_config *config = event_config_new();

    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME);

    struct event_base *base = event_base_new_with_config(config);

    event_config_free(config);
    if (!base)
        g_error("cannot start the event loop");
    return base;
}

static gboolean open_services(Services *services, const char *data_dir, GError **error)
{
    g_autofree char *state_dir = places_path(PLACE_STATE);
    g_autofree char *runtime_dir = places_path(PLACE_RUNTIME);

    services->data_dir = g_strdup(data_dir);
    services->cache_dir = places_path(PLACE_CACHE);
    services->base = open_base();
    services->loop = loop_new(services->base);
    services->decisions = decisions_open(state_dir, error);
    if (!services->decisions)
        return FALSE;
    services->cache = cache_open(services->cache_dir, CACHE_BYTES);
    services->watcher = watcher_new(services->base, services->cache, runtime_dir, error);
    return services->watcher != NULL;
}

static void close_services(Services *services)
{
    g_clear_pointer(&services->watcher, watcher_free);
    g_clear_pointer(&services->cache, cache_close);
    g_clear_pointer(&services->decisions, decisions_close);
    loop_free(services->loop);
    event_base_free(services->base);
    g_free(services->cache_dir);
    g_free(services->data_dir);
}

Server *server_new(Listener *listener, const char *data_dir, GError **error)
{
    static const ListenerHandlers handlers = {on_accepted, on_socket_lost};
    g_autofree Server *server = g_new0(Server, 1);

    if (!open_services(&server->services, data_dir, error)) {
        listener_close(listener);
        close_services(&server->services);
        return NULL;
    }
    sandbox_ask_for_descriptors();
    server->listener = listener;
    server->registry = registry_new(&server->services);
    server->idle_timer = evtimer_new(server->services.base, on_idle, server);
    catch_signals(server);
    listener_start(listener, server->services.base, &handlers, server);
    server_review(server);
    return g_steal_pointer(&server);
}

void server_run(Server *server)
{
    Services *services = &server->services;

    g_message("darnd " PACKAGE_VERSION " started as process %d", getpid());
    manager_notify("READY=1");
    event_base_dispatch(services->base);
    server_stop(server, "the event loop failed");
    while (server->clients.head)
        client_free(server->clients.head->data);
    registry_free(server->registry);
    if (!loop_drain(services->loop, g_get_monotonic_time() + SHUTDOWN_PATIENCE)) {
        /* The job still uses the stores, so they cannot be closed. Its runners die with us. */
        g_warning("a job did not end in time");
        decisions_flush(services->decisions, NULL);
        _exit(EXIT_SUCCESS);
    }
    event_free(server->idle_timer);
    g_ptr_array_unref(server->signals);
    close_services(services);
    g_free(server);
}
