/* The inputs on which a project's property tests have failed, which its runners try first.
 *
 * Each is a string that only runners understand. They are kept in the cache. For any thread. */
#pragma once

#include <jansson.h>

#include "store/cache.h"

typedef struct Counterexamples Counterexamples;

Counterexamples *counterexamples_open(Cache *cache, Hash key);
void counterexamples_close(Counterexamples *kept);

/* Takes in the `counterexamples` of a runner's message about a test. */
void counterexamples_add(Counterexamples *kept, const char *file, const char *test,
                         const json_t *message);

/* All of them, as runners are told, or NULL if they are those of *revision, which it then sets. It
 * starts out as 0. */
json_t *counterexamples_since(Counterexamples *kept, guint *revision);
