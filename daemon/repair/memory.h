/* Remembers which candidates a test has failed, for as long as the code that those runs reached
 * stays the same. So an unrelated save, or a restart, repeats nothing. */
#pragma once

#include "repair/repair.h"

typedef struct Memory Memory;

/* `*live` is a set that the memories of one case share. It starts as NULL, and the caller frees it.
 */
Memory *memory_open(const Case *sought, const Test *test, GHashTable **live);
void memory_close(Memory *memory); /* writes it to the cache */

gboolean memory_has(const Memory *memory, Hash candidate);

/* `candidates` holds Hashes; `reached` is all that their runs reached. */
void memory_add(Memory *memory, const GArray *candidates, Hits *reached);
