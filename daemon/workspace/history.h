/* The last green version of a workspace, kept in the cache. */
#pragma once

#include "workspace/lab.h"

typedef struct History History;

History *history_new(void);
void history_free(History *history);

/* Records that the lab's current version is green. */
void history_note_green(History *history, const Lab *lab);

/* For each source that has changed since: its path, and its text then (GBytes). If the workspace
 * was never seen green, or no source has changed, the last commit is taken instead, and *committed
 * says so. */
GHashTable *history_green_texts(History *history, const Lab *lab, const Cancel *cancel,
                                gboolean *committed);

/* Whether the workspace is known to differ from its last green version in just one file. */
gboolean history_is_one_file_off(const History *history, const Lab *lab);
