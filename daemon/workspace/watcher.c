/* The loop's thread hears events and decides when to look; a worker does the looking. A watch is
 * lent to a worker for one round at a time. */
#include "workspace/watcher.h"

#include "model/each.h"
#include "model/error.h"
#include "model/path.h"
#include "proto/places.h"
#include "workspace/scanner.h"
#include "workspace/watch/rules.h"
#include "workspace/watch/settle.h"

#include <errno.h>
#include <event2/event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { WORKERS = 4 }; /* so that one long scan delays no other workspace */

#define GIT_POLL (10 * G_TIME_SPAN_MILLISECOND)
#define GIT_PATIENCE (10 * G_TIME_SPAN_SECOND)

struct Watcher {
    Cache *cache;
    Monitor *monitor;
    GPtrArray *watches;
    GThreadPool *workers;
    GAsyncQueue *returned; /* of Watch */
    struct event *wake;    /* on an eventfd: a watch has returned */
    struct event *timer;   /* on a timerfd, since libevent's own clock may tick every 4 ms */
};

typedef struct {
    guint64 cookie;
    void (*done)(gpointer data);
    gpointer data;
} Barrier;

/* The worker's, while the watch is lent. */
typedef struct {
    enum { ROUND_SETTLED, ROUND_URGENT, ROUND_LAST } kind;
    GHashTable *paths;
    gint64 started;
    guint barriers; /* how many it answers */
    gboolean ignored_changed;

    /* With neither, git is busy, and the paths wait for the next round. */
    Version *version;
    GError *error;

    Scanner *scanner;
    Version *stored; /* what the cache holds */
    Tap *vigil; /* while the root is gone, on the nearest folder above; its label is absolute */
} Round;

struct Watch {
    Watcher *watcher;
    char *root;
    gboolean follows;
    WatchHandlers handlers;
    gpointer data;
    Cancel *stopped;

    Settle *settle;
    GQueue barriers;
    Version *version; /* the latest; NULL at first and after a failure */
    gint64 retry;     /* when a round that has its paths is to start; otherwise 0 */
    gboolean overflowed, lent;
    Round round;
};

static Hash cache_key(const Watch *watch)
{
    return hash_add_string(hash_add_string(0, "last seen"), watch->root);
}

static void store_version(Watch *watch, Version *version)
{
    if (!version || version == watch->round.stored)
        return;

    g_autoptr(GBytes) bytes = version_serialize(version);

    cache_put(watch->watcher->cache, SHELF_VERSIONS, cache_key(watch), bytes);
    version_unref(watch->round.stored);
    watch->round.stored = version_ref(version);
}

/* CI systems keep caches inside the checkout, where each of darn's writes would pass for a save. */
static GStrv own_folders(void)
{
    static const PlaceName places[] = {PLACE_RUNTIME, PLACE_CACHE, PLACE_STATE};
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = places_path(places[i]);
        g_autofree char *canonical = realpath(path, NULL);

        if (canonical)
            g_strv_builder_add(folders, canonical);
    }
    return g_strv_builder_end(folders);
}

static Scanner *open_scanner(Watch *watch)
{
    g_autoptr(GBytes) bytes = cache_get(watch->watcher->cache, SHELF_VERSIONS, cache_key(watch));
    g_autoptr(Version) known = bytes ? version_deserialize(bytes) : NULL;
    g_auto(GStrv) skipped = own_folders();

    return scanner_new(&(ScannerOptions){
        .root = watch->root,
        .known = known,
        .max_files = SCANNER_MAX_FILES,
        .skipped = skipped,
        .cancel = watch->stopped,
        .monitor = watch->follows ? watch->watcher->monitor : NULL,
        .owner = watch,
    });
}

/* Listens for the return of a root that is gone. Returns whether it is back already. */
static gboolean keep_vigil(Watch *watch)
{
    g_autofree char *folder = g_strdup(watch->root);

    while (!g_file_test(folder, G_FILE_TEST_IS_DIR) && strrchr(folder, '/') > folder)
        *strrchr(folder, '/') = '\0';
    watch->round.vigil = monitor_tap(watch->watcher->monitor, folder, TRUE, watch, folder, NULL);
    return g_file_test(watch->root, G_FILE_TEST_IS_DIR);
}

static void look(Watch *watch)
{
    Round *round = &watch->round;

    if (!round->scanner)
        round->scanner = open_scanner(watch);
    if (round->kind == ROUND_SETTLED && g_get_monotonic_time() < round->started + GIT_PATIENCE &&
        scanner_git_is_busy(round->scanner))
        return;
    g_clear_pointer(&round->vigil, tap_free);
    round->version =
        scanner_update(round->scanner, round->paths, &round->ignored_changed, &round->error);
    if (watch->follows && g_error_matches(round->error, DARN_ERROR, DARN_ERROR_NOT_FOUND) &&
        keep_vigil(watch)) {
        g_clear_error(&round->error);
        g_clear_pointer(&round->vigil, tap_free);
        round->version =
            scanner_update(round->scanner, round->paths, &round->ignored_changed, &round->error);
    }

    /* Storing costs what the workspace holds, so saves leave it to the last round. */
    if (!round->stored)
        store_version(watch, round->version);
}

