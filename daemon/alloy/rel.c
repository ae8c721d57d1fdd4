#include "alloy/rel.h"

#include <stdlib.h>

enum { OVERHEAD = 8, ATOM_MASK = ATOMS - 1 };

guint lanes_count(Lanes lanes)
{
    return __builtin_popcountll((guint64)lanes) + __builtin_popcountll(lanes >> 32 >> 32);
}

guint lanes_first(Lanes lanes)
{
    return (guint64)lanes != 0 ? __builtin_ctzll((guint64)lanes)
                               : 64 + __builtin_ctzll(lanes >> 32 >> 32);
}

static gboolean has_room(Slab *slab, gsize cells)
{
    slab->work += OVERHEAD + cells;
    slab->full |= cells > (gsize)(slab->end - slab->next);
    return !slab->full;
}

/* Takes the cells that have been written, up to `end`, as a result. */
static Rel take(Slab *slab, Cell *end)
{
    Rel rel = {slab->next, end - slab->next};

    slab->next = end;
    return rel;
}

static inline Cell *put(Cell *out, guint64 tuple, Lanes lanes)
{
    *out = (Cell){lanes, tuple};
    return out + (lanes != 0);
}

Rel rel_single(Slab *slab, guint64 tuple, Lanes lanes)
{
    return has_room(slab, 1) ? take(slab, put(slab->next, tuple, lanes)) : (Rel){0};
}

Rel rel_mask(Slab *slab, Rel a, Lanes lanes)
{
    Cell *out = slab->next;

    if (has_room(slab, a.count))
        for (gsize i = 0; i < a.count; i++)
            out = put(out, a.cells[i].tuple, a.cells[i].lanes & lanes);
    return take(slab, out);
}

Rel rel_union(Slab *slab, Rel a, Rel b)
{
    Cell *out = slab->next;
    gsize i = 0, j = 0;

    if (!has_room(slab, a.count + b.count))
        return (Rel){0};
    while (i < a.count && j < b.count) {
        guint64 left = a.cells[i].tuple, right = b.cells[j].tuple;

        *out++ =
            (Cell){(left <= right ? a.cells[i].lanes : 0) | (right <= left ? b.cells[j].lanes : 0),
                   MIN(left, right)};
        i += left <= right;
        j += right <= left;
    }
    while (i < a.count)
        *out++ = a.cells[i++];
    while (j < b.count)
        *out++ = b.cells[j++];
    return take(slab, out);
}

/* The lanes of a tuple in `b`, looked for from *at on. */
static inline Lanes lanes_from(Rel b, gsize *at, guint64 tuple)
{
    while (*at < b.count && b.cells[*at].tuple < tuple)
        ++*at;
    return *at < b.count && b.cells[*at].tuple == tuple ? b.cells[*at].lanes : 0;
}

static Rel filter(Slab *slab, Rel a, Rel b, Lanes flip)
{
    Cell *out = slab->next;

    if (has_room(slab, a.count))
        for (gsize i = 0, j = 0; i < a.count; i++)
            out = put(out, a.cells[i].tuple,
                      a.cells[i].lanes & (lanes_from(b, &j, a.cells[i].tuple) ^ flip));
    return take(slab, out);
}

Rel rel_intersect(Slab *slab, Rel a, Rel b)
{
    return filter(slab, a, b, 0);
}

Rel rel_minus(Slab *slab, Rel a, Rel b)
{
    return filter(slab, a, b, ALL_LANES);
}

/* The first cell from `low` on whose tuple is not below this one. */
static inline gsize seek(Rel a, gsize low, guint64 tuple)
{
    enum { SHORT = 8 };

    for (gsize high = a.count; high - low > SHORT;) {
        gsize middle = (low + high) / 2;

        *(a.cells[middle].tuple < tuple ? &low : &high) = middle;
    }
    while (low < a.count && a.cells[low].tuple < tuple)
        low++;
    return low;
}

Rel rel_restrict(Slab *slab, Rel a, guint column, Rel set, gboolean inside)
{
    Cell *out = slab->next;

    if (!has_room(slab, 2 * a.count))
        return (Rel){0};
    for (gsize i = 0; i < a.count; i++) {
        guint64 atom = a.cells[i].tuple >> column * ATOM_BITS & ATOM_MASK;
        gsize at = seek(set, 0, atom);
        Lanes lanes = lanes_from(set, &at, atom);

        out = put(out, a.cells[i].tuple, a.cells[i].lanes & (inside ? lanes : ~lanes));
    }
    return take(slab, out);
}

Rel rel_override(Slab *slab, Rel a, Rel b, guint arity)
{
    Cell *out = slab->next;

    if (!has_room(slab, b.count))
        return (Rel){0};
    for (gsize i = 0; i < b.count; i++) {
        guint64 atom = b.cells[i].tuple >> (arity - 1) * ATOM_BITS;

        if (out > slab->next && out[-1].tuple == atom)
            out[-1].lanes |= b.cells[i].lanes;
        else
            *out++ = (Cell){b.cells[i].lanes, atom};
    }

    Rel domain = take(slab, out);

    return rel_union(slab, rel_restrict(slab, a, arity - 1, domain, FALSE), b);
}

