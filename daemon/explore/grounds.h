/* The grounds: what exploration borrows from a workspace, for the length of one job. */
#pragma once

#include "exec/pool.h"
#include "model/ledger.h"
#include "syntax/codebase.h"

typedef struct {
    const Codebase *codebase;
    const Ledger *ledger;
    const GPtrArray *pools; /* of Pool, by project */
    Cache *cache;
    Hash key; /* of the workspace, for the cache */
    Budget budget;
} Grounds;

/* The project whose tests load a source, or else the nearest that could. -1 if there is none. */
int grounds_project(const Grounds *grounds, const char *path);

/* Whether a test file, or any of its tests, loads a unit of the codebase. */
gboolean grounds_loads(const TestFile *file, const Unit *unit);

/* The same for any one run. */
gboolean grounds_enters(Hits *hits, const Unit *unit);

/* Whether a project has code in a language for which inputs can be generated. */
gboolean grounds_can_explore(const Grounds *grounds, guint project);
