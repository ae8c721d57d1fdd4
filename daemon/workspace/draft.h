/* A draft: the next content of a file, complete and on disk, waiting to take the file's place.
 *
 * Everything that may run out of space or rights happens when a draft is made. It has no name until
 * it is committed, unless the file system lacks O_TMPFILE, so a crash rarely leaves one behind. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

typedef struct Draft Draft;

/* `path` is absolute and is not a symbolic link. The draft takes the owner and mode in `like`, and
 * the file's extended attributes, which hold its access control list. */
Draft *draft_new(const char *path, const struct stat *like, GBytes *content, GError **error);

/* Discards the draft, unless it was committed. */
void draft_free(Draft *draft);

/* Replaces the file, atomically. */
gboolean draft_commit(Draft *draft, GError **error);

/* Likewise makes the file, unless there is one. */
gboolean draft_create(Draft *draft, GError **error);

/* For the folder of this file: has its entries outlast a power cut, or removes all drafts in it. */
void draft_sync_folder(const char *path);
void draft_sweep_folder(const char *path);
