/* Relations over many instances at once.
 *
 * Each instance has a lane: one bit of a word. A relation lists its tuples in order, each with the
 * lanes in which it is present, so that one pass of an operator does the work for every instance,
 * at a cost that follows the tuples and not the size of the universe. */
#pragma once

#include "alloy/expr.h"

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 Lanes __attribute__((aligned(8)));
#else
typedef guint64 Lanes;
#endif

enum { LANES = 8 * sizeof(Lanes) };
#define LANE(index) ((Lanes)1 << (index))
#define ALL_LANES (~(Lanes)0)

guint lanes_count(Lanes lanes);
guint lanes_first(Lanes lanes); /* of some */

/* A tuple has its first atom in its highest bits. The lowest atoms are the integers. */
enum { ATOM_BITS = 12, ATOMS = 1 << ATOM_BITS, MAX_BITWIDTH = 10, INT_ATOMS = 1 << MAX_BITWIDTH };
#define ATOM_OF_INT(value) ((guint64)((value) + INT_ATOMS / 2))
#define INT_OF_ATOM(atom) ((int)(atom)-INT_ATOMS / 2)

typedef struct {
    Lanes lanes; /* never none */
    guint64 tuple;
} Cell;

typedef struct {
    const Cell *cells;
    gsize count;
} Rel;

/* Where results go. They last until `next` is set back. A result that does not fit is cut short,
 * and sets `full`. */
typedef struct {
    Cell *next, *end;
    gboolean full;
    guint64 work; /* grows with the time taken, and is the same on every run */
} Slab;

Rel rel_single(Slab *slab, guint64 tuple, Lanes lanes);
Rel rel_mask(Slab *slab, Rel a, Lanes lanes);
Rel rel_union(Slab *slab, Rel a, Rel b);
Rel rel_intersect(Slab *slab, Rel a, Rel b);
Rel rel_minus(Slab *slab, Rel a, Rel b);
Rel rel_override(Slab *slab, Rel a, Rel b, guint arity);
Rel rel_join(Slab *slab, Rel a, Rel b, guint arity_of_b);
Rel rel_product(Slab *slab, Rel a, Rel b, guint arity_of_b);
Rel rel_transpose(Slab *slab, Rel a);
Rel rel_closure(Slab *slab, Rel a);

/* `a.^b`, without the closure. */
Rel rel_reach(Slab *slab, Rel a, Rel b);

/* The tuples of `a` whose atom `column` places from the end is in the set, or is not. */
Rel rel_restrict(Slab *slab, Rel a, guint column, Rel set, gboolean inside);

/* How many of a relation's tuples there are in each lane, up to two. */
typedef struct {
    Lanes some, many;
} Tally;

static inline void tally_add(Tally *tally, Lanes lanes)
{
    tally->many |= tally->some & lanes;
    tally->some |= lanes;
}

/* Where `no`, `some`, `lone` or `one` holds. */
Lanes tally_is(Tally tally, Op multiplicity);
Tally rel_tally(Rel a);

/* All that can be said of two relations, from one pass. */
typedef struct {
    Lanes only_left, only_right;
    Tally shared;
} Overlap;

Overlap rel_overlap(Rel a, Rel b);

/* An integer in each lane, as its bits in two's complement. */
typedef struct {
    int width;
    Lanes bits[MAX_BITWIDTH];
} Number;

void number_add(Number *number, const Number *addend, Lanes lanes);
Number number_sum(Rel set, int width);
Number number_count(Rel a, int width);
Lanes number_less(const Number *a, const Number *b);
Rel number_to_rel(Slab *slab, const Number *number, Lanes lanes);

/* The sums of two sets, under one of OP_ADD to OP_REMAINDER. Results wrap around. */
Rel number_calculate(Slab *slab, Op op, Rel a, Rel b, int width, Lanes lanes);
int number_wrap(int value, int width);
