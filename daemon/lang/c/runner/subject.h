/* A subject: one of the recipe's entries, built and ready to run. One runs at a time. */
#pragma once

#include "lang/c/hooks/console.h"
#include "lang/c/runner/flags.h"
#include "model/hits.h"

typedef struct {
    const Entry *entry;
    GPtrArray *names; /* of its tests: its cmocka cases, or else just one */
    gboolean has_cases;
    gboolean probed;
    GString *printed; /* in its last run */

    Hash built;
    Flavor flavor;
    Process server;
    int socket;
} Subject;

/* Shared with whichever is running. */
extern Console *console;

/* Builds an entry for the view as it is, and lists its tests. The subject lasts for ever. */
Subject *subject_get(const Entry *entry, Flavor flavor, GError **error);

/* Whether a test of its file may be this entry's, going by names alone. */
gboolean entry_may_have(const Entry *entry, const char *test);

/* The subject that has a test, and that test's number. Only a failed build sets the error. */
Subject *subject_find(const char *file, const char *test, guint *number, GError **error);

/* Has the next run take the cases from `first` to `last`. */
void subject_want(const Subject *subject, guint first, guint last);

/* Hears that a case begins, or with -1 that none is running. The program waits meanwhile. */
typedef void (*Stepper)(int number, gpointer data);

/* Runs it once, and returns a status as command_run() does. `ms` may be 0, and `step` NULL. */
int subject_run(Subject *subject, guint ms, Stepper step, gpointer data);

/* Gives the console fuel; 0 for no limit. */
void console_fill(gint64 fuel);

/* How much has been spent since. */
gint64 console_spent(void);

/* The probes that have been hit since the last call. */
Hits *console_take_hits(void);
