/* A job's bulletin: it gathers what the job's threads find out, and publishes that as one report
 * after another. Any thread may use it. */
#pragma once

#include "workspace/lab.h"

typedef struct Bulletin Bulletin;

Bulletin *bulletin_new(const Lab *lab, const Job *job);
void bulletin_free(Bulletin *bulletin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bulletin, bulletin_free)

/* While the tests run */

/* Says what is due, and how long that took the last time. */
void bulletin_expect(Bulletin *bulletin, const Progress *due, double ms);

/* These take the hooks' arguments of a SuiteRun. */
void bulletin_hear_test(Bulletin *bulletin, const Test *test);
void bulletin_hear_file(Bulletin *bulletin, const TestFile *file);

/* A guess at how many milliseconds the tests still need. */
double bulletin_time_left(Bulletin *bulletin);

/* How much of what was heard a reader has had. It starts out zeroed. */
typedef struct {
    guint tests, files, failures;
} Bookmark;

/* Adds the Tests and the finished TestFiles that are new since `mark`, and moves that. They belong
 * to the bulletin and no longer change. */
void bulletin_read(Bulletin *bulletin, Bookmark *mark, GPtrArray *tests, GPtrArray *files);

/* Publishes a report, which it takes, on what was heard up to `mark`. Later failures are listed
 * with it, though nothing has rechecked them. */
void bulletin_post_early(Bulletin *bulletin, Report *report, const Bookmark *mark);

/* The report on the tests that have run, or NULL if they all have, or none was due. */
Report *bulletin_so_far(Bulletin *bulletin);

/* Once they have ended */

/* Publishes a report, which it takes. One without fixes gets those of the last early report. */
void bulletin_post(Bulletin *bulletin, Report *report, Phase phase);

/* At any time */

void bulletin_note_confirming(Bulletin *bulletin, const Progress *progress);

/* The share of its tests that the confirmation under way has run; negative if there is none. */
double bulletin_confirmed_share(Bulletin *bulletin);

/* Takes back an early fix. */
void bulletin_withdraw(Bulletin *bulletin, const char *id);
