/* The candidates for one failing test, likeliest first and made only as they are needed. */
#pragma once

#include "repair/propose.h"

/* How much likelier a statement becomes once some change to it makes the test pass. */
#define HEAT 8.0

typedef struct Queue Queue;

/* `failing` are the Tests that may share `lead`'s cause. All priorities are multiplied by `weight`.
 */
Queue *queue_new(const Case *sought, const Spectrum *spectrum, Pantry *pantry, const Test *lead,
                 const GPtrArray *failing, double weight);

/* Each of its candidates is a second edit on top of `base`, with which `lead` may get as far as the
 * code in `reached`. */
Queue *queue_stack(const Case *sought, const Spectrum *spectrum, Pantry *pantry, const Test *lead,
                   Candidate *base, Hits *reached, double weight);
void queue_free(Queue *queue);

const Test *queue_lead(const Queue *queue);
const GPtrArray *queue_suspicions(const Queue *queue);
gboolean queue_is_stacked(const Queue *queue);

/* One of a stacked queue's candidates, without the base. NULL in any other queue. */
Candidate *queue_unstack(const Queue *queue, const Candidate *candidate);

/* No candidate still to come has a higher priority. 0 at the end. */
double queue_frontier(const Queue *queue);

/* The candidate to come that undoes the user's edit, if that has no smaller parts; or NULL. */
Candidate *queue_sole_undoing(const Queue *queue);

/* The priority that a candidate of this queue has when its statement is hot, as a contender's is.
 */
double queue_score(const Queue *queue, const Candidate *candidate);

/* The next candidate that has not come before, if its priority is at least `least`. Some need
 * values to be observed first, which runs the test; without `may_observe` it stops short of those.
 */
Candidate *queue_next(Queue *queue, double least, gboolean may_observe);

/* Has a candidate come again, at this share of its priority. */
void queue_retry(Queue *queue, Candidate *candidate, double share);

void queue_heat(Queue *queue, Suspicion *suspicion);

/* Adds what `propose` makes of a candidate that showed promise. */
void queue_build_on(Queue *queue, const Candidate *candidate,
                    void (*propose)(Proposer *proposer, const Candidate *candidate));
