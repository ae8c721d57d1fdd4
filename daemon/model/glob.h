/* Globs over whole relative paths.
 *
 *   *       any run of characters within one name, a leading dot included
 *   **      as a whole name, any number of folders; at the end, everything below
 *   ?       one character of a name
 *   [a-z]   one of these characters; [!a-z] or [^a-z] is any other
 *   {a,b}   either pattern; these nest
 *   \x      the character x itself
 *
 * A leading "./" and a trailing "/" mean nothing. Bytes that are not UTF-8 count as one character
 * each, and match each other. */
#pragma once

#include <glib.h>

/* DARN_ERROR_INVALID says what is wrong with the pattern. */
gboolean glob_check(const char *pattern, GError **error);

/* A malformed pattern matches nothing. */
gboolean glob_match(const char *pattern, const char *path);
gboolean glob_match_any(const char *const *patterns, const char *path); /* NULL-terminated */
