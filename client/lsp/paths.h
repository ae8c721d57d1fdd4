/* Paths, and the URIs by which editors know them. New strings are to be freed. */
#pragma once

char *path_from_uri(const char *uri); /* NULL unless it names a file on this machine */
char *path_to_uri(const char *path);

/* Without symbolic links, as the daemon has paths. The file need not exist. */
char *path_resolve(const char *path);

char *path_folder(const char *path);

/* What follows `folder` in `path`, without the slash; NULL if the path lies outside it. */
const char *path_below(const char *folder, const char *path);
