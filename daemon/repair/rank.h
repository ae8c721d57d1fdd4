/* Ranking: which confirmed fixes to offer, and in what order. */
#pragma once

#include "repair/confirm.h"
#include "repair/typecheck.h"

/* What generated inputs have shown of a fix; see compare.h. */
typedef struct {
    gboolean compared;
    Hash kind;          /* shared by those that behave alike; 0 if that is not known */
    double factor;      /* that its score has been multiplied by */
    GPtrArray *remarks; /* sentences */
} Conduct;

/* A candidate that got through screening. */
typedef struct {
    Candidate *candidate;
    const Test *lead;
    double score;
    guint held, changed; /* see Finding */
    gboolean deadens;
    Hash meaning;    /* 0 until it is asked for */
    gint64 estimate; /* likewise; see confirm_estimate() */

    /* Once it is confirmed. */
    Patch *patch;
    Confirmation confirmation;
    Types types;
    guint found_ms;
    Conduct conduct;
} Contender;

Contender *contender_new(Candidate *candidate, const Test *lead, double score);
void contender_free(Contender *contender);

/* Before it is compared again. */
void contender_forget_conduct(Contender *contender);

/* The id that its fix would have. */
char *contender_id(const Contender *contender);

/* For sorting arrays of pointers: best first. */
int contender_compare(const void *a, const void *b);

/* Whether another fix would be worth offering beside these, which are confirmed. */
gboolean rank_has_room(const GPtrArray *fixes, const Contender *contender);

/* The best score among the fixes that repair a test; 0 if none does. */
double rank_best_for(const GPtrArray *fixes, const Test *test);

/* Adds the fixes to a report. `rivals` are the Contenders that have not been confirmed, and
 * `queues` hold the candidates that have not been tried. */
void rank_report(const Case *sought, const GPtrArray *fixes, const GPtrArray *rivals,
                 const GPtrArray *queues, Report *report);
