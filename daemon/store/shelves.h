/* The cache's database, for the one thread that owns it: schema, eviction and recovery.
 *
 * Nothing here fails. A file that is damaged or in another format is replaced; one that cannot be
 * written gives way to a smaller database in memory. */
#pragma once

#include "store/cache.h"

typedef struct {
    Shelf shelf;
    Hash key;
} Slot;

typedef struct Shelves Shelves;

Shelves *shelves_open(const char *folder, guint64 max_bytes);
void shelves_close(Shelves *shelves); /* commits */

GBytes *shelves_get(Shelves *shelves, Slot slot);

/* A NULL value empties the slot, as does one that would fill over a quarter of the cache. */
void shelves_put(Shelves *shelves, Slot slot, GBytes *value);

/* Evicts down to the bound, and ends the transaction that the calls since the last commit share. */
void shelves_commit(Shelves *shelves);
