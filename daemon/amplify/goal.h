/* Goals: what `amplify` is asked to write tests for. */
#pragma once

#include "amplify/mutant.h"
#include "amplify/reach.h"
#include "explore/routine.h"

/* Code on the way to a goal. */
typedef struct {
    const Node *node;
    Hits *gate; /* see reach_gate() */
} Rung;

typedef struct {
    char *name; /* as a target */
    const Unit *unit;
    const Node *node;     /* a condition or other decision, a function to enter, or mutated code */
    const Branch *branch; /* one by which the goal is taken; NULL for a function or a mutant */
    gboolean outcome;
    const Mutant *mutant;
    Hits *probes;    /* a run takes the goal if it hits any; NULL for a mutant outside functions */
    GArray *ladder;  /* of Rung, from the goal's own code out to the start of its routine */
    GPtrArray *path; /* of other Goals that the same run must take; or NULL */
    gboolean named;  /* by itself, and not as a part of something larger */
} Goal;

typedef struct {
    GPtrArray *goals; /* in the order of their files and places */
    GPtrArray *mutants;
} Goals;

/* Those of the question's targets, or of all the code. Unless the question says `anyway`, only a
 * goal that is `named` may be one that the tests take already. An error lists the choices. */
gboolean goals_find(Goals *found, const Case *sought, const Question *question, const Reach *reach,
                    GError **error);
void goals_clear(Goals *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Goals, goals_clear)

/* How many parts of the goal a run left out. At 0 it has taken it. */
guint goal_shortfall(const Goal *goal, Hits *hits);

/* The Tests that take it, or that kill its mutant. The caller frees the array. */
GPtrArray *goal_takers(const Goal *goal, const Reach *reach);

gboolean goal_is_covered(const Goal *goal, const Reach *reach);

/* The Routines to explore for it. None if it only runs while its module loads. */
GArray *goal_routines(const Goal *goal);

/* The index of the first rung that a run got to, or the ladder's length. */
guint goal_distance(const Goal *goal, Hits *hits);

/* Its file as it would be if the goal's code did not have its effect: with the decision going the
 * other way, or with the mutant. NULL if there is no such text. */
GBytes *goal_rival(const Goal *goal);

/* Words for the end of a test's title, as in `when n > 0`. May be empty. */
char *goal_circumstance(const Goal *goal);

guint goal_offset(const Goal *goal);
char *goal_code(const Goal *goal);
