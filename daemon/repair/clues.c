#include "repair/clues.h"

#include <string.h>

enum { CLUE_LINES = 12, LONGEST_CLUE = 400 };

static void add_clue(GPtrArray *clues, char *clue)
{
    if (*clue != '\0' && strlen(clue) <= LONGEST_CLUE &&
        !g_ptr_array_find_with_equal_func(clues, clue, g_str_equal, NULL))
        g_ptr_array_add(clues, clue);
    else
        g_free(clue);
}

/* The nodes of a failing test that led up to its failure, from `*first` to the result, exclusive.
 */
static const Node *failing_code(const Source *source, const Test *test, const Node **first)
{
    guint line = 0;

    for (guint i = 0; line == 0 && i < test->frames->len; i++)
        if (g_str_equal(g_array_index(test->frames, Place, i).file, source->path))
            line = MIN(g_array_index(test->frames, Place, i).line, source->line_starts->len);

    guint start = line > 0 ? g_array_index(source->line_starts, guint32, line - 1) : 0;
    guint at = start + source_indent(source, source_line_end(source, start)).size;
    const Node *statement =
        line > 0 ? node_statement(node_spanning(source->root, at, at + 1)) : NULL;
    const Node *function = statement != NULL ? node_ancestor(statement, IS(FUNCTION)) : NULL;

    *first = function;
    if (function == NULL)
        return NULL;
    while (source_line(source, (*first)->start) + CLUE_LINES < line && *first < statement)
        ++*first;
    return statement + statement->size;
}

GPtrArray *clues_strings(const Codebase *codebase, const Test *test)
{
    GPtrArray *clues = g_ptr_array_new_with_free_func(g_free);
    const Unit *unit = codebase_find(codebase, test->file->path);
    const Node *first = NULL;

    for (const Node *node = unit ? failing_code(unit->source, test, &first) : NULL;
         node != NULL && node-- > first;) {
        g_autofree char *written = node_is(node, IS(STRING) | IS(TEMPLATE))
                                       ? text_copy(source_quoted(unit->source, node).inside)
                                       : NULL;

        if (written != NULL && !g_str_has_suffix(written, "\\"))
            add_clue(clues, g_strcompress(written));
    }
    add_clue(clues, g_strdup(test->expected));
    add_clue(clues, g_strdup(test->actual));
    return clues;
}

static void mention(GHashTable *mentions, Text text)
{
    g_hash_table_add(mentions, HASH_KEY(hash_data(text.data, text.size)));
}

GHashTable *clues_mentions(const Codebase *codebase, const Test *test)
{
    GHashTable *mentions = g_hash_table_new(NULL, NULL);
    const Unit *unit = codebase_find(codebase, test->file->path);
    const Node *first = NULL;
    Text title = text_of(test->name);

    for (const Node *node = unit ? failing_code(unit->source, test, &first) : NULL;
         node != NULL && node-- > first;) {
        if (node_is(node, IS(STRING)))
            mention(mentions, source_quoted(unit->source, node).inside);
        else if (node_is(node, IS(FIELD)) && node_is(node_parent(node), IS(PAIR)))
            mention(mentions, source_text(unit->source, node));
    }
    for (Text word; text_next_token(&title, &word);)
        if (word.size > 5)
            mention(mentions, word);
    return mentions;
}
