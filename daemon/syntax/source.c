#include "syntax/source.h"

#include <string.h>

#include "syntax/branches.h"
#include "syntax/parse.h"
#include "syntax/regions.h"

/* Raise it when the same text would give another tree. */
#define TREE_FORMAT 7

static GArray *find_line_starts(Text text)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 at = 0; at <= text.size; at++)
        if (at == 0 || text_ends_line(text, at - 1))
            g_array_append_val(starts, at);
    return starts;
}

Source *source_new(const Language *language, const char *path, GBytes *bytes, GBytes *tree)
{
    Source *source = g_atomic_rc_box_new0(Source);

    source->language = language;
    source->dialect = language_dialect(language, path);
    source->path = g_strdup(path);
    source->bytes = g_bytes_ref(bytes);
    source->hash = hash_bytes(bytes);
    source->text.size = g_bytes_get_size(bytes);
    source->text.data = source->text.size > 0 ? g_bytes_get_data(bytes, NULL) : "";
    source->line_starts = find_line_starts(source->text);
    source->tree = tree != NULL ? g_bytes_ref(tree) : parse(source);
    source->root = g_bytes_get_data(source->tree, NULL);
    source->regions = regions_list(source);
    source->branches = branches_list(source);
    return source;
}

Source *source_ref(Source *source)
{
    return g_atomic_rc_box_acquire(source);
}

static void source_clear(gpointer data)
{
    Source *source = data;

    g_free(source->path);
    g_bytes_unref(source->bytes);
    g_bytes_unref(source->tree);
    g_array_unref(source->regions);
    g_array_unref(source->branches);
    g_array_unref(source->line_starts);
}

void source_unref(Source *source)
{
    g_atomic_rc_box_release_full(source, source_clear);
}

Hash source_tree_key(const Dialect *dialect, Hash content)
{
    return hash_add_string(hash_add(content, TREE_FORMAT), dialect->name);
}

GBytes *source_splice(const Source *source, guint start, guint end, Text text)
{
    GString *out = g_string_new_len(source->text.data, start);

    g_string_append_len(out, text.data, (gssize)text.size);
    g_string_append_len(out, source->text.data + end, (gssize)(source->text.size - end));
    return g_string_free_to_bytes(out);
}

guint source_line(const Source *source, guint offset)
{
    guint low = 0;
    guint high = source->line_starts->len;

    while (low < high) {
        guint middle = (low + high) / 2;

        if (g_array_index(source->line_starts, guint32, middle) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint source_line_start(const Source *source, guint offset)
{
    return g_array_index(source->line_starts, guint32, source_line(source, offset) - 1);
}

guint source_line_end(const Source *source, guint offset)
{
    while (offset < source->text.size && source->text.data[offset] != '\r' &&
           source->text.data[offset] != '\n')
        offset++;
    return offset;
}

Text source_indent(const Source *source, guint offset)
{
    guint start = source_line_start(source, offset);
    guint end = start;

    while (end < offset && (source->text.data[end] == ' ' || source->text.data[end] == '\t'))
        end++;
    return source_slice(source, start, end);
}

const char *source_line_break(const Source *source)
{
    guint end = source_line_end(source, 0);

    return end < source->text.size && source->text.data[end] == '\r' ? "\r\n" : "\n";
}

Quoted source_quoted(const Source *source, const Node *literal)
{
    Text text = source_text(source, literal);
    gsize prefix = 0;

    while (prefix + 1 < text.size && g_ascii_isalnum(text.data[prefix]))
        prefix++;

    const char *quote = text.data + prefix;
    const char *end = text.data + text.size;
    gsize width = end - quote >= 6 && quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    const char *inside = MIN(quote + width, end);
    const char *last = memrchr(inside, *quote, end - inside);
    const char *close = last != NULL ? MAX(last + 1 - width, inside) : inside;

    return (Quoted){
        {text.data, inside - text.data}, {inside, close - inside}, {close, end - close}};
}

Text source_last_name(const Source *source, const Node *node)
{
    if (node_is(node, IS(MEMBER)))
        node = node_child(node, SLOT_KEY);
    return source_text(source, node_is(node, IS(NAME) | IS(FIELD)) ? node : NULL);
}

Text source_function_name(const Source *source, const Node *function)
{
    static const Slot naming[] = {SLOT_NAME, SLOT_KEY, SLOT_LEFT};
    const Node *name = node_child(function, SLOT_NAME);

    for (gsize i = 0; name == NULL && i < G_N_ELEMENTS(naming); i++)
        if (function->slot == SLOT_VALUE || function->slot == SLOT_RIGHT)
            name = node_child(node_parent(function), naming[i]);
    return source_last_name(source, name);
}

Text source_callee_name(const Source *source, const Node *call)
{
    return source_last_name(source, node_child(call, SLOT_CALLEE));
}

gboolean source_has_modifier(const Source *source, const Node *node, const char *word, Text *found)
{
    Text rest = source_slice(source, node->start, node->size > 1 ? node[1].start : node->end);

    for (Text token; text_next_token(&rest, &token);) {
        if (text_is(token, word) && found != NULL)
            *found = token;
        if (text_is(token, word))
            return TRUE;
    }
    return FALSE;
}

guint source_count_mentions(const Source *source, Text name)
{
    guint count = 0;

    EACH_UNDER (node, source->root)
        count += node_is(node, IS(NAME) | IS(FIELD)) && text_equal(source_text(source, node), name);
    return count;
}

/* Whether one of a source's strings is a relative path to this file, with or without its ending. */
static gboolean refers_to(const Source *source, const char *path)
{
    g_autofree char *folder = g_strconcat("/", source->path, "/..", NULL);

    EACH_UNDER (node, source->root) {
        if (!node_is(node, IS(STRING)) || node->end - node->start <= 2 ||
            source->text.data[node->start + 1] != '.')
            continue;

        g_autofree char *name = text_copy(source_slice(source, node->start + 1, node->end - 1));
        g_autofree char *target = g_canonicalize_filename(name, folder);
        gsize size = strlen(target + 1);

        if (g_str_has_prefix(path, target + 1) && (path[size] == '\0' || path[size] == '.'))
            return TRUE;
    }
    return FALSE;
}

gboolean source_may_use(const Source *source, const char *path)
{
    const Language *language = source->language;

    return refers_to(source, path) ||
           (language->imports != NULL && language->imports(source, path));
}
