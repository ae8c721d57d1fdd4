/* A workspace's scratch folder, in which its runners keep caches. Those that nobody holds are
 * removed, least recently used first, to keep their number and their size bounded. */
#pragma once

#include <glib.h>

typedef struct Scratch Scratch;

Scratch *scratch_new(const char *cache_dir, const char *root); /* touches no file */
void scratch_free(Scratch *scratch);                           /* releases it */

/* Makes the folder if need be, in the runtime folder if the cache is read-only, and holds it.
 * Returns its path. */
const char *scratch_claim(Scratch *scratch);

/* Lets go of it, if it is held, and removes what is past the bounds. */
void scratch_release(Scratch *scratch);
