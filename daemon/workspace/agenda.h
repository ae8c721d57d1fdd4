/* The agenda: which jobs run in one workspace, in what order, and whose report is on the board.
 *
 * A new version cancels every job and wipes the board, so a stale report is never seen. A user's
 * order displaces background work, waits behind other orders, and starts again on a new version.
 * A check, which asks the pipeline whether anything that git ignores has changed, displaces nothing
 * and leaves the board alone unless it has news.
 *
 * For the loop's thread. */
#pragma once

#include "workspace/board.h"
#include "workspace/pipeline.h"
#include "workspace/services.h"

typedef struct Agenda Agenda;

/* A job's place in line. Later jobs have greater tickets; 0 is no job. */
typedef guint64 Ticket;

typedef enum {
    UNTIL_NOW,
    UNTIL_RECALLED, /* the cache has been asked; waits for no tests */
    UNTIL_TESTS,
    UNTIL_FIX,
    UNTIL_IDLE,
} Until;

typedef enum { MODE_UNWATCHED, MODE_PAUSED, MODE_WATCHED } Mode;

/* The agenda reads these, which its owner keeps up to date, as it starts each job. */
typedef struct {
    char *root;
    Mode mode;
    Version *version; /* NULL before the first scan, and after one that failed */
    GStrv env, lost_env;
    gint64 env_changed; /* monotonic time */
} Subject;

/* `notify` is called when the board or the line has moved, and may use the agenda. */
Agenda *agenda_new(const Services *services, const Subject *subject, LoopCall notify,
                   gpointer data);
void agenda_free(Agenda *agenda);

const Board *agenda_board(const Agenda *agenda);
Pipeline *agenda_pipeline(const Agenda *agenda); /* for pipeline_consult() only */

/* Starts again, on a new version or after a pause. `started` is the time of the save. */
void agenda_restart(Agenda *agenda, gint64 started);

/* Stops background work and its runners, for a folder that is paused or no longer watched. */
void agenda_suspend(Agenda *agenda);

/* Drops every job, for a folder that cannot be read. The board shows the problem. */
void agenda_abort(Agenda *agenda, const char *problem);

/* Something that tests may read has changed outside the version. */
void agenda_check(Agenda *agenda, gint64 started);

/* Takes fixes that have been dismissed off the board. If a failure is left with none, a watched
 * folder searches on. */
void agenda_drop_dismissed(Agenda *agenda);

/* Runs a job for a user. Its version, environment, dismissals and callbacks are not read. */
Ticket agenda_order(Agenda *agenda, const Job *job);

/* Says that nobody waits for an order any more. If it is running it goes on as background work,
 * unless another order waits, or it was `abandoned` in a folder where nothing runs unasked. */
void agenda_release(Agenda *agenda, Ticket ticket, gboolean abandoned);

/* The job to wait for, to have an answer that takes in all that happened before `since`. */
Ticket agenda_await(Agenda *agenda, Until until, gint64 since);

/* Whether the board speaks for this job or a later one. */
gboolean agenda_has_shown(const Agenda *agenda, Ticket ticket);

/* Whether it does, and has come this far. */
gboolean agenda_reached(const Agenda *agenda, Ticket ticket, Until until);
