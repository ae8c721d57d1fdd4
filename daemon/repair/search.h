/* The state of one search, shared by its two halves: screening in repair.c, which finds contenders,
 * and offers.c, which confirms them and reports. */
#pragma once

#include "repair/queue.h"
#include "repair/rank.h"
#include "repair/screen.h"

typedef struct {
    const Case *sought;
    const Report *verdict;
    GPtrArray *failing; /* of Test */
    Spectrum *spectrum;
    Pantry *pantry;
    Screener *screener;
    Typechecker *typechecker;
    GPtrArray *queues;
    GHashTable *memories; /* by leading Test */
    GHashTable *live;     /* see memory_open() */
    GHashTable *judged;   /* ids of the candidates that have become contenders, or broke a test */

    GPtrArray *contenders, *fixes; /* of Contender, best first */
    GArray *tried;                 /* of Attempt */
    guint batches, candidates, cached;
    guint overruns; /* confirmations that began in overtime */
    guint comparisons;
    gboolean divided; /* see groups_divide() */
    gint64 offered;   /* when the last fix was */
    gint64 published;
} Search;

/* NULL when no queue has anything left that is worth screening. Unless `rivalled` is NULL, only the
 * queues count whose test reaches it. */
Queue *search_most_urgent(const Search *search, const Candidate *rivalled);

/* Whether many failures have yet to get a fix. Each then gets a short turn, and none a second fix.
 */
gboolean search_is_crowded(const Search *search);

/* Makes a contender of a candidate that passed `lead` and broke nothing. */
void offers_add(Search *search, const Finding *finding, const Test *lead, double score);

/* Before there is any contender: confirms a candidate that has not been screened. Returns whether
 * that made it a fix. If not, it is left for screening to judge. */
gboolean offers_venture(Search *search, Candidate *candidate, const Test *lead, double score);

/* Confirms the contenders that nothing still to be screened is likely to beat. */
void offers_confirm(Search *search);

/* The frontier at which a queue's first fix is due to be confirmed; 0 if none is waiting for that.
 */
double offers_awaited(const Search *search, const Queue *queue);

/* Runs the fixes on generated inputs, if there is something new to compare and it is a good time:
 * the search is `ending`, or has long found no fix. Returns whether it did. */
gboolean offers_compare(Search *search, gboolean ending);

/* Whether the search has what it was to stop at. */
gboolean offers_are_enough(const Search *search);

/* When screening must end for the best contender to be confirmed in time; 0 for never. */
gint64 offers_last_call(const Search *search);

Report *offers_report(const Search *search);
void offers_publish(Search *search);
