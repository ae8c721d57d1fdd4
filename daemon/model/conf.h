/* The syntax of darn.conf: `[section]` lines, `key = value` lines and `#` comments.
 *
 * GKeyFile reads the same files, but knows no line numbers, keeps a trailing comment in its value,
 * lets a repeated key win silently and rejects most backslashes. Values here are bytes. */
#pragma once

#include <glib.h>

/* Called with a NULL key and value for a section's own line. A value is trimmed, and still holds
 * its trailing comment and backslashes. */
typedef gboolean (*ConfVisitor)(const char *section, const char *key, const char *value,
                                gpointer data, GError **error);

/* Visits a file's lines in order; a missing file has none. Stops at the first error, its own or the
 * visitor's, and puts `name` and the line before the message. */
gboolean conf_read(const char *path, const char *name, ConfVisitor visit, gpointer data,
                   GError **error);

/* A value without its comment, which starts at a `#` that follows white space. */
char *conf_strip_comment(const char *value);

/* The trimmed, non-empty items between each `;` that has no backslash. Backslashes stay. */
GStrv conf_split(const char *value);

/* Add and remove the backslash before `;`, `#` and `\` in a list's item. */
char *conf_escape(const char *item);
void conf_unescape(char *item);
