/* Sets of probes: which blocks of code a run reached. Immutable, and sparse. NULL is the empty set.
 *
 * A probe keeps its id for as long as its function's text stays the same, so a test's coverage
 * stays good across saves until one of its probes is gone. */
#pragma once

#include <glib.h>

/* Words, in ascending order of index. */
typedef GBytes Hits;

typedef struct {
    guint32 index, bits; /* for probes 32 * index and up */
} HitWord;

/* A dense set, for marking probes one by one: a GArray of guint32. */
typedef GArray ProbeSet;

ProbeSet *probe_set_new(void);
void probe_set_add(ProbeSet *set, guint32 first, guint32 count);
void probe_set_remove(ProbeSet *set, guint32 first, guint32 count);

Hits *hits_decode(const char *base64);
gboolean hits_has(Hits *hits, guint32 probe);
guint hits_count(Hits *hits);
gboolean hits_within(Hits *hits, const ProbeSet *set);
gboolean hits_meet(Hits *a, Hits *b);

Hits *hits_among(Hits *hits, const ProbeSet *set);
Hits *hits_without(Hits *hits, Hits *others);

/* Replaces *hits with its union with `more`. */
void hits_add(Hits **hits, Hits *more);

/* `for (HitCursor at = hits_walk(hits); hits_next(&at, &probe);)` */
typedef struct {
    const HitWord *word, *end;
    guint32 seen;
} HitCursor;

HitCursor hits_walk(Hits *hits);

static inline gboolean hits_next(HitCursor *cursor, guint32 *probe)
{
    for (; cursor->word != cursor->end; cursor->word++, cursor->seen = 0) {
        guint32 left = cursor->word->bits & ~cursor->seen;

        if (left != 0) {
            cursor->seen |= left & -left;
            *probe = cursor->word->index * 32 + __builtin_ctz(left);
            return TRUE;
        }
    }
    return FALSE;
}
