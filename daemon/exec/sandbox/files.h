/* File-system helpers that the daemon's side of the sandbox shares with the launcher. */
#pragma once

#include <dirent.h>
#include <glib.h>
#include <unistd.h>

/* `g_auto(Descriptor) fd = open(...)` closes it at the end of the scope. */
typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

/* Whether `path` is `folder` or lies below it. Both are absolute and canonical. */
gboolean files_within(const char *path, const char *folder);

/* Opens a folder for listing, unless `name` is a link. */
DIR *files_list(int parent, const char *name);

/* The next entry, other than . and ..; NULL at the end, or if `folder` is NULL. */
const struct dirent *files_next(DIR *folder);

/* Writes it all, or sets errno. */
gboolean files_write(int fd, GBytes *content);

/* Removes a file or a whole folder, whatever its permissions, and follows no link. */
gboolean files_remove(int parent, const char *name);

/* Reads a file of /proc; NULL if it has gone. */
char *files_read_proc(const char *format, ...) G_GNUC_PRINTF(1, 2);
