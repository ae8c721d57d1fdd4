/* A baseline: another version of the workspace, told by how it differs from the codebase. */
#pragma once

#include "explore/edition.h"

typedef struct {
    char *name;        /* for people, as in "since the last commit" */
    GHashTable *texts; /* from the path of each source that differs to its GBytes; NULL if absent */
    GHashTable *tests; /* the paths of the test files that differ */
    gboolean red;      /* some test is known to have failed on it */
} Baseline;

/* It starts out equal to the codebase. */
Baseline *baseline_new(const char *name);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Whether a file, which the codebase need not have, holds code whose behaviour can be compared. */
gboolean baseline_compares(const Codebase *codebase, const char *path);

/* Says that a file differs. `text` is NULL where the baseline lacks it, and is only read if the
 * file is one that is compared. */
void baseline_put(Baseline *baseline, const Codebase *codebase, const char *path, GBytes *text);

/* Of its sources, given the codebase's. */
Hash baseline_digest(const Baseline *baseline);

Edition *baseline_edition(const Baseline *baseline, const Codebase *codebase);
