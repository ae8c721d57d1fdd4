/* Says in a few words what a candidate does. */
#include <string.h>

#include "repair/candidate.h"

enum { SHORT = 32, LONGEST = 60 };

/* On one line, and cut between characters. */
static void append_code(GString *out, Text text)
{
    gsize from = g_string_append_c(out, '`')->len;

    text = text_trim(text);
    for (gsize i = 0; i < text.size; i++) {
        if (out->len - from >= LONGEST && (text.data[i] & 0xC0) != 0x80) {
            g_string_append(out, "…");
            break;
        }
        if (!g_ascii_isspace(text.data[i]))
            g_string_append_c(out, text.data[i]);
        else if (out->str[out->len - 1] != ' ')
            g_string_append_c(out, ' ');
    }
    g_string_append_c(out, '`');
}

static gboolean splits_word(Text text, gsize at)
{
    return at > 0 && at < text.size && g_ascii_isalnum(text.data[at - 1]) &&
           g_ascii_isalnum(text.data[at]);
}

/* Leaves out what both texts start and end with, up to a space. */
static void drop_common(Text *old, Text *new)
{
    gsize least = MIN(old->size, new->size);
    gsize head = 0;
    gsize tail = 0;

    while (head < least && old->data[head] == new->data[head])
        head++;
    while (head > 0 && head < least && !g_ascii_isspace(old->data[head - 1]))
        head--;
    while (head + tail < least &&
           old->data[old->size - 1 - tail] == new->data[new->size - 1 - tail])
        tail++;
    while (tail > 0 && head + tail < least && !g_ascii_isspace(old->data[old->size - tail]))
        tail--;
    if (splits_word(*old, head) || splits_word(*new, head))
        return;
    *old = (Text){old->data + head, old->size - head - tail};
    *new = (Text){new->data + head, new->size - head - tail};
}

static void describe_edit(const Edit *edit, GString *out)
{
    Text old = text_trim(source_slice(edit->unit->source, edit->start, edit->end));
    Text new = text_trim(text_of(edit->text));
    gboolean lengthy = old.size > SHORT || (old.size > 0 && new.size > LONGEST);
    const char *kept = lengthy ? memmem(new.data, new.size, old.data, old.size) : NULL;

    if (old.size > 0 && text_hash_tokens(old) == text_hash_tokens(new)) {
        g_string_append(out,
                        strlen(edit->text) > edit->end - edit->start ? "indent " : "unindent ");
        append_code(out, old);
        return;
    }
    if (kept != NULL) {
        Text before = {new.data, kept - new.data};
        Text after = {kept + old.size, new.size - before.size - old.size};
        g_autofree char *around = g_strdup_printf("%.*s…%.*s", TEXT_ARGS(before), TEXT_ARGS(after));

        g_string_append(out, before.size > 0 && after.size > 0 ? "wrap in " : "insert ");
        append_code(out, before.size == 0 ? after : after.size == 0 ? before : text_of(around));
        return;
    }
    if (old.size > SHORT && new.size > SHORT)
        drop_common(&old, &new);
    if (text_trim(old).size == 0) {
        g_string_append(out, "insert ");
        append_code(out, new);
    } else if (text_trim(new).size == 0) {
        g_string_append(out, "delete ");
        append_code(out, old);
    } else {
        g_string_append(out, "replace ");
        append_code(out, old);
        g_string_append(out, " with ");
        append_code(out, new);
    }
}

char *candidate_describe(const Candidate *candidate)
{
    enum { MOST_LISTED = 2 };
    GString *out = g_string_new(candidate->description);
    g_autoptr(GString) first = g_string_new(NULL);
    guint count = candidate->edits->len;
    guint alike = 0;

    if (candidate->description != NULL)
        return g_string_free(out, FALSE);
    describe_edit(EDIT_AT(candidate, 0), first);
    g_string_append(out, first->str);
    for (guint i = 1; i < count; i++) {
        g_autoptr(GString) next = g_string_new(NULL);

        describe_edit(EDIT_AT(candidate, i), next);
        alike += g_string_equal(first, next);
        if (i < MOST_LISTED)
            g_string_append_printf(out, ", and %s", next->str);
    }
    if (count > 1 && alike == count - 1)
        g_string_printf(out, "%s in %u places", first->str, count);
    else if (count > MOST_LISTED)
        g_string_append_printf(out, ", with %u more edit%s", count - MOST_LISTED,
                               count - MOST_LISTED == 1 ? "" : "s");
    return g_string_free(out, FALSE);
}

void candidate_trace(const Candidate *candidate, const char *fate)
{
    const Edit *edit = EDIT_AT(candidate, 0);
    g_autofree char *description = candidate_describe(candidate);

    g_debug("%s:%u: %s (%.2g at %.2g): %s", edit->unit->source->path,
            source_line(edit->unit->source, edit->start), fate, candidate->prior,
            candidate->suspicion->weight, description);
}
