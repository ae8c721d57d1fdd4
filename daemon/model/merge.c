#include "model/merge.h"

#include "model/diff.h"

#include <string.h>

/* One of the two descendants of the base, and how many of its hunks have been merged. */
typedef struct {
    const Lines *lines;
    const GArray *hunks;
    guint merged;
} Side;

static const Hunk *next_hunk(const Side *side)
{
    return side->merged < side->hunks->len ? &g_array_index(side->hunks, Hunk, side->merged) : NULL;
}

static gboolean same_range(const Hunk *a, const Hunk *b)
{
    return a->old_start == b->old_start && a->old_end == b->old_end;
}

/* Two insertions at one place collide too: nothing says which goes first. */
static gboolean collide(const Hunk *a, const Hunk *b)
{
    return same_range(a, b) || (a->old_start < b->old_end && b->old_start < a->old_end);
}

static gboolean next_hunks_agree(const Side *ours, const Side *theirs)
{
    const Hunk *a = next_hunk(ours), *b = next_hunk(theirs);
    const guint count = a->new_end - a->new_start;

    return same_range(a, b) && count == b->new_end - b->new_start &&
           (count == 0 || memcmp(ours->lines->hashes + a->new_start,
                                 theirs->lines->hashes + b->new_start, count * sizeof(Hash)) == 0);
}

/* FALSE where the lines would run on from one that has no newline. */
static gboolean append(GString *out, const Lines *lines, guint start, guint end)
{
    if (start < end && out->len > 0 && out->str[out->len - 1] != '\n')
        return FALSE;
    lines_append(lines, start, end, out);
    return TRUE;
}

static gboolean merge(const Lines *base, Side *ours, Side *theirs, GString *out, guint *conflict)
{
    guint copied = 0;

    for (;;) {
        const Hunk *our = next_hunk(ours), *their = next_hunk(theirs);

        if (!our && !their)
            return append(out, base, copied, base->count);
        if (our)
            *conflict = our->new_start + 1;
        if (our && their && collide(our, their)) {
            if (!next_hunks_agree(ours, theirs))
                return FALSE;
            theirs->merged++;
            continue;
        }

        const gboolean we_lead = !their || (our && our->old_end <= their->old_start);
        Side *side = we_lead ? ours : theirs;
        const Hunk *hunk = we_lead ? our : their;

        if (!append(out, base, copied, hunk->old_start) ||
            !append(out, side->lines, hunk->new_start, hunk->new_end))
            return FALSE;
        copied = hunk->old_end;
        side->merged++;
    }
}

GBytes *merge_texts(GBytes *base, GBytes *ours, GBytes *theirs, guint *conflict)
{
    g_autoptr(Lines) base_lines = lines_new(base);
    g_autoptr(Lines) our_lines = lines_new(ours);
    g_autoptr(Lines) their_lines = lines_new(theirs);
    g_autoptr(GArray) our_hunks = diff_lines(base_lines, our_lines);
    g_autoptr(GArray) their_hunks = diff_lines(base_lines, their_lines);
    g_autoptr(GString) out = g_string_new(NULL);

    if (!merge(base_lines, &(Side){our_lines, our_hunks, 0}, &(Side){their_lines, their_hunks, 0},
               out, conflict))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
