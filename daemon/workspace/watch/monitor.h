/* The process's one inotify instance, shared by every workspace.
 *
 * libinotifytools opens it and reads it, on the loop's thread. The table of watches is our own,
 * because the library's is for one thread and goes stale when folders move. */
#pragma once

#include <glib.h>

struct event_base;

typedef struct Monitor Monitor;

/* One owner's interest in one folder or file. Taps on the same inode share a kernel watch. */
typedef struct Tap Tap;

typedef struct {
    /* One event, with inotify's mask. It must not add or remove taps. */
    void (*heard)(gpointer owner, const char *path, guint32 mask);

    /* Ends each run of events. `overflowed` says that some were lost. */
    void (*drained)(gboolean overflowed, gpointer data);
} MonitorHandlers;

Monitor *monitor_new(struct event_base *base, const char *runtime_dir,
                     const MonitorHandlers *handlers, gpointer data, GError **error);
void monitor_free(Monitor *monitor); /* once its taps are gone */

/* For any thread. Events of a folder's entries are heard as `label`/name, and those of the target
 * itself as `label`. A link is followed only to a file. NULL without an error if the target is
 * missing or unreadable. */
Tap *monitor_tap(Monitor *monitor, const char *target, gboolean is_folder, gpointer owner,
                 const char *label, GError **error);
void tap_free(Tap *tap);

/* Puts a cookie in the queue of events. It has passed once every earlier event has been heard,
 * which is never before the next call of `drained`. */
guint64 monitor_drop_cookie(Monitor *monitor);
gboolean monitor_cookie_passed(const Monitor *monitor, guint64 cookie);
