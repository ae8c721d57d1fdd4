#include "repair/edited.h"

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
    GArray *hashes;
    GArray *cuts; /* where each token ends, after a first 0: a token owns the spacing before it */
} Tokens;

static Tokens tokens_of(Text text)
{
    Tokens tokens = {g_array_new(FALSE, FALSE, sizeof(Hash)),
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

GArray *edited_tokens(const Source *source, const Alteration *lines)
{
    g_auto(Tokens) old = tokens_of(lines->was);
    g_auto(Tokens) new = tokens_of(source_slice(source, lines->start, lines->end));
    g_autoptr(GArray) hunks = diff_sequences((const Hash *)old.hashes->data, old.hashes->len,
                                             (const Hash *)new.hashes->data, new.hashes->len);
    GArray *alterations = g_array_new(FALSE, FALSE, sizeof(Alteration));

    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        guint from = g_array_index(old.cuts, guint, hunk->old_start);
        Alteration tokens = {
            lines->start + g_array_index(new.cuts, guint, hunk->new_start),
            lines->start + g_array_index(new.cuts, guint, hunk->new_end),
            {lines->was.data + from, g_array_index(old.cuts, guint, hunk->old_end) - from},
        };

        /* Spacing that both sides start with is no part of the change. */
        while (tokens.start < tokens.end && tokens.was.size > 0 &&
               g_ascii_isspace(*tokens.was.data) &&
               *tokens.was.data == source->text.data[tokens.start]) {
            tokens.start++;
            tokens.was = (Text){tokens.was.data + 1, tokens.was.size - 1};
        }
        g_array_append_val(alterations, tokens);
    }
    return alterations;
}
