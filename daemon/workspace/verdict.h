/* Runs the tests that are due, and brings the ledger up to date. */
#pragma once

#include "workspace/doubt.h"
#include "workspace/lab.h"

typedef struct {
    Lab *lab;
    guint project;
    const Budget *budget;
    gboolean unlimited; /* no fuel limit */
    Patience patience;
    Doubt *doubt;   /* may be NULL */
    gboolean hasty; /* its verdict is not the last word, and is soon satisfied that a test loops */

    char **culprit; /* gets the path of a unit that builds only without probes; may be NULL */

    /* As in a SuiteRun, for the first run only. */
    void (*progress)(const Test *test, gpointer data);
    void (*finished)(const TestFile *file, gpointer data);
    gpointer data;
} Hearing;

/* How much fuel a test gets before it is taken to loop. */
guint verdict_fuel(const Ledger *ledger);

/* Adds to *ran how many tests it ran. If the budget runs out, the ledger keeps the files that
 * had ended with nothing to recheck; on any other failure it is unchanged. */
gboolean verdict_reach(const Hearing *hearing, GPtrArray *picks, guint *ran, GError **error);

/* Runs picks with the files that they need, or with all the project's files loaded. */
Ledger *verdict_run(const Hearing *hearing, Use use, GPtrArray *picks, gboolean load_all,
                    GError **error);
