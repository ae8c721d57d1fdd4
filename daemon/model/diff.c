/* Myers's greedy algorithm ("An O(ND) Difference Algorithm and Its Variations"), in legs. A leg
 * keeps its whole trace, so it stops after MAX_EDITS, and the next starts where it got furthest. */
#include "model/diff.h"

#include <string.h>

enum {
    MAX_EDITS = 1024,    /* in one leg, whose trace then takes 4 MB */
    MAX_STEPS = 1 << 24, /* in all legs; what is left after them becomes one hunk */
    UNREACHED = -1,
};

typedef struct {
    const Hash *old, *new;
    Hunk left; /* what no leg has covered yet */
    gint64 steps;

    /* After `edits` edits, `deleted` of them deletions, how many old items a path can have passed.
     * One row for each number of edits; coordinates count from the start of `left`. */
    GArray *trace;
    GArray *hunks;
} Differ;

typedef struct {
    int edits, deleted;
} Cell;

static gint64 reach(const Differ *differ, Cell cell)
{
    if (cell.deleted < 0 || cell.deleted > cell.edits)
        return UNREACHED;
    return g_array_index(differ->trace, gint64, cell.edits * (cell.edits + 1) / 2 + cell.deleted);
}

/* How many new items a path to this cell has passed, once it has passed `x` old ones. */
static gint64 new_passed(Cell cell, gint64 x)
{
    return x - cell.deleted + (cell.edits - cell.deleted);
}

static gboolean is_inside(const Differ *differ, Cell cell, gint64 x)
{
    return x <= differ->left.old_end - differ->left.old_start &&
           new_passed(cell, x) <= differ->left.new_end - differ->left.new_start;
}

/* Where the best path to `cell` stands just after its last edit, and which edit that is. */
static gint64 enter(const Differ *differ, Cell cell, gboolean *deletes)
{
    gint64 inserting = reach(differ, (Cell){cell.edits - 1, cell.deleted});
    gint64 deleting = reach(differ, (Cell){cell.edits - 1, cell.deleted - 1});

    if (!is_inside(differ, cell, inserting))
        inserting = UNREACHED;
    if (deleting != UNREACHED && !is_inside(differ, cell, ++deleting))
        deleting = UNREACHED;
    *deletes = deleting > inserting;
    return MAX(deleting, inserting);
}

static gint64 pass_equal_items(Differ *differ, Cell cell, gint64 x)
{
    const Hash *old = differ->old + differ->left.old_start;
    const Hash *new = differ->new + differ->left.new_start;

    for (; is_inside(differ, cell, x + 1) && old[x] == new[new_passed(cell, x)]; x++)
        differ->steps++;
    return x;
}

/* Fills the trace, and returns the cell that got furthest. */
static Cell explore(Differ *differ)
{
    const Hunk *left = &differ->left;
    const gint64 goal = (gint64)left->old_end - left->old_start + left->new_end - left->new_start;
    gint64 furthest = 0;
    Cell best = {0, 0};

    g_array_set_size(differ->trace, 0);
    for (Cell cell = {0, 0}; cell.edits <= MAX_EDITS; cell.edits++) {
        for (cell.deleted = 0; cell.deleted <= cell.edits; cell.deleted++) {
            gboolean deletes;
            gint64 x = cell.edits == 0 ? 0 : enter(differ, cell, &deletes);

            if (x != UNREACHED)
                x = pass_equal_items(differ, cell, x);
            g_array_append_val(differ->trace, x);
            if (x != UNREACHED && x + new_passed(cell, x) > furthest) {
                furthest = x + new_passed(cell, x);
                best = cell;
            }
            if (furthest == goal || ++differ->steps >= MAX_STEPS)
                return best;
        }
    }
    return best;
}

static void add_hunk(GArray *hunks, Hunk hunk)
{
    Hunk *last = hunks->len > 0 ? &g_array_index(hunks, Hunk, hunks->len - 1) : NULL;

    if (last && last->old_end == hunk.old_start) {
        last->old_end = hunk.old_end;
        last->new_end = hunk.new_end;
    } else if (hunk.old_start < hunk.old_end || hunk.new_start < hunk.new_end) {
        g_array_append_val(hunks, hunk);
    }
}

static void run_leg(Differ *differ)
{
    const Cell end = explore(differ);
    g_autofree Hunk *edits = g_new(Hunk, end.edits);

    for (Cell cell = end; cell.edits > 0; cell.edits--) {
        gboolean deletes;
        const gint64 x = enter(differ, cell, &deletes);
        const guint old = differ->left.old_start + (guint)x;
        const guint new = differ->left.new_start + (guint)new_passed(cell, x);

        edits[cell.edits - 1] =
            deletes ? (Hunk){old - 1, old, new, new} : (Hunk){old, old, new - 1, new};
        cell.deleted -= deletes;
    }
    for (int i = 0; i < end.edits; i++)
        add_hunk(differ->hunks, edits[i]);
    differ->left.old_start += (guint)reach(differ, end);
    differ->left.new_start += (guint)new_passed(end, reach(differ, end));
}

static gboolean has_both_sides(const Hunk *hunk)
{
    return hunk->old_start < hunk->old_end && hunk->new_start < hunk->new_end;
}

GArray *diff_sequences(const Hash *old, guint old_count, const Hash *new, guint new_count)
{
    g_autoptr(GArray) trace = g_array_new(FALSE, FALSE, sizeof(gint64));
    Differ differ = {
        .old = old,
        .new = new,
        .left = {0, old_count, 0, new_count},
        .trace = trace,
        .hunks = g_array_new(FALSE, FALSE, sizeof(Hunk)),
    };
    Hunk *left = &differ.left;

    while (has_both_sides(left) && old[left->old_end - 1] == new[left->new_end - 1]) {
        left->old_end--;
        left->new_end--;
    }
    while (has_both_sides(left) && differ.steps < MAX_STEPS)
        run_leg(&differ);
    add_hunk(differ.hunks, *left);
    return differ.hunks;
}

Lines *lines_new(GBytes *text)
{
    gsize size, start = 0;
    const char *data = g_bytes_get_data(text, &size);
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(gsize));
    Lines *lines = g_new(Lines, 1);

    g_array_append_val(starts, start);
    while (start < size) {
        const char *newline = memchr(data + start, '\n', size - start);

        start = newline ? (gsize)(newline - data) + 1 : size;
        g_array_append_val(starts, start);
    }
    lines->text = g_bytes_ref(text);
    lines->count = starts->len - 1;
    lines->starts = (gsize *)g_array_free(starts, FALSE);
    lines->hashes = g_new(Hash, lines->count);
    for (guint i = 0; i < lines->count; i++)
        lines->hashes[i] =
            hash_data(data + lines->starts[i], lines->starts[i + 1] - lines->starts[i]);
    return lines;
}

void lines_free(Lines *lines)
{
    g_bytes_unref(lines->text);
    g_free(lines->starts);
    g_free(lines->hashes);
    g_free(lines);
}

void lines_append(const Lines *lines, guint start, guint end, GString *out)
{
    const char *data = g_bytes_get_data(lines->text, NULL);

    if (start < end)
        g_string_append_len(out, data + lines->starts[start],
                            (gssize)(lines->starts[end] - lines->starts[start]));
}

GArray *diff_lines(const Lines *old, const Lines *new)
{
    return diff_sequences(old->hashes, old->count, new->hashes, new->count);
}
