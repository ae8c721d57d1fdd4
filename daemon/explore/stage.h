/* A stage: one edition, loaded in a runner that performs scripts. It outlasts the scripts that take
 * their runner down. One thread at a time. */
#pragma once

#include "exec/pool.h"
#include "explore/edition.h"
#include "explore/script.h"
#include "explore/take.h"

typedef struct {
    gboolean describe;
    gboolean blind;   /* not even the digests are needed */
    gboolean fresh;   /* load the modules anew first */
    gboolean patient; /* with many times the fuel */
    gboolean varied;  /* each script gets another time of day and other random numbers */
} Manner;

typedef struct Stage Stage;

/* Two stages at once need the two uses, USE_EXPLORE and USE_CONTRAST. All three pointers must
 * outlive it. */
Stage *stage_new(Pool *pool, Use use, Edition *edition, const Budget *budget);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

Edition *stage_edition(const Stage *stage);

/* Why no generated input may run in this pool, or NULL. */
const char *stage_refusal(const Pool *pool);

/* Starts the runners of both uses ahead of need. `warm_up` is as for pool_stock(). */
void stage_prepare(Pool *pool, const Codebase *codebase, json_t *warm_up, const Budget *budget);

/* What some sources, and the modules that some test files import, offer to be called: the answer
 * to a `survey`. Both lists are of paths, and are taken. */
json_t *stage_survey(Stage *stage, json_t *modules, json_t *tests, GError **error);

/* The methods of a type that some take has named, as callables of a survey. May be NULL. */
json_t *stage_methods(const Stage *stage, const char *type);

/* A Take for each Script. */
GPtrArray *stage_perform(Stage *stage, const GPtrArray *scripts, Manner manner, GError **error);
Take *stage_perform_one(Stage *stage, Script *script, Manner manner, GError **error);
