#include "workspace/watch/monitor.h"

#include "model/each.h"
#include "model/error.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <inotifytools/inotifytools.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#define COOKIE_PREFIX ".darn-cookie-"

enum {
    EVENTS_PER_TURN = 2048, /* then the loop serves others */
    TAP_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB |
                 IN_DELETE_SELF | IN_MOVE_SELF | IN_EXCL_UNLINK,
};

struct Monitor {
    int fd;
    struct event *readable;
    MonitorHandlers handlers;
    gpointer data;

    char *runtime_dir;
    int cookie_watch;
    guint64 dropped, passed; /* the latest cookies */

    GMutex lock;      /* held from adding a watch to listing it, so that no event falls between */
    GHashTable *taps; /* watch descriptor to a GPtrArray of Tap */
};

struct Tap {
    Monitor *monitor;
    int watch;
    gpointer owner;
    char *label;
};

static void dispatch(Monitor *monitor, const struct inotify_event *event)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&monitor->lock);
    const GPtrArray *taps = g_hash_table_lookup(monitor->taps, GINT_TO_POINTER(event->wd));
    const char *name = event->len > 0 ? event->name : "";

    if (event->wd == monitor->cookie_watch && g_str_has_prefix(name, COOKIE_PREFIX)) {
        const guint64 cookie = g_ascii_strtoull(name + strlen(COOKIE_PREFIX), NULL, 10);

        monitor->passed = CLAMP(cookie, monitor->passed, monitor->dropped);
    } else if (taps) {
        EACH (Tap, tap, taps) {
            g_autofree char *path = g_build_filename(tap->label, name, NULL);

            monitor->handlers.heard(tap->owner, path, event->mask);
        }
    }
}

static void on_readable(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    Monitor *monitor = data;
    const struct inotify_event *event = NULL;
    gboolean overflowed = FALSE;

    /* With no timeout, next_events() polls where next_event() would block. */
    for (int i = 0; i < EVENTS_PER_TURN && (event = inotifytools_next_events(0, 1)); i++) {
        overflowed |= (event->mask & IN_Q_OVERFLOW) != 0;
        dispatch(monitor, event);
    }
    if (event || inotifytools_error() == EINTR) {
        /* The rest may be in the library's buffer, where the loop cannot see it. */
        event_add(monitor->readable, &(struct timeval){0});
    } else {
        /* An empty queue vouches too for cookies that were lost or could not be written. */
        monitor->passed = monitor->dropped;
        event_remove_timer(monitor->readable);
    }
    monitor->handlers.drained(overflowed, monitor->data);
}

/* The library keeps its descriptor to itself, and it is the process's only one of that kind. */
static int find_descriptor(void)
{
    for (int fd = 0; fd < FD_SETSIZE; fd++) {
        g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
        g_autofree char *target = g_file_read_link(link, NULL);

        /* Any that this process has marked close-on-exec is somebody else's. */
        if (g_strcmp0(target, "anon_inode:inotify") == 0 && fcntl(fd, F_GETFD) == 0)
            return fd;
    }
    return -1;
}

Monitor *monitor_new(struct event_base *base, const char *runtime_dir,
                     const MonitorHandlers *handlers, gpointer data, GError **error)
{
    if (!inotifytools_initialize()) {
        fail(error, DARN_ERROR_LIMIT,
             "cannot start watching files: %s; raise the sysctl fs.inotify.max_user_instances",
             g_strerror(inotifytools_error()));
        return NULL;
    }

    const int fd = find_descriptor();

    if (fd < 0) {
        inotifytools_cleanup();
        fail(error, DARN_ERROR_FAILED,
             "cannot find the inotify descriptor; check that /proc is mounted");
        return NULL;
    }
    fcntl(fd, F_SETFD, FD_CLOEXEC);

    Monitor *monitor = g_new0(Monitor, 1);

    monitor->fd = fd;
    monitor->handlers = *handlers;
    monitor->data = data;
    monitor->runtime_dir = g_strdup(runtime_dir);
    monitor->cookie_watch = inotify_add_watch(fd, runtime_dir, IN_CREATE | IN_ONLYDIR);
    monitor->taps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_mutex_init(&monitor->lock);
    monitor->readable = event_new(base, fd, EV_READ | EV_PERSIST, on_readable, monitor);
    event_add(monitor->readable, NULL);
    return monitor;
}

void monitor_free(Monitor *monitor)
{
    event_free(monitor->readable);

    /* The library's buffer outlives its clean-up, and would feed these to the next monitor. */
    inotify_rm_watch(monitor->fd, monitor->cookie_watch);
    while (inotifytools_next_events(0, 1))
        continue;
    inotifytools_cleanup();

    g_mutex_clear(&monitor->lock);
    g_hash_table_unref(monitor->taps);
    g_free(monitor->runtime_dir);
    g_free(monitor);
}

Tap *monitor_tap(Monitor *monitor, const char *target, gboolean is_folder, gpointer owner,
                 const char *label, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&monitor->lock);

    /* Without IN_MASK_ADD, the kernel clears a shared watch's mask for a moment. */
    const int watch =
        inotify_add_watch(monitor->fd, target,
                          TAP_EVENTS | IN_MASK_ADD | (is_folder ? IN_ONLYDIR | IN_DONT_FOLLOW : 0));

    if (watch < 0) {
        if (errno == ENOSPC || errno == ENOMEM)
            fail(error, DARN_ERROR_LIMIT,
                 "cannot watch %s: inotify's limit is reached; raise the sysctl "
                 "fs.inotify.max_user_watches, or list large folders in .gitignore",
                 target);
        return NULL;
    }

    Tap *tap = g_memdup2(&(Tap){monitor, watch, owner, g_strdup(label)}, sizeof(Tap));
    GPtrArray *taps = g_hash_table_lookup(monitor->taps, GINT_TO_POINTER(watch));

    if (!taps)
        g_hash_table_insert(monitor->taps, GINT_TO_POINTER(watch), taps = g_ptr_array_new());
    g_ptr_array_add(taps, tap);
    return tap;
}

void tap_free(Tap *tap)
{
    Monitor *monitor = tap->monitor;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&monitor->lock);
    GPtrArray *taps = g_hash_table_lookup(monitor->taps, GINT_TO_POINTER(tap->watch));

    g_ptr_array_remove_fast(taps, tap);
    if (taps->len == 0) {
        g_hash_table_remove(monitor->taps, GINT_TO_POINTER(tap->watch));
        if (tap->watch != monitor->cookie_watch)
            inotify_rm_watch(monitor->fd, tap->watch);
    }
    g_free(tap->label);
    g_free(tap);
}

guint64 monitor_drop_cookie(Monitor *monitor)
{
    g_autofree char *path = g_strdup_printf("%s/" COOKIE_PREFIX "%" G_GUINT64_FORMAT,
                                            monitor->runtime_dir, ++monitor->dropped);

    mknod(path, S_IFREG | 0600, 0);
    unlink(path);
    event_active(monitor->readable, EV_READ, 0);
    return monitor->dropped;
}

gboolean monitor_cookie_passed(const Monitor *monitor, guint64 cookie)
{
    return cookie <= monitor->passed;
}
