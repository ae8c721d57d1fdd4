/* The snapshot: what a build wrote that no step makes, such as config.h and the tests' data. Each
 * runner puts it into its own view, where a test may do with it as it likes. */
#pragma once

#include <jansson.h>

#include "lang/c/runner/recipe.h"

/* Whether a file, by its absolute path in the view, is only a build tool's own bookkeeping. */
gboolean snapshot_ignores(const char *path);

/* Of a set of absolute paths. Floating. */
GVariant *snapshot_take(GHashTable *paths);

/* Leaves alone the relative paths that `spared` lists. */
gboolean snapshot_restore(const Recipe *recipe, const json_t *spared, GError **error);

/* Whether an absolute path has been restored. */
gboolean snapshot_has(const char *path);

/* Makes way for a new file: removes what is there, and makes the folders above. */
void snapshot_clear(const char *path);
