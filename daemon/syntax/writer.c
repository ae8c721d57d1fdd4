#include "syntax/writer.h"

#include <string.h>

void penned_clear(Penned *penned)
{
    g_clear_pointer(&penned->text, g_bytes_unref);
    g_clear_pointer(&penned->code, g_free);
    g_clear_pointer(&penned->name, g_free);
}

const char *sketch_text(const json_t *part, const char *member)
{
    const char *text = json_string_value(json_object_get(part, member));

    return text != NULL ? text : "";
}

static void insertion_clear(gpointer data)
{
    g_free(((Insertion *)data)->text);
}

GArray *insertions_new(void)
{
    GArray *insertions = g_array_new(FALSE, FALSE, sizeof(Insertion));

    g_array_set_clear_func(insertions, insertion_clear);
    return insertions;
}

void insertions_add(GArray *insertions, guint offset, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    Insertion insertion = {offset, g_strdup_vprintf(format, arguments)};

    va_end(arguments);
    g_array_append_val(insertions, insertion);
}

static int by_offset(const void *a, const void *b)
{
    guint first = ((const Insertion *)a)->offset;
    guint second = ((const Insertion *)b)->offset;

    return (first > second) - (first < second);
}

GBytes *insertions_apply(const Source *source, GArray *insertions)
{
    GString *out = g_string_new(NULL);
    guint copied = 0;

    g_array_sort(insertions, by_offset);
    for (guint i = 0; i < insertions->len; i++) {
        const Insertion *insertion = &g_array_index(insertions, Insertion, i);
        g_autoptr(GString) text = g_string_new(insertion->text);

        g_string_replace(text, "\n", source_line_break(source), 0);
        g_string_append_len(out, source->text.data + copied, insertion->offset - copied);
        g_string_append(out, text->str);
        copied = insertion->offset;
    }
    g_string_append_len(out, source->text.data + copied, (gssize)source->text.size - copied);
    return g_string_free_to_bytes(out);
}

void insertions_append_to(GArray *insertions, const Source *source, const Node *list,
                          const char *lines)
{
    const char *text = source->text.data;
    guint close = list == source->root ? list->end : list->end - 1;
    guint last = close;

    while (last > 0 && g_ascii_isspace(text[last - 1]))
        last--;

    gboolean is_first = last == 0 || (list != source->root && text[last - 1] == '{');
    gboolean has_break = source_line(source, last) < source_line(source, close);
    g_autofree char *trimmed = g_strchomp(g_strdup(lines));

    insertions_add(insertions, has_break ? source_line_end(source, last) : last, "%s%s%s",
                   last == 0  ? ""
                   : is_first ? "\n"
                              : "\n\n",
                   trimmed, has_break ? "" : "\n");
}

char *writer_indent(const char *lines, Text indent)
{
    GString *out = g_string_new(NULL);

    for (const char *at = lines; *at != '\0'; at++) {
        if ((at == lines || at[-1] == '\n') && *at != '\n')
            g_string_append_len(out, indent.data, (gssize)indent.size);
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

void writer_wrap(GString *out, gsize start, const char *indent, const char *unit)
{
    enum { WIDEST = 90 };
    g_autoptr(GArray) breaks = g_array_new(FALSE, FALSE, sizeof(gssize));
    g_autofree char *inner = g_strconcat("\n", indent, unit, NULL);
    g_autofree char *outer = g_strconcat("\n", indent, NULL);
    Text rest = text_of(out->str + start);
    int depth = 0;

    for (Text token; text_next_token(&rest, &token);) {
        gssize after = rest.data - out->str;

        if (depth == 0 && text_is(token, "("))
            g_array_set_size(breaks, 0);
        depth += text_among(token, "( [ {") - text_among(token, ") ] }");
        if (depth == 1 && text_among(token, "( ,"))
            g_array_append_val(breaks, after);
    }
    if (out->len - start <= WIDEST || breaks->len == 0 || !g_str_has_suffix(out->str, ")") ||
        g_str_has_suffix(out->str, "()"))
        return;
    g_string_insert(out, (gssize)out->len - 1, outer);
    for (guint i = breaks->len; i-- > 0;) {
        gssize at = g_array_index(breaks, gssize, i);

        g_string_insert(g_string_erase(out, at, out->str[at] == ' '), at, inner);
    }
}

char *writer_indent_unit(const Source *source, const char *otherwise)
{
    for (const Node *node = source != NULL ? source->root : NULL;
         node != NULL && node_holds(source->root, node); node++) {
        const Node *owner = node->slot == SLOT_STATEMENT ? node_statement(node_parent(node)) : NULL;

        if (owner == NULL)
            continue;

        Text outer = source_indent(source, owner->start);
        Text inner = source_indent(source, node->start);

        if (inner.size > outer.size)
            return g_strndup(inner.data + outer.size, inner.size - outer.size);
    }
    return g_strdup(otherwise);
}

char *writer_rename(const char *code, GHashTable *renamed)
{
    GString *out = g_string_new(NULL);
    const char *copied = code;
    Text rest = text_of(code);

    for (Text token; text_next_token(&rest, &token);) {
        g_autofree char *word = text_copy(token);
        const char *other = g_hash_table_lookup(renamed, word);

        if (other == NULL || (token.data > code && token.data[-1] == '.') || *rest.data == ':')
            continue;
        g_string_append_len(out, copied, token.data - copied);
        g_string_append(out, other);
        copied = rest.data;
    }
    return g_string_free(g_string_append(out, copied), FALSE);
}