static void work(gpointer item, gpointer data)
{
    Watch *watch = item;
    Watcher *watcher = data;

    if (watch->round.kind == ROUND_LAST) {
        store_version(watch, watch->version);
        g_clear_pointer(&watch->round.vigil, tap_free);
        g_clear_pointer(&watch->round.scanner, scanner_free);
        g_clear_pointer(&watch->round.stored, version_unref);
        g_clear_pointer(&watch->version, version_unref);
    } else {
        look(watch);
    }
    g_async_queue_push(watcher->returned, watch);
    eventfd_write(event_get_fd(watcher->wake), 1);
}

static void lend(Watch *watch, int kind)
{
    watch->round.kind = kind;
    watch->lent = TRUE;
    watch->retry = 0;
    g_thread_pool_push(watch->watcher->workers, watch, NULL);
}

static guint passed_barriers(const Watch *watch)
{
    guint count = 0;

    for (const GList *link = watch->barriers.head; link; link = link->next)
        count += monitor_cookie_passed(watch->watcher->monitor, ((Barrier *)link->data)->cookie);
    return count;
}

/* Starts a round if one is due. Returns when to ask again. */
static gint64 advance_watch(Watch *watch, gint64 now)
{
    Round *round = &watch->round;

    if (watch->lent)
        return NEVER;
    if (cancel_requested(watch->stopped)) {
        lend(watch, ROUND_LAST);
        return NEVER;
    }

    const gint64 settled = settle_due(watch->settle);
    const gint64 due = watch->retry && settled == NEVER ? watch->retry : MAX(settled, watch->retry);

    round->barriers = passed_barriers(watch);
    if (round->barriers == 0 && due > now)
        return due;

    const gint64 first = settle_take(watch->settle, round->barriers ? NEVER : now, round->paths);

    round->started = MIN(round->started, MIN(first, now));
    round->ignored_changed |= watch->overflowed;
    watch->overflowed = FALSE;
    lend(watch, round->barriers ? ROUND_URGENT : ROUND_SETTLED);
    return NEVER;
}

static void advance(Watcher *watcher)
{
    const gint64 now = g_get_monotonic_time();
    struct itimerspec alarm = {0};
    gint64 next = NEVER;

    EACH (Watch, watch, watcher->watches) {
        const gint64 due = advance_watch(watch, now);

        next = MIN(next, due);
    }
    if (next != NEVER)
        alarm.it_value = (struct timespec){next / G_USEC_PER_SEC, next % G_USEC_PER_SEC * 1000};

    /* This also makes an expired timer unreadable again. */
    timerfd_settime(event_get_fd(watcher->timer), TFD_TIMER_ABSTIME, &alarm, NULL);
}

static void deliver(Watch *watch)
{
    Round *round = &watch->round;
    g_autoptr(Version) previous = watch->version;
    g_autoptr(GError) error = g_steal_pointer(&round->error);

    watch->version = g_steal_pointer(&round->version);
    if (cancel_requested(watch->stopped))
        return;
    if (error) {
        settle_take(watch->settle, NEVER, round->paths); /* to rest */
        watch->handlers.failed(error, watch->data);
    } else if (!previous || version_digest(previous) != version_digest(watch->version)) {
        watch->handlers.changed(watch->version, round->started, watch->data);
    } else if (round->ignored_changed && watch->handlers.ignored_changed) {
        watch->handlers.ignored_changed(round->started, watch->data);
    }
    for (; round->barriers > 0 && !cancel_requested(watch->stopped); round->barriers--) {
        g_autofree Barrier *barrier = g_queue_pop_head(&watch->barriers);

        barrier->done(barrier->data);
    }
    g_hash_table_remove_all(round->paths);
    round->started = NEVER;
    round->ignored_changed = FALSE;
}

static void watch_free(Watch *watch)
{
    g_ptr_array_remove_fast(watch->watcher->watches, watch);
    g_hash_table_unref(watch->round.paths);
    g_queue_clear_full(&watch->barriers, g_free);
    settle_free(watch->settle);
    cancel_free(watch->stopped);
    g_free(watch->root);
    g_free(watch);
}

/* The watch counts as lent until its callbacks are over, so that they cannot start a round. */
static void take_back(Watch *watch)
{
    if (watch->round.kind == ROUND_LAST) {
        watch_free(watch);
        return;
    }
    if (watch->round.version || watch->round.error)
        deliver(watch);
    else
        watch->retry = g_get_monotonic_time() + GIT_POLL;
    watch->lent = FALSE;
}

