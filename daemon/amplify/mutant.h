/* Mutants: small faults to put into the code, and what the tests made of each. */
#pragma once

#include "repair/candidate.h"

typedef enum {
    FATE_PENDING,
    FATE_KILLED,
    FATE_LOOPED, /* it ran out of fuel, which it would do again */
    FATE_LATE,   /* a clock or a cap stopped it, twice */
    FATE_SURVIVED,
    FATE_UNCOVERED,
    FATE_INVALID,
} Fate;

typedef struct {
    Suspicion site;      /* its unit, and the node that `replacement` stands in for */
    const char *mutator; /* static */
    char *replacement;
    Candidate *candidate; /* has the same effect, in a form that suits a switch */
    Hits *gate;           /* see reach_gate() */
    Hits *agreeing,
        *differing; /* the condition's branches on which it is, or may not be, the same */
    char id[9];

    Fate fate;
    const Test *killer; /* NULL if it kept a test file from loading */
    guint held;         /* tests that it passed */
    Hits *reached;      /* by the runs that decided its fate */
    gboolean recalled;
} Mutant;

/* Adds a unit's Mutants, in order, to an array that was made by mutants_new(). */
GPtrArray *mutants_new(void);
void mutants_make(const Unit *unit, GPtrArray *mutants);

/* The file with the mutant in it. */
GBytes *mutant_text(const Mutant *mutant);

/* Gives each pending mutant a fate, as far as the budget goes. All are of the same language. */
void mutants_judge(const Case *sought, GPtrArray *mutants);

/* Whether a test is one that could kill the mutant by running its code. */
gboolean mutant_faces(const Mutant *mutant, const Test *test);

/* Whether its code runs while a file loads, and so bears on all that file's tests. */
gboolean mutant_loads_with(const Mutant *mutant, const TestFile *file);

/* Fates are remembered for as long as the tests and all the code that their runs reached stand. */
void mutants_recall(const Case *sought, GPtrArray *mutants);
void mutant_remember(const Case *sought, const Mutant *mutant);
