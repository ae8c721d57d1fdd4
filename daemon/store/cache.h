/* The cache: whatever darn could work out again, in one SQLite file of bounded size.
 *
 * One thread owns the database. Any thread but the loop's may call these functions; a read waits
 * for its answer and sees every earlier write, and a write returns at once. A cache that cannot be
 * read or written logs why and behaves as an empty one. When it outgrows its bound, the entries
 * that were used longest ago go first. */
#pragma once

#include "model/hash.h"

typedef enum {
    SHELF_SYNTAX,   /* syntax trees, by language and content */
    SHELF_CONTENTS, /* a workspace's sources as they were last saved */
    SHELF_VERSIONS, /* a workspace's last seen and last green versions */
    SHELF_COVERAGE, /* each test's outcome and coverage */
    SHELF_VERDICTS, /* what tests said of candidates */
    SHELF_REPORTS,  /* the report on each version */
    SHELF_INPUTS,   /* call scripts: recorded, or kept from an exploration */
    SHELF_BUILDS,   /* what a build tool said of a project */
    SHELF_PAST,     /* what only held for one save, of which it keeps CACHE_MOST_PAST */
} Shelf;

enum { CACHE_MOST_PAST = 1000 };

typedef struct Cache Cache;

Cache *cache_open(const char *folder, guint64 max_bytes);
void cache_close(Cache *cache); /* writes what is pending */

GBytes *cache_get(Cache *cache, Shelf shelf, Hash key);             /* NULL if absent */
void cache_put(Cache *cache, Shelf shelf, Hash key, GBytes *value); /* NULL removes it */

/* Like cache_get() for each key, in one round trip. */
void cache_get_many(Cache *cache, Shelf shelf, const Hash *keys, gsize count, GBytes **values);

/* Moves an entry that a save has outdated to SHELF_PAST, under the same key. */
void cache_retire(Cache *cache, Shelf shelf, Hash key);

/* Like cache_get(), for an entry that may have been retired. */
GBytes *cache_recall(Cache *cache, Shelf shelf, Hash key);
