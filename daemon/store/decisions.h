/* The user's decisions: watched folders, dismissed fixes and the undo journal.
 *
 * Unlike the cache, they cannot be worked out again, so they are written durably, to a SQLite file
 * that only the user can read. Any thread may call any function, except that the loop's must avoid
 * those marked "blocks". The others use memory alone: a change shows at once and is written behind.
 * Roots are absolute, canonical paths. */
#pragma once

#include "model/patch.h"

typedef struct Decisions Decisions;

/* Blocks. Creates `folder` if need be. A file that is damaged or that a newer darn wrote is refused
 * and left as it is. */
Decisions *decisions_open(const char *folder, GError **error);

/* Blocks, to write what is pending. */
void decisions_close(Decisions *decisions);

/* Blocks until every earlier change is on disk. What could not be written is tried again by the
 * next change or flush. */
gboolean decisions_flush(Decisions *decisions, GError **error);

typedef struct {
    char *root;
    gboolean paused;
    GStrv env;      /* NAME=value, of the variables that are safe to store */
    GStrv unstored; /* NAME=mark, of the others */
} WatchedFolder;

/* A copy, of WatchedFolder, sorted by root. The array frees its elements. */
GPtrArray *decisions_watched(Decisions *decisions);

/* Adds a folder or replaces what is known of it. The caller chooses which variables to store; a
 * NULL list is an empty one. */
void decisions_watch(Decisions *decisions, const WatchedFolder *folder);

/* Does nothing for a folder that is not watched. */
void decisions_set_paused(Decisions *decisions, const char *root, gboolean paused);

/* The folder's dismissals and journal stay. */
void decisions_unwatch(Decisions *decisions, const char *root);

void decisions_dismiss(Decisions *decisions, const char *root, const char *fix_id);

/* A copy of the ids; never NULL. */
GStrv decisions_dismissed(Decisions *decisions, const char *root);

/* The undo journal is a stack of patches for each workspace, which keeps this many of the latest.
 */
enum { JOURNAL_DEPTH = 100 };

/* Blocks until the patch is on disk. Call it before writing the patch's files. */
gboolean decisions_journal_push(Decisions *decisions, const char *root, const char *label,
                                const Patch *patch, GError **error);

/* Blocks. The latest patch and its label, or NULL with DARN_ERROR_NOT_FOUND if there is none. */
Patch *decisions_journal_peek(Decisions *decisions, const char *root, char **label, GError **error);

/* Blocks. Drops the latest patch: it has been undone, or could not be applied. */
gboolean decisions_journal_pop(Decisions *decisions, const char *root, GError **error);
