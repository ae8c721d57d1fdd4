/* A rehearsal: the tests and the search, on texts that an editor has not saved.
 *
 * It has a pipeline of its own, which starts from what the workspace's has cached. So it displaces
 * no job, and never touches the board.
 *
 * For the loop's thread. */
#pragma once

#include "workspace/agenda.h"

typedef struct Rehearsal Rehearsal;

/* Gets each report, of which the last is PHASE_IDLE; or at last NULL, if a save or a newer job has
 * overtaken this one. */
typedef void (*Audience)(Report *report, gpointer data);

/* `subject` must have a version. */
Rehearsal *rehearsal_new(const Services *services, const Subject *subject);
void rehearsal_free(Rehearsal *rehearsal);

/* Only the job's kind, version, first, started and deadline are read. */
void rehearsal_start(Rehearsal *rehearsal, const Job *job, Audience audience, gpointer data);

/* Stops the job that was started with this `data`, if it is running, and tells nobody. */
void rehearsal_abandon(Rehearsal *rehearsal, gconstpointer data);

/* Ends the running job. Returns whether its runners are worth keeping warm: they are for as long as
 * there is a job between each two saves. */
gboolean rehearsal_hear_save(Rehearsal *rehearsal);
