/* Settling: which paths have had events, and when they are worth reading.
 *
 * A finished write of a known file is due almost at once. A file that has vanished or is still open
 * gets time for the rest of an editor's save, and a storm gets time to end. An unknown file that
 * stays open, such as a log, holds nothing else back. Times are monotonic, and the caller's. */
#pragma once

#include <glib.h>

typedef struct Settle Settle;

Settle *settle_new(void);
void settle_free(Settle *settle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settle, settle_free)

/* `mask` is inotify's; `known` says whether the latest version has this file. */
void settle_note(Settle *settle, const char *path, guint32 mask, gboolean known, gint64 now);

#define NEVER G_MAXINT64

gint64 settle_due(const Settle *settle); /* NEVER if nothing waits */

/* Moves the paths that are due by `now` into a set that frees them; by NEVER, all are. Returns the
 * time of the save's first event, or NEVER. */
gint64 settle_take(Settle *settle, gint64 now, GHashTable *paths);
