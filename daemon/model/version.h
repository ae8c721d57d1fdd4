/* A version: the files of a workspace that git would not ignore, as one save left them.
 *
 * Versions are immutable and may be shared between threads. One made from another shares most of
 * its memory, so a save costs what it changed and not what the workspace holds. Paths are bytes,
 * relative to the workspace's root. */
#pragma once

#include "model/hash.h"

typedef struct {
    const char *path;
    Hash hash; /* of the content; for a symbolic link, of its target */
    guint64 size;
    Hash stamp; /* of what stat() said: while it holds, the content need not be read again */
    gboolean is_link, is_executable;
    GBytes *unsaved; /* the content, where it is an editor's and not the disk's; otherwise NULL */
} File;

/* A larger file is never read: its stamp stands in for its hash. */
enum { FILE_MAX_BYTES = 16 << 20 };

typedef struct Version Version;

Version *version_new(void); /* empty */
Version *version_ref(Version *version);
void version_unref(Version *version);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Version, version_unref)

/* Each trades the caller's reference for one to a version with that change; whoever else holds the
 * old version sees nothing. The file is copied. */
void version_set(Version **version, const File *file);
void version_remove(Version **version, const char *path);

guint version_count(const Version *version);

/* NULL if there is no such file. The result lives as long as the version. */
const File *version_find(const Version *version, const char *path);

/* Equal for versions with the same paths, contents and kinds of file. */
Hash version_digest(const Version *version);

/* A version keeps its parent's lay until this gives it a new one, to say that folders may have been
 * replaced. The digest does not show that. */
void version_relay(Version **version);
guint version_lay(const Version *version);

/* Visits, in no fixed order, each path whose content differs. `before` or `after` is NULL where
 * the file is missing from that side. A NULL `old` is the empty version. */
typedef void (*VersionVisitor)(const File *before, const File *after, gpointer data);
void version_diff(const Version *old, const Version *new, VersionVisitor visit, gpointer data);

/* The same for each path that has been written in between, even if only to what it held before. */
void version_diff_writes(const Version *old, const Version *new, VersionVisitor visit,
                         gpointer data);

GBytes *version_serialize(const Version *version);
Version *version_deserialize(GBytes *bytes); /* NULL if malformed */

/* Reads a file from the workspace; DARN_ERROR_STALE if it no longer has this content, and
 * DARN_ERROR_LIMIT past FILE_MAX_BYTES. A symbolic link's content is its target's name. */
GBytes *file_read(const File *file, const char *root, GError **error);

/* What File.stamp would be for the file or folder at this absolute path; 0 if there is none. */
Hash file_stamp(const char *path);

/* The same for what a link leads to. All folders have one stamp, whatever they hold. A file that
 * has changed since the real time `settled` gets a stamp that never holds. */
Hash file_stamp_of_target(const char *path, gint64 settled);

/* Fills in `file` for root/path, keeping the pointer `path`. It does not read the content if the
 * stamp of `known`, which may be NULL, still holds. FALSE unless there is a regular file or a
 * symbolic link there.
 *
 * A file that changed within the last tick of the file system's clock could change again unnoticed,
 * so it gets a stamp that never holds. */
gboolean file_inspect(File *file, const char *root, const char *path, const File *known);

/* The content of a regular file of at most FILE_MAX_BYTES, or NULL. It never waits on a fifo. */
GBytes *file_contents(const char *path, gboolean follow_link);
