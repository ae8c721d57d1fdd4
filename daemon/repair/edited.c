#include "repair/edited.h"

#include <string.h>

#include "model/diff.h"

/* Equal for whole lines that differ only in spacing that means nothing. */
static Hash hash_code(const Source *source, Text lines)
{
    Hash hash = text_hash_tokens(lines);
    gsize margin = 0;
    gboolean in_margin = TRUE;

    for (gsize i = 0; source->language->vocabulary->indents && i < lines.size; i++) {
        if (in_margin && !g_ascii_isspace(lines.data[i]))
            hash = hash_add(hash, margin);
        in_margin = lines.data[i] == '\n' || (in_margin && g_ascii_isspace(lines.data[i]));
        margin = lines.data[i] == '\n' ? 0 : margin + 1;
    }
    return hash;
}

GArray *edited_lines(const Source *source, GBytes *green)
{
    g_autoptr(Lines) old = lines_new(green);
    g_autoptr(Lines) new = lines_new(source->bytes);
    g_autoptr(GArray) hunks = diff_lines(old, new);
    GArray *alterations = g_array_new(FALSE, FALSE, sizeof(Alteration));
    const char *text = g_bytes_get_size(green) > 0 ? g_bytes_get_data(green, NULL) : "";

    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        gsize from = old->starts[hunk->old_start];
        Alteration lines = {new->starts[hunk->new_start],
                            new->starts[hunk->new_end],
                            {text + from, old->starts[hunk->old_end] - from}};

        if (hash_code(source, lines.was) !=
            hash_code(source, source_slice(source, lines.start, lines.end)))
            g_array_append_val(alterations, lines);
    }
    return alterations;
}

typedef struct {
    Text text;
    GArray *hashes;
    GArray *cuts; /* where each token ends, after a first 0 */
} Tokens;

static Tokens tokens_of(Text text)
{
    Tokens tokens = {text, g_array_new(FALSE, FALSE, sizeof(Hash)),
                     g_array_new(FALSE, TRUE, sizeof(guint))};
    Text rest = text;

    g_array_set_size(tokens.cuts, 1);
    for (Text token; text_next_token(&rest, &token);) {
        Hash hash = hash_data(token.data, token.size);
        guint cut = rest.data - text.data;

        g_array_append_val(tokens.hashes, hash);
        g_array_append_val(tokens.cuts, cut);
    }
    return tokens;
}

static void tokens_clear(Tokens *tokens)
{
    g_array_unref(tokens->hashes);
    g_array_unref(tokens->cuts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tokens, tokens_clear)

/* Tokens [from, to), with the spacing before them. */
static Text run_of(const Tokens *tokens, guint from, guint to)
{
    guint start = g_array_index(tokens->cuts, guint, from);

    return (Text){tokens->text.data + start, g_array_index(tokens->cuts, guint, to) - start};
}

static Text spacing_after(const Tokens *tokens, Text run)
{
    const char *end = tokens->text.data + tokens->text.size;
    Text spacing = {run.data + run.size, 0};

    while (spacing.data + spacing.size < end && g_ascii_isspace(spacing.data[spacing.size]))
        spacing.size++;
    return spacing;
}

static gboolean breaks_line(Text spacing)
{
    return memchr(spacing.data, '\n', spacing.size) != NULL;
}

/* Spacing that both end or start with is no part of the change. */
static void trim_shared_spacing(Text *a, Text *b)
{
    while (a->size > 0 && b->size > 0 && g_ascii_isspace(a->data[a->size - 1]) &&
           a->data[a->size - 1] == b->data[b->size - 1]) {
        a->size--;
        b->size--;
    }
    while (a->size > 0 && b->size > 0 && g_ascii_isspace(*a->data) && *a->data == *b->data) {
        *a = (Text){a->data + 1, a->size - 1};
        *b = (Text){b->data + 1, b->size - 1};
    }
}

GArray *edited_tokens(const Source *source, const Alteration *lines)
{
    g_auto(Tokens) old = tokens_of(lines->was);
    g_auto(Tokens) new = tokens_of(source_slice(source, lines->start, lines->end));
    g_autoptr(GArray) hunks = diff_sequences((const Hash *)old.hashes->data, old.hashes->len,
                                             (const Hash *)new.hashes->data, new.hashes->len);
    GArray *alterations = g_array_new(FALSE, FALSE, sizeof(Alteration));

    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        Text was = run_of(&old, hunk->old_start, hunk->old_end);
        Text is = run_of(&new, hunk->new_start, hunk->new_end);
        Text after_was = spacing_after(&old, was);
        Text after_is = spacing_after(&new, is);

        /* The old spacing keeps the next token apart, but the next line's margin is its own. */
        if (!breaks_line(after_was) || !breaks_line(after_is)) {
            was.size += after_was.size;
            is.size += after_is.size;
        }
        trim_shared_spacing(&was, &is);

        guint start = is.data - source->text.data;

        g_array_append_val(alterations, ((Alteration){start, start + is.size, was}));
    }
    return alterations;
}