static void on_wake(evutil_socket_t fd, short what G_GNUC_UNUSED, void *data)
{
    Watcher *watcher = data;

    eventfd_read(fd, &(eventfd_t){0});
    for (Watch *watch; (watch = g_async_queue_try_pop(watcher->returned));)
        take_back(watch);
    advance(watcher);
}

static void on_timer(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *watcher)
{
    advance(watcher);
}

static void on_heard(gpointer owner, const char *path, guint32 mask)
{
    Watch *watch = owner;
    const char *slash = strrchr(path, '/');

    if (*path == '/') {
        if (path_within(path, watch->root))
            on_heard(watch, "", IN_ISDIR);
        return;
    }
    if (cancel_requested(watch->stopped) ||
        (!(mask & IN_ISDIR) && rules_is_temporary(slash ? slash + 1 : path) &&
         !(mask & (IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT))))
        return;
    settle_note(watch->settle, path, mask, version_find(watch->version, path) != NULL,
                g_get_monotonic_time());
}

static void on_drained(gboolean overflowed, gpointer data)
{
    Watcher *watcher = data;

    EACH (Watch, watch, watcher->watches) {
        if (overflowed && watch->follows && (watch->version || watch->lent)) {
            watch->overflowed = TRUE;
            on_heard(watch, "", IN_ISDIR);
        }
    }
    advance(watcher);
}

static Watch *watch_new(Watcher *watcher, const char *root, gboolean follows,
                        const WatchHandlers *handlers, gpointer data)
{
    Watch *watch = g_new0(Watch, 1);

    watch->watcher = watcher;
    watch->root = g_strdup(root);
    watch->follows = follows;
    watch->handlers = *handlers;
    watch->data = data;
    watch->stopped = cancel_new();
    watch->settle = settle_new();
    watch->round.paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watch->round.started = g_get_monotonic_time();
    g_ptr_array_add(watcher->watches, watch);
    lend(watch, ROUND_URGENT);
    return watch;
}

Watch *watcher_follow(Watcher *watcher, const char *root, const WatchHandlers *handlers,
                      gpointer data)
{
    return watch_new(watcher, root, TRUE, handlers, data);
}

Watch *watcher_scan(Watcher *watcher, const char *root, const WatchHandlers *handlers,
                    gpointer data)
{
    return watch_new(watcher, root, FALSE, handlers, data);
}

void watch_sync(Watch *watch, void (*done)(gpointer data), gpointer data)
{
    const Barrier barrier = {monitor_drop_cookie(watch->watcher->monitor), done, data};

    g_queue_push_tail(&watch->barriers, g_memdup2(&barrier, sizeof barrier));
}

void watch_stop(Watch *watch)
{
    cancel_request(watch->stopped);
    advance_watch(watch, 0);
}

static struct event *listen_to(Watcher *watcher, struct event_base *base, int fd,
                               event_callback_fn callback)
{
    if (fd < 0)
        g_error("cannot create a descriptor: %s", g_strerror(errno));

    struct event *event = event_new(base, fd, EV_READ | EV_PERSIST, callback, watcher);

    event_add(event, NULL);
    return event;
}

static void stop_listening(struct event *event)
{
    const int fd = event_get_fd(event);

    event_free(event);
    close(fd);
}

Watcher *watcher_new(struct event_base *base, Cache *cache, const char *runtime_dir, GError **error)
{
    g_autofree Watcher *watcher = g_new0(Watcher, 1);

    watcher->monitor =
        monitor_new(base, runtime_dir, &(MonitorHandlers){on_heard, on_drained}, watcher, error);
    if (!watcher->monitor)
        return NULL;
    watcher->cache = cache;
    watcher->watches = g_ptr_array_new();
    watcher->returned = g_async_queue_new();
    watcher->wake = listen_to(watcher, base, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), on_wake);
    watcher->timer =
        listen_to(watcher, base, timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), on_timer);

    /* Exclusive threads are there when a save comes, and never wake to ask if they should exit. */
    watcher->workers = g_thread_pool_new(work, watcher, WORKERS, TRUE, NULL);
    return g_steal_pointer(&watcher);
}

void watcher_free(Watcher *watcher)
{
    EACH (Watch, watch, watcher->watches)
        watch_stop(watch);
    while (watcher->watches->len > 0) {
        take_back(g_async_queue_pop(watcher->returned));
        advance(watcher);
    }
    g_thread_pool_free(watcher->workers, FALSE, TRUE);
    stop_listening(watcher->timer);
    stop_listening(watcher->wake);
    monitor_free(watcher->monitor);
    g_async_queue_unref(watcher->returned);
    g_ptr_array_unref(watcher->watches);
    g_free(watcher);
}
