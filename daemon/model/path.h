/* Paths as text. Only path_exists() looks at the disk. */
#pragma once

#include <glib.h>

/* What follows `folder` in `path`, without the slash, so "" for the folder itself; NULL if the path
 * lies outside it. "" and "." hold every path. */
const char *path_within(const char *folder, const char *path);

/* The same for the first of these folders that has the path below it. */
__attribute__((nonnull)) const char *path_under(const char *path, GStrv folders);

/* Whether it is relative, with no empty name, "." or "..". */
gboolean path_is_plain(const char *path);

gboolean path_exists(const char *folder, const char *name);
