/* Fault localization: which statements a failure casts suspicion on. */
#pragma once

#include "repair/repair.h"

typedef struct Terms Terms;

/* A statement under suspicion, without the statements and functions inside it. The body of a
 * function that is one expression counts as a statement. */
typedef struct {
    const Unit *unit;
    const Node *node;
    double weight; /* the odds that it is at fault, as a share of the likeliest's */
    double spectrum[FORMULAS];
    guint failing, passing;
    gboolean edited, on_stack, hinted;
    gboolean at_load; /* it runs while modules load */
    gboolean in_test; /* it runs during the leading test */

    /* The search's. */
    Terms *terms;
    gboolean loose; /* the tests all pass even if it is forced one way, so they ask little of it */
    double heat;    /* what its weight is multiplied by while it is hot */
    gboolean hot;   /* some change here makes the leading test pass */
} Suspicion;

/* Visits the nodes that are a suspicion's own. */
#define EACH_OWN(own, statement) \
    for (const Node *(own) = (statement); (own) != NULL; (own) = suspicion_next_own(statement, own))
const Node *suspicion_next_own(const Node *statement, const Node *own);

/* Frozen code is not. Nor, in a test file, are data and the functions that assert. */
gboolean is_editable(const Unit *unit, const Node *node);

typedef struct Spectrum Spectrum;

/* Counts what the passing tests reach. */
Spectrum *spectrum_new(const Case *sought);
void spectrum_free(Spectrum *spectrum);

/* A probe that most of these failing Tests reach, and that sets them apart far better than any that
 * they all reach; or G_MAXUINT32. */
guint32 spectrum_crux(const Spectrum *spectrum, const GPtrArray *failing);

/* The Suspicions that `lead` reaches, likeliest first, given that all of `failing` (Tests, with
 * `lead` among them) may have one cause. */
GPtrArray *localize(const Spectrum *spectrum, const Test *lead, const GPtrArray *failing);
