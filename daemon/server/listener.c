#include "server/listener.h"

#include "model/error.h"
#include "proto/places.h"
#include "server/manager.h"
#include "workspace/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_WAIT_SECONDS = 15 };

struct Listener {
    struct sockaddr_un address;
    struct stat identity; /* of the socket's file */
    int fd, inotify;
    gboolean managed;
    struct event *incoming, *retry, *touched;
    const ListenerHandlers *handlers;
    gpointer data;
};

static void interrupt(G_GNUC_UNUSED int signal)
{
}

/* Returns the descriptor that holds the lock, or -1. */
static int take_lock(const char *path, int flags, GError **error)
{
    int fd = open(path, flags | O_CLOEXEC, 0600);

    if (fd < 0) {
        fail(error, DARN_ERROR_FAILED, "cannot open %s: %s", path, g_strerror(errno));
        return -1;
    }
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    alarm(LOCK_WAIT_SECONDS);
    if (flock(fd, LOCK_EX) < 0) {
        fail(error, DARN_ERROR_FAILED, "cannot lock %s: %s", path,
             errno == EINTR ? "another darnd holds it and does not answer; end that process"
                            : g_strerror(errno));
        close(fd);
        fd = -1;
    }
    alarm(0);
    return fd;
}

static int open_socket(const struct sockaddr_un *address)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    unlink(address->sun_path);
    return fd < 0 || bind(fd, (const struct sockaddr *)address, sizeof *address) < 0 ||
                   chmod(address->sun_path, 0600) < 0 || listen(fd, SOMAXCONN) < 0
               ? -1
               : fd;
}

/* `given` is a service manager's socket at that address, or -1. */
static Listener *listen_at(const struct sockaddr_un *address, int given, GError **error)
{
    Listener listener = {.address = *address, .managed = given >= 0};
    const char *path = address->sun_path;

    listener.fd = listener.managed ? given : open_socket(address);
    if (listener.fd < 0 || stat(path, &listener.identity) < 0 ||
        evutil_make_socket_nonblocking(listener.fd) < 0) {
        fail(error, DARN_ERROR_FAILED, "cannot listen at %s: %s", path, g_strerror(errno));
        return NULL;
    }
    /* The bound socket keeps its inode alive, so removal shows as a change of link count. */
    listener.inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    inotify_add_watch(listener.inotify, path, IN_ATTRIB | IN_MOVE_SELF);
    return g_memdup2(&listener, sizeof listener);
}

Listener *listener_claim(GError **error)
{
    g_autofree char *folder = places_path(PLACE_RUNTIME);
    g_autofree char *lock = places_path(PLACE_LOCK);
    struct sockaddr_un address;
    Listener *listener = NULL;

    if (!places_address(&address)) {
        fail(error, DARN_ERROR_INVALID,
             "%s is too long a path for a socket; set XDG_RUNTIME_DIR to a shorter one", folder);
        return NULL;
    }
    if (g_mkdir_with_parents(folder, 0700) < 0 || !places_is_private(folder)) {
        fail(error, DARN_ERROR_FAILED,
             "cannot use %s: %s; it must be a folder of your own with mode 700", folder,
             g_strerror(errno));
        return NULL;
    }

    int turn = take_lock(folder, O_RDONLY | O_DIRECTORY, error);

    if (turn < 0)
        return NULL;

    int given = manager_take_socket();
    int other = given < 0 ? places_connect() : -1;

    if (other >= 0)
        close(other);
    else if (take_lock(lock, O_RDWR | O_CREAT, error) >= 0)
        listener = listen_at(&address, given, error);
    close(turn);
    return listener;
}

static void on_incoming(evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Listener *listener = data;
    int client = accept4(fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

    if (client >= 0 && places_peer_is_user(client)) {
        listener->handlers->accepted(client, listener->data);
    } else if (client >= 0) {
        g_warning("refused a connection from another user");
        close(client);
    } else if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
        /* Out of descriptors, the socket stays readable and the loop would spin. */
        g_warning("cannot accept a connection: %s", g_strerror(errno));
        event_del(listener->incoming);
        timer_set(listener->retry, G_TIME_SPAN_SECOND);
    }
}

static void on_retry(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    event_add(((Listener *)data)->incoming, NULL);
}

static gboolean owns_path(const Listener *listener)
{
    struct stat now;

    return stat(listener->address.sun_path, &now) == 0 && now.st_dev == listener->identity.st_dev &&
           now.st_ino == listener->identity.st_ino;
}

static void on_touched(evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Listener *listener = data;
    char events[4096];

    if (read(fd, events, sizeof events) > 0 && !owns_path(listener))
        listener->handlers->lost(listener->data);
}

void listener_start(Listener *listener, struct event_base *base, const ListenerHandlers *handlers,
                    gpointer data)
{
    listener->handlers = handlers;
    listener->data = data;
    listener->retry = evtimer_new(base, on_retry, listener);
    listener->incoming = event_new(base, listener->fd, EV_READ | EV_PERSIST, on_incoming, listener);
    event_add(listener->incoming, NULL);
    if (listener->inotify < 0)
        return;
    listener->touched =
        event_new(base, listener->inotify, EV_READ | EV_PERSIST, on_touched, listener);
    event_add(listener->touched, NULL);
}

gboolean listener_is_managed(const Listener *listener)
{
    return listener->managed;
}

void listener_close(Listener *listener)
{
    if (!listener->managed && owns_path(listener))
        unlink(listener->address.sun_path);
    g_clear_pointer(&listener->incoming, event_free);
    g_clear_pointer(&listener->retry, event_free);
    g_clear_pointer(&listener->touched, event_free);
    close(listener->fd);
    if (listener->inotify >= 0)
        close(listener->inotify);
    g_free(listener);
}
