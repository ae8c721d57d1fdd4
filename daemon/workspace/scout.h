/* The scout: while a long run of tests goes on, it rechecks the first failures and looks for a fix,
 * on a thread of its own. A short run never sees it do anything.
 *
 * It works on a copy of the ledger, and tells the run only what doubt.h says. Its work is not
 * lost: the search after the verdict remembers which candidates failed, and which files have run
 * on which patch. */
#pragma once

#include "repair/repair.h"
#include "workspace/bulletin.h"
#include "workspace/doubt.h"

typedef struct {
    Lab *lab;
    const Job *job;
    Bulletin *bulletin;
    const Budget
        *budget; /* of the run; a job that wants one fix has it cancelled when there is one */
    const TestFile *likeliest; /* to fail, among the due files; may be NULL */

    /* Fills in what every search of this job is given. It may block. */
    Case (*case_of)(gpointer data);
    gpointer data;
} Mission;

typedef struct Scout Scout;

Scout *scout_new(const Mission *mission);

/* The hooks for the run's Hearing, with the scout as their data. They feed the bulletin too. */
void scout_hear_test(const Test *test, gpointer data);
void scout_hear_file(const TestFile *file, gpointer data);
Doubt *scout_doubt(Scout *scout);

/* Whether it is so far into a confirmation that starting that afresh would take longer. */
gboolean scout_is_nearly_done(const Scout *scout);

/* Stops it, if `patient` only after that confirmation, and frees it. */
void scout_end(Scout *scout, gboolean patient);
