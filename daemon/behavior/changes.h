/* Did that edit change behaviour? Each function blocks, and returns JSON as proto/socket.md has it.
 */
#pragma once

#include <jansson.h>

#include "behavior/baseline.h"
#include "explore/duel.h"
#include "repair/repair.h"

typedef struct {
    const Grounds *grounds;
    gint64 until;       /* monotonic time after which no more inputs are tried */
    gboolean thorough;  /* use all that time, whatever is remembered */
    gboolean recalling; /* run nothing, and give NULL for what is not remembered */

    /* Gets the changes found so far, at each new witness. May be NULL. */
    void (*found)(json_t *changes, gpointer data);
    gpointer data;
} Comparison;

/* The changes from a baseline to the codebase. */
json_t *changes_since(const Comparison *comparison, const Baseline *baseline);

/* The same from the save before the latest. If that has undone the effects of some earlier ones, as
 * the last step of a refactoring does, its changes say so. If the cache has lost the earlier save,
 * there is one unchecked change that says that. */
json_t *changes_of_save(const Comparison *comparison);

/* `saves` and `spans`, for the latest saves. */
json_t *changes_timeline(const Comparison *comparison);

/* A patch that adds a test: that the witness of a change does what it did on one side. */
Patch *changes_pin(const Case *sought, const char *root, const char *id, Side side, GError **error);