/* Adds to the cells that end at *end, at `at` or later. Returns where. */
static inline Cell *insert(Cell *at, Cell **end, guint64 tuple, Lanes lanes)
{
    while (at < *end && at->tuple < tuple)
        at++;
    if (at < *end && at->tuple == tuple) {
        at->lanes |= lanes;
        return at;
    }
    for (Cell *moved = (*end)++; moved > at; moved--)
        *moved = moved[-1];
    *at = (Cell){lanes, tuple};
    return at;
}

Rel rel_join(Slab *slab, Rel a, Rel b, guint arity_of_b)
{
    const guint shift = (arity_of_b - 1) * ATOM_BITS;
    const guint64 rest = ((guint64)1 << shift) - 1;
    Cell *out = slab->next, *row = out;
    guint64 prefix = G_MAXUINT64, work = OVERHEAD;
    gsize j = 0;

    for (gsize i = 0; i < a.count; i++) {
        guint64 atom = a.cells[i].tuple & ATOM_MASK;

        if (a.cells[i].tuple >> ATOM_BITS != prefix) {
            prefix = a.cells[i].tuple >> ATOM_BITS;
            row = out;
            j = 0;
            slab->full |= b.count > (gsize)(slab->end - out);
            if (slab->full)
                break;
        }
        j = seek(b, j, atom << shift);
        work += 3;
        for (Cell *at = row; j < b.count && b.cells[j].tuple >> shift == atom; j++, work += 2) {
            Lanes lanes = a.cells[i].lanes & b.cells[j].lanes;

            if (lanes != 0)
                at = insert(at, &out, prefix << shift | (b.cells[j].tuple & rest), lanes);
        }
    }
    slab->work += work;
    return take(slab, out);
}

Rel rel_product(Slab *slab, Rel a, Rel b, guint arity_of_b)
{
    Cell *out = slab->next;

    if (has_room(slab, a.count * b.count))
        for (gsize i = 0; i < a.count; i++)
            for (gsize j = 0; j < b.count; j++)
                out = put(out, a.cells[i].tuple << arity_of_b * ATOM_BITS | b.cells[j].tuple,
                          a.cells[i].lanes & b.cells[j].lanes);
    return take(slab, out);
}

static int by_tuple(const void *a, const void *b)
{
    guint64 first = ((const Cell *)a)->tuple, second = ((const Cell *)b)->tuple;

    return (first > second) - (first < second);
}

Rel rel_transpose(Slab *slab, Rel a)
{
    enum { FEW = 40 };
    Cell *out = slab->next;

    if (!has_room(slab, 4 * a.count))
        return (Rel){0};
    for (gsize i = 0; i < a.count; i++) {
        Cell cell = {a.cells[i].lanes,
                     (a.cells[i].tuple & ATOM_MASK) << ATOM_BITS | a.cells[i].tuple >> ATOM_BITS};
        Cell *at = out++;

        for (; a.count <= FEW && at > slab->next && at[-1].tuple > cell.tuple; at--)
            *at = at[-1];
        *at = cell;
    }
    if (a.count > FEW)
        qsort(slab->next, a.count, sizeof(Cell), by_tuple);
    return take(slab, out);
}

Rel rel_reach(Slab *slab, Rel a, Rel b)
{
    Rel reached = rel_join(slab, a, b, 2);

    for (Rel frontier = reached; frontier.count > 0;) {
        frontier = rel_minus(slab, rel_join(slab, frontier, b, 2), reached);
        if (frontier.count > 0)
            reached = rel_union(slab, reached, frontier);
    }
    return reached;
}

Rel rel_closure(Slab *slab, Rel a)
{
    return rel_union(slab, a, rel_reach(slab, a, a));
}

Lanes tally_is(Tally tally, Op multiplicity)
{
    return multiplicity == OP_NO     ? ~tally.some
           : multiplicity == OP_SOME ? tally.some
           : multiplicity == OP_LONE ? ~tally.many
                                     : tally.some & ~tally.many;
}

Tally rel_tally(Rel a)
{
    Tally tally = {0};

    for (gsize i = 0; i < a.count; i++)
        tally_add(&tally, a.cells[i].lanes);
    return tally;
}

Overlap rel_overlap(Rel a, Rel b)
{
    Overlap overlap = {0};
    gsize j = 0;

    for (gsize i = 0; i < a.count; i++) {
        for (; j < b.count && b.cells[j].tuple < a.cells[i].tuple; j++)
            overlap.only_right |= b.cells[j].lanes;

        Lanes left = a.cells[i].lanes;
        Lanes right = j < b.count && b.cells[j].tuple == a.cells[i].tuple ? b.cells[j++].lanes : 0;

        overlap.only_left |= left & ~right;
        overlap.only_right |= right & ~left;
        tally_add(&overlap.shared, left & right);
    }
    for (; j < b.count; j++)
        overlap.only_right |= b.cells[j].lanes;
    return overlap;
}
