/* The warm runners of one project. Any thread but the loop's may take one and give it back. */
#pragma once

#include "exec/counterexamples.h"
#include "exec/runner.h"
#include "exec/turn.h"
#include "model/project.h"

/* What a runner is wanted for, which decides what it may have done before. */
typedef enum {
    USE_VERDICT,  /* instrumented code, in a runner that has run no candidate */
    USE_SCREEN,   /* instrumented candidates */
    USE_RECHECK,  /* the user's own text, in a runner that has run no candidate */
    USE_CONFIRM,  /* one candidate's plain text, in such a runner, which goes unless it forks */
    USE_GRANTED,  /* as for a recheck, with the user's grant */
    USE_TYPES,    /* type checks, which run nothing */
    USE_RECORD,   /* tests on tapped code, which reports its calls */
    USE_EXPLORE,  /* call scripts */
    USE_CONTRAST, /* the same, on a second version at the same time */
} Use;

typedef struct Pool Pool;

typedef struct {
    const char *root, *scratch;
    const char *const *packages; /* see SandboxSpec */
    const Settings *settings;    /* must outlive the pool */
    Cache *cache;
    Hash key; /* of the workspace */
} PoolSpec;

/* Takes the project. `version` is as for pool_follow(). */
Pool *pool_new(const PoolSpec *spec, Project *project, Version *version);
void pool_free(Pool *pool);

const Project *pool_project(const Pool *pool);
const Settings *pool_settings(const Pool *pool);
Counterexamples *pool_counterexamples(const Pool *pool);

/* Its place among other workspaces' pools. pool_follow() puts it first. */
Turn *pool_turn(Pool *pool);

/* How many runners may work at once. */
guint pool_width(const Pool *pool);

/* Tells the pool what the workspace holds now, which is what a new runner starts out seeing.
 * No runner may be taken. */
void pool_follow(Pool *pool, Version *version);

/* A ready runner that sees `scene`. */
Runner *pool_take(Pool *pool, Use use, const Scene *scene, const Budget *budget, GError **error);
void pool_give(Pool *pool, Runner *runner);

/* Takes a runner for one request; see runner_call(). */
json_t *pool_call(Pool *pool, Use use, const Scene *scene, json_t *request, RunnerListener listener,
                  gpointer data, const Budget *budget, GError **error);

/* Starts a runner for this use, unless one is idle, and does not wait for it. If `warm_up` is not
 * NULL it is posted to a runner that has done nothing yet. */
void pool_stock(Pool *pool, Use use, const Scene *scene, json_t *warm_up);

/* How many idle runners could screen at once. If that is fewer than `wanted` it starts another, as
 * pool_stock() does, for a later call to find ready. */
guint pool_muster(Pool *pool, guint wanted, const Scene *scene, json_t *warm_up, Cancel *cancel);

/* Waits for the idle runners to be ready, and freezes them. For this and pool_tidy(), no runner
 * may be taken. */
void pool_settle(Pool *pool, const Budget *budget);

/* Stops the idle runners that the next save could not trust, and all but one of each other kind. */
void pool_tidy(Pool *pool);

/* Stops the idle runners for this use that have loaded the project. */
void pool_retire(Pool *pool, Use use);

/* For a project that cannot be loaded twice in one process: each runner gets one request. */
void pool_use_once(Pool *pool);

/* Whether the runners that are taken from now on are told to be thrifty; see proto/runner.md. */
void pool_economize(Pool *pool, gboolean thrifty);
