/* Ignore rules: one file in the syntax of gitignore(5).
 *
 * They are matched here rather than by git so that a new file, or a log that is written all day,
 * costs no process. Matching is case-sensitive, whatever core.ignoreCase says. */
#pragma once

#include "model/hash.h"

typedef enum { RULING_NONE, RULING_IGNORE, RULING_KEEP } Ruling;

typedef struct Rules Rules;

/* Patterns are relative to the absolute folder `base`. A file that cannot be read has none. As in
 * git, the first of these follows a symbolic link and the second does not. */
Rules *rules_load(const char *file, const char *base);
Rules *rules_load_folder(const char *base);
void rules_free(Rules *rules);

#define RULES_FILE ".gitignore"

/* What the last matching pattern says of an absolute path beneath the base. Whatever lies in an
 * ignored folder is ignored too: that is for the caller to know. */
Ruling rules_match(const Rules *rules, const char *path, gboolean is_folder);

Hash rules_digest(const Rules *rules);

/* Whether a file with this name is an editor's swap, lock, backup or half-written copy. */
gboolean rules_is_temporary(const char *name);
