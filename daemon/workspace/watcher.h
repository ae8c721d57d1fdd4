/* The watcher: from file events to versions.
 *
 * Call these functions on the loop's thread. They return at once; reading, hashing and git happen
 * on other threads. Every callback comes on the loop's thread, never from inside one of these
 * functions, and may itself call any of them but watcher_free(). With nothing to do, the watcher
 * sets no timer. scanner.h says which files a version holds. */
#pragma once

#include "model/version.h"
#include "store/cache.h"

struct event_base;

typedef struct Watcher Watcher;
typedef struct Watch Watch;

/* libinotifytools keeps its state in globals and uses select(), so a process has one watcher at a
 * time, and makes it before opening many files. `runtime_dir` is an existing folder of the daemon's
 * own, for the cookies of watch_sync(). The cache must outlive the watcher. */
Watcher *watcher_new(struct event_base *base, Cache *cache, const char *runtime_dir,
                     GError **error);

/* Stops every watch that is left and waits for the threads. Close the cache afterwards. */
void watcher_free(Watcher *watcher);

/* `started` is the monotonic time of the save's first event, or of the call that began the watch.
 * Arguments are borrowed. */
typedef struct {
    /* The first version, then each whose contents differ from the one before. */
    void (*changed)(Version *version, gint64 started, gpointer data);

    /* The version stands, but something ignored changed in a watched folder: .env was saved, or a
     * package folder appeared. Editors' temporary files do not count. May be NULL. */
    void (*ignored_changed)(gint64 started, gpointer data);

    /* The root is gone (DARN_ERROR_NOT_FOUND) or unreadable, or it holds too many files or
     * inotify's limit is reached (DARN_ERROR_LIMIT). The watch then rests until watch_sync() makes
     * it try again; if that works, `changed` is called whether or not anything differs. */
    void (*failed)(const GError *error, gpointer data);
} WatchHandlers;

/* Follows an absolute, canonical folder. Roots may overlap or nest. `handlers` is copied. */
Watch *watcher_follow(Watcher *watcher, const char *root, const WatchHandlers *handlers,
                      gpointer data);

/* For a folder that is not watched: scans it once and calls `changed` or `failed`. It uses no
 * inotify watches. Each watch_sync() scans again. End it with watch_stop(), like any other. */
Watch *watcher_scan(Watcher *watcher, const char *root, const WatchHandlers *handlers,
                    gpointer data);

/* The freshness barrier. Calls `done` once every save made before this call has been delivered, or
 * `failed` has been called, without waiting for events to settle. Barriers finish in order. */
void watch_sync(Watch *watch, void (*done)(gpointer data), gpointer data);

/* Frees the watch. No callback follows, not even that of an unfinished barrier. */
void watch_stop(Watch *watch);
