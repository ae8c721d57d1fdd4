/* What the tests ask of a hole in a paragraph.
 *
 * A point is one instance with one binding of the variables around the hole. Forcing the hole's
 * value at each point shows where it must be true or false, whatever is put there. A sample lays
 * some points side by side in a sheet, so that one evaluation of a formula, and a few operations on
 * the result, say whether it is worth sieving. */
#pragma once

#include "alloy/sieve.h"
#include "alloy/stock.h"

/* The points of one test: the hole must be `truth` at all of `each` and at one of `any`. */
typedef struct {
    Lanes each, any;
    gboolean truth;
} Demand;

typedef struct {
    Surroundings surroundings;
    Sheet *sheet;  /* whose extra relations are the values of those variables */
    Lanes must[2]; /* be false; be true */
    guint demand_count, hope_count;
    Demand demands[LANES], hopes[LANES];
    Arena arena;
} Sample;

/* `body` has one OP_HOLE. NULL if nothing that is put there can pass. */
Sample *sample_new(Sieve *sieve, const Stock *stock, const Expr *body);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

/* Turns the machine to the sample's points. */
void sample_load(const Sample *sample, Sieve *sieve);

/* Whether a formula that is true at these points is `side` wherever a test requires that. */
static inline gboolean sample_allows(const Sample *sample, Lanes truth, gboolean side)
{
    Lanes right = side ? truth : ~truth;

    if ((sample->must[side] & ~right) != 0)
        return FALSE;
    for (guint i = 0; i < sample->demand_count; i++)
        if (sample->demands[i].truth == side && (sample->demands[i].any & right) == 0)
            return FALSE;
    return TRUE;
}

/* How many of the tests that are hoped for it may pass. */
guint sample_gain(const Sample *sample, Lanes truth);
