/* Runs a project's tests through its pool, and outlasts the ones that take their runner down. */
#pragma once

#include "exec/pool.h"
#include "model/ledger.h"

/* Some tests of one file. */
typedef struct {
    const char *path;
    GPtrArray *names; /* NULL for all; empty to load the file and run none */
} Pick;

GPtrArray *picks_new(void);

/* Picks a test, or a whole file. The strings are borrowed. */
void picks_add_test(GPtrArray *picks, const char *path, const char *name);
void picks_add_file(GPtrArray *picks, const char *path);

/* Has a file loaded, at least. */
Pick *picks_add_load(GPtrArray *picks, const char *path);

/* The same for a file that is not picked yet. It saves a search, as the last pick is found first.
 */
Pick *picks_begin(GPtrArray *picks, const char *path);
void pick_whole(Pick *pick);

/* For a project whose test files share a process: has its support files loaded too, or all of its
 * files, and puts the picks in the project's own order. */
void picks_complete(GPtrArray *picks, const Ledger *ledger, guint project, gboolean all);

/* Adds the picks to the totals of a Progress, and returns how many milliseconds their tests last
 * took. Once a file has no results in `ledger`, the total of tests stays 0. */
double picks_measure(const GPtrArray *picks, const Ledger *ledger, guint project,
                     Progress *progress);

/* Counts a result that a SuiteRun has just heard. */
void progress_count(Progress *progress, const Test *test);

/* The usual limit of a test whose framework sets none. */
enum { UNLIMITED_TEST_MS = 60 * 1000 };

/* How long a test may take, in milliseconds. 0 is the usual. */
typedef struct {
    guint most;      /* whatever its framework allows */
    guint unlimited; /* where its framework has no limit */
} Patience;

typedef struct {
    Pool *pool;
    guint project; /* the pool's, for the ledger */
    Use use;
    const Scene *scene;
    const Budget *budget;
    guint fuel;         /* for each test; 0 for no limit */
    const gint *lifted; /* may be NULL; once any thread sets it, further files have no limit */
    Patience patience;
    gboolean repeat; /* try failing tests again alone; see TEST_PASSED_ALONE */

    /* Either may be NULL. They are called on any thread, one call at a time. */
    void (*progress)(const Test *test, gpointer data);
    gboolean (*is_enough)(const Test *failed, gpointer data); /* whether to stop at this failure */

    /* For each file that has run to its end, on its runner's thread, which it may hold up. Calls
     * may overlap. May be NULL. */
    void (*finished)(const TestFile *file, gpointer data);
    gpointer data;
} SuiteRun;

/* A ledger of just the tests that ran; its `reads` have no stamps. */
Ledger *suite_run(const SuiteRun *run, const GPtrArray *picks, GError **error);

/* The same into a ledger, whose files start afresh if they are picked. However the run ends, those
 * that are not `unfinished` have all their results. */
gboolean suite_run_into(const SuiteRun *run, const GPtrArray *picks, Ledger *ledger,
                        GError **error);

/* The project's test files, in order. *typed is whether its test command checks types. */
GPtrArray *suite_discover(const SuiteRun *run, gboolean *typed, GError **error);

/* The request that readies a runner for these picks. */
json_t *suite_warm_up(const GPtrArray *picks);
