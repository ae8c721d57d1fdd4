/* Repair: from failing tests to confirmed fixes. Blocking; not for the loop's thread. */
#pragma once

#include "explore/grounds.h"

/* For a search that starts while some files of the ledger are `unfinished`, so that any of their
 * tests may reach an edit. It ends at the first candidate that it can neither confirm nor refute.
 */
typedef struct {
    gboolean defers;          /* those files are not to be run on candidates */
    gboolean undecided;       /* it has met such a candidate */
    const TestFile *stranger; /* where that failed a test that has no result yet, if it did */
} Foray;

/* All that a search is given. It changes none of it but `foray` and `reruns`. */
typedef struct {
    const Codebase *codebase;
    const Ledger *ledger;
    const GPtrArray *scope; /* the TestFiles that count */
    const GPtrArray *pools; /* by project */
    Cache *cache;
    Hash key;          /* of the workspace, for the cache */
    Hash context;      /* what remembered verdicts rest on, beyond the code that they reached */
    GHashTable *green; /* from the path of each edited source to its text when last green */
    gboolean green_is_commit;  /* `green` is the last commit, and only presumed to be green */
    gboolean undoing_suffices; /* it holds one source, and no test or other file has changed */
    const char *const *dismissed;
    gboolean localize_only;
    gboolean forget; /* pay no heed to remembered verdicts */
    gboolean first;  /* stop at the first fix */
    Foray *foray;    /* NULL once the verdict is whole */
    GHashTable
        *reruns; /* from a patch's hash to a Ledger of the files that have run on it; or NULL */
    Budget budget;
    gboolean overtime; /* until there is a fix, confirmation may go on past the deadline */
    gint64 started;

    /* Takes each report but the last. */
    void (*publish)(Report *report, gpointer data);

    /* Either may be NULL. The first hears of each step of a confirmation, and zeros at its end. */
    void (*confirming)(const Progress *progress, gpointer data);
    void (*refuted)(const char *id, gpointer data);
    void *data;
} Case;

/* A copy of the verdict, with suspects, fixes and an account of the search. */
Report *repair(const Case *sought, const Report *verdict);

static inline Grounds case_grounds(const Case *sought)
{
    return (Grounds){sought->codebase, sought->ledger, sought->pools,
                     sought->cache,    sought->key,    sought->budget};
}

/* Whether a test's outcome is one that candidates are held to, or are to change. Screening
 * leaves one that is TEST_UNPROBED to confirmation. */
static inline gboolean test_is_oracle(const Test *test)
{
    return (test->status == STATUS_PASSED || test->status == STATUS_FAILED) &&
           !(test->flags & (TEST_GRANTED | TEST_UNWRITTEN));
}
