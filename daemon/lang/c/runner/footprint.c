#include "lang/c/runner/footprint.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/session.h"
#include "model/glob.h"

#define SOURCES "*.{c,cc,cpp,cxx,C,S,s}"
#define PASSED_OVER "{.git,.hg,.svn,node_modules,.venv,__pycache__}"

struct Footprint {
    int events, stop;
    GThread *listener;
    GHashTable *folders; /* by watch */
    GHashTable *before;  /* from a path to its time of change */
    GHashTable *read;
    gboolean blind; /* some reads went unseen */
    gint64 since;
};

typedef void Visit(Footprint *footprint, const char *path, const struct stat *status,
                   gpointer data);

/* Folders come after what they hold, with a size of 0 if that is nothing. */
static void walk(Footprint *footprint, const char *folder, Visit *visit, gpointer data)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    struct stat own = {.st_mode = S_IFDIR};

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;

        own.st_size++;
        if (lstat(path, &status) < 0)
            continue;
        if (!S_ISDIR(status.st_mode))
            visit(footprint, path, &status, data);
        else if (!glob_match(PASSED_OVER, name))
            walk(footprint, path, visit, data);
    }
    visit(footprint, folder, &own, data);
}

static gint64 nanoseconds(struct timespec time)
{
    return time.tv_sec * G_GINT64_CONSTANT(1000000000) + time.tv_nsec;
}

static void prepare(Footprint *footprint, const char *path, const struct stat *status,
                    gpointer data G_GNUC_UNUSED)
{
    struct stat now = *status;

    if (S_ISDIR(status->st_mode)) {
        int watch = inotify_add_watch(footprint->events, path, IN_OPEN | IN_ONLYDIR);

        footprint->blind |= watch < 0;
        g_hash_table_insert(footprint->folders, GINT_TO_POINTER(watch), g_strdup(path));
    } else if (S_ISREG(status->st_mode) && glob_match(SOURCES, strrchr(path, '/') + 1)) {
        utimensat(AT_FDCWD, path, NULL, 0);
        lstat(path, &now);
    }
    g_hash_table_insert(footprint->before, g_strdup(path),
                        GSIZE_TO_POINTER(nanoseconds(now.st_mtim)));
}

static gboolean take_events(Footprint *footprint)
{
    _Alignas(struct inotify_event) char buffer[1 << 16];
    ssize_t size = read(footprint->events, buffer, sizeof buffer);

    for (char *at = buffer; at < buffer + MAX(size, 0);) {
        const struct inotify_event *event = (const struct inotify_event *)at;
        const char *folder = g_hash_table_lookup(footprint->folders, GINT_TO_POINTER(event->wd));

        footprint->blind |= (event->mask & IN_Q_OVERFLOW) != 0;
        if (folder != NULL && event->len > 0 && !(event->mask & IN_ISDIR))
            g_hash_table_add(footprint->read, g_build_filename(folder, event->name, NULL));
        at += sizeof *event + event->len;
    }
    return size > 0;
}

/* It also speaks for the runner, which is waiting for a build of any length. */
static gpointer listen_to_reads(gpointer data)
{
    enum { PULSE_MS = 5000, GATHER_US = 2000 };
    Footprint *footprint = data;
    struct pollfd events[] = {{footprint->events, POLLIN, 0}, {footprint->stop, POLLIN, 0}};
    gint64 pulsed = g_get_monotonic_time();

    while (events[1].revents == 0) {
        poll(events, G_N_ELEMENTS(events), PULSE_MS);
        take_events(footprint);
        g_usleep(GATHER_US);
        if (g_get_monotonic_time() - pulsed >= PULSE_MS * G_TIME_SPAN_MILLISECOND) {
            pulsed = g_get_monotonic_time();
            channel_pulse();
        }
    }
    while (take_events(footprint))
        continue;
    return NULL;
}

Footprint *footprint_start(void)
{
    Footprint *footprint = g_new0(Footprint, 1);
    struct timespec now;

    /* The clock that files get their times from. */
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    footprint->since = nanoseconds(now);
    footprint->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    footprint->stop = eventfd(0, EFD_CLOEXEC);
    footprint->folders = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    footprint->before = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    footprint->read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    walk(footprint, session.root, prepare, NULL);
    footprint->listener = g_thread_new("reads", listen_to_reads, footprint);
    return footprint;
}

gint64 footprint_since(const Footprint *footprint)
{
    return footprint->since;
}

static void sort_out(Footprint *footprint, const char *path, const struct stat *status,
                     gpointer data)
{
    GHashTable **sets = data;
    gpointer then;
    gboolean is_new = !g_hash_table_lookup_extended(footprint->before, path, NULL, &then);

    if (S_ISDIR(status->st_mode) ? is_new && status->st_size == 0
                                 : is_new || then != GSIZE_TO_POINTER(nanoseconds(status->st_mtim)))
        g_hash_table_add(sets[1], g_strdup(path));
    else if (S_ISREG(status->st_mode) &&
             (footprint->blind || g_hash_table_contains(footprint->read, path)))
        g_hash_table_add(sets[0], g_strdup(path));
}

void footprint_finish(Footprint *footprint, GHashTable *read, GHashTable *written)
{
    eventfd_write(footprint->stop, 1);
    g_thread_join(footprint->listener);
    walk(footprint, session.root, sort_out, (GHashTable *[]){read, written});
    close(footprint->events);
    close(footprint->stop);
    g_hash_table_unref(footprint->folders);
    g_hash_table_unref(footprint->before);
    g_hash_table_unref(footprint->read);
    g_free(footprint);
}
