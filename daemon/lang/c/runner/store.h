/* The store: objects and programs, each named by a hash of all that went into it. All of a
 * workspace's runners share it, so a new one need only link or copy. Any thread may use it. */
#pragma once

#include "model/hash.h"

/* Where a product lies, or would. One that is `fleeting` is in a folder of this runner's own. */
char *store_path(Hash key, const char *ending, gboolean fleeting);

/* Whether it is there, which counts as using it. */
gboolean store_has(const char *path);

/* A name to write it under, before it is renamed. */
char *store_draft(const char *path);

/* Renames a draft, or else removes it. Every so many bytes, this prunes the store. */
void store_keep(const char *draft, const char *path);

/* Copies a file to a new one that may be run. */
gboolean store_copy(const char *from, const char *to);

/* Removes what was used longest ago, down to the store's bound, but nothing that a build may still
 * need; or everything. */
void store_prune(gboolean all);
