#include "model/hits.h"

#include <stdlib.h>

ProbeSet *probe_set_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(guint32));
}

void probe_set_add(ProbeSet *set, guint32 first, guint32 count)
{
    g_array_set_size(set, MAX(set->len, (first + count) / 32 + 1));
    for (guint32 probe = first; probe < first + count; probe++)
        g_array_index(set, guint32, probe / 32) |= 1U << (probe % 32);
}

void probe_set_remove(ProbeSet *set, guint32 first, guint32 count)
{
    for (guint32 probe = first; probe < first + count && probe / 32 < set->len; probe++)
        g_array_index(set, guint32, probe / 32) &= ~(1U << (probe % 32));
}

static guint32 word_of(const ProbeSet *set, guint32 index)
{
    return index < set->len ? g_array_index(set, guint32, index) : 0;
}

HitCursor hits_walk(Hits *hits)
{
    gsize size = 0;
    const HitWord *words = hits != NULL ? g_bytes_get_data(hits, &size) : NULL;

    return (HitCursor){words, words != NULL ? words + size / sizeof *words : NULL, 0};
}

static Hits *take_words(GArray *words)
{
    gsize size = words->len * sizeof(HitWord);

    return g_bytes_new_take(g_array_free(words, FALSE), size);
}

Hits *hits_decode(const char *base64)
{
    gsize size = 0;
    guchar *words = g_base64_decode(base64 != NULL ? base64 : "", &size);

    return g_bytes_new_take(words, size);
}

static int compare_index(const void *index, const void *word)
{
    guint32 wanted = *(const guint32 *)index;
    guint32 found = ((const HitWord *)word)->index;

    return (wanted > found) - (wanted < found);
}

static guint32 bits_at(HitCursor all, guint32 index)
{
    const HitWord *word = all.word == all.end ? NULL
                                              : bsearch(&index, all.word, all.end - all.word,
                                                        sizeof *word, compare_index);

    return word != NULL ? word->bits : 0;
}

gboolean hits_has(Hits *hits, guint32 probe)
{
    return (bits_at(hits_walk(hits), probe / 32) >> (probe % 32)) & 1;
}

guint hits_count(Hits *hits)
{
    guint count = 0;

    for (HitCursor at = hits_walk(hits); at.word != at.end; at.word++)
        count += __builtin_popcount(at.word->bits);
    return count;
}

gboolean hits_within(Hits *hits, const ProbeSet *set)
{
    for (HitCursor at = hits_walk(hits); at.word != at.end; at.word++)
        if ((at.word->bits & ~word_of(set, at.word->index)) != 0)
            return FALSE;
    return TRUE;
}

gboolean hits_meet(Hits *a, Hits *b)
{
    HitCursor first = hits_walk(a);
    HitCursor second = hits_walk(b);
    gboolean is_shorter = first.end - first.word < second.end - second.word;
    HitCursor other = is_shorter ? second : first;

    for (HitCursor at = is_shorter ? first : second; at.word != at.end; at.word++)
        if ((at.word->bits & bits_at(other, at.word->index)) != 0)
            return TRUE;
    return FALSE;
}

Hits *hits_among(Hits *hits, const ProbeSet *set)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(HitWord));

    for (HitCursor at = hits_walk(hits); at.word != at.end; at.word++) {
        HitWord word = {at.word->index, at.word->bits & word_of(set, at.word->index)};

        if (word.bits != 0)
            g_array_append_val(words, word);
    }
    return take_words(words);
}

Hits *hits_without(Hits *hits, Hits *others)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(HitWord));
    HitCursor other = hits_walk(others);

    for (HitCursor at = hits_walk(hits); at.word != at.end; at.word++) {
        HitWord word = {at.word->index, at.word->bits & ~bits_at(other, at.word->index)};

        if (word.bits != 0)
            g_array_append_val(words, word);
    }
    return take_words(words);
}

void hits_add(Hits **hits, Hits *more)
{
    HitCursor a = hits_walk(*hits);
    HitCursor b = hits_walk(more);

    if (b.word == b.end || *hits == more)
        return;
    if (a.word == a.end) {
        g_bytes_unref(*hits);
        *hits = g_bytes_ref(more);
        return;
    }

    GArray *words = g_array_new(FALSE, FALSE, sizeof(HitWord));

    while (a.word != a.end || b.word != b.end) {
        HitWord word = {MIN(a.word != a.end ? a.word->index : G_MAXUINT32,
                            b.word != b.end ? b.word->index : G_MAXUINT32),
                        0};

        if (a.word != a.end && a.word->index == word.index)
            word.bits |= a.word++->bits;
        if (b.word != b.end && b.word->index == word.index)
            word.bits |= b.word++->bits;
        g_array_append_val(words, word);
    }
    g_bytes_unref(*hits);
    *hits = take_words(words);
}
