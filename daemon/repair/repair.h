/* Repair: from failing tests to confirmed fixes. Blocking; not for the loop's thread. */
#pragma once

#include "exec/budget.h"
#include "model/ledger.h"
#include "store/cache.h"
#include "syntax/codebase.h"

/* All that a search is given. It changes none of it. */
typedef struct {
    const Codebase *codebase;
    const Ledger *ledger;
    const GPtrArray *scope; /* the TestFiles that count */
    const GPtrArray *pools; /* by project */
    Cache *cache;
    Hash context;      /* what remembered verdicts rest on, beyond the code that they reached */
    GHashTable *green; /* from the path of each edited source to its text when last green */
    gboolean green_is_commit; /* `green` is the last commit, and only presumed to be green */
    const char *const *dismissed;
    gboolean localize_only;
    gboolean forget; /* pay no heed to remembered verdicts */
    gboolean first;  /* stop at the first fix */
    Budget budget;
    gint64 started;

    /* Takes each report but the last. */
    void (*publish)(Report *report, gpointer data);
    void *data;
} Case;

/* A copy of the verdict, with suspects, fixes and an account of the search. */
Report *repair(const Case *sought, const Report *verdict);

/* Whether a test's outcome is one that candidates are held to, or are to change. */
static inline gboolean test_is_oracle(const Test *test)
{
    return (test->status == STATUS_PASSED || test->status == STATUS_FAILED) &&
           !(test->flags & (TEST_GRANTED | TEST_UNWRITTEN));
}
