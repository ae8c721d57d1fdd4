#include "repair/pantry.h"

#include <stdlib.h>

#include "model/each.h"
#include "repair/clues.h"
#include "syntax/expression.h"

enum { LARGEST_STOCK = 40 /* nodes */, MOST_LITERALS = 400, MOST_PATTERNS = 200 };

struct Pantry {
    const Codebase *codebase;
    GHashTable *oracles;          /* hashes of their names */
    GHashTable *larders;          /* by Unit */
    GHashTable *clues, *mentions; /* by Test */
};

static void stock_free(gpointer data)
{
    g_ptr_array_unref(((Stock *)data)->all);
    g_free(data);
}

static void larder_free(gpointer data)
{
    Larder *larder = data;

    g_ptr_array_unref(larder->literals);
    g_ptr_array_unref(larder->clauses);
    g_ptr_array_unref(larder->statements);
    g_ptr_array_unref(larder->calls);
    g_ptr_array_unref(larder->members);
    g_ptr_array_unref(larder->objects);
    g_hash_table_unref(larder->by_text);
    g_hash_table_unref(larder->phrases);
    g_free(larder);
}

static GHashTable *find_oracles(const Codebase *codebase)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) units = codebase_units(codebase);

    EACH (const Unit, unit, units) {
        for (guint i = 1; i < unit->source->regions->len; i++) {
            const Node *function = g_array_index(unit->source->regions, Region, i).node;
            Text name = node_has(function, NODE_ORACLE)
                            ? source_function_name(unit->source, function)
                            : text_of("");

            if (name.size > 0)
                g_hash_table_add(names, HASH_KEY(hash_data(name.data, name.size)));
        }
    }
    return names;
}

guint pantry_count_oracles(const Pantry *pantry, Text text)
{
    guint count = 0;

    for (Text word; g_hash_table_size(pantry->oracles) > 0 && text_next_token(&text, &word);)
        count += g_hash_table_contains(pantry->oracles, HASH_KEY(hash_data(word.data, word.size)));
    return count;
}

Pantry *pantry_new(const Codebase *codebase)
{
    Pantry *pantry = g_new(Pantry, 1);

    pantry->codebase = codebase;
    pantry->oracles = find_oracles(codebase);
    pantry->larders = g_hash_table_new_full(NULL, NULL, NULL, larder_free);
    pantry->clues = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    pantry->mentions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    return pantry;
}

void pantry_free(Pantry *pantry)
{
    g_hash_table_unref(pantry->oracles);
    g_hash_table_unref(pantry->larders);
    g_hash_table_unref(pantry->clues);
    g_hash_table_unref(pantry->mentions);
    g_free(pantry);
}

Text literal_inside(const Source *source, const Node *literal)
{
    return source_quoted(source, literal).inside;
}

static gpointer stock_key(const Source *source, const Node *node)
{
    return HASH_KEY(
        hash_add_data(node->role, source->text.data + node->start, node->end - node->start));
}

const Stock *larder_stock(const Larder *larder, const Source *source, const Node *node)
{
    return node->size <= LARGEST_STOCK
               ? g_hash_table_lookup(larder->by_text, stock_key(source, node))
               : NULL;
}

/* A statement that could be copied: no declaration, and no loop that fuel would not reach. */
static gboolean is_portable_statement(const Node *node)
{
    if (!node_has(node, NODE_STATEMENT) || node_has(node, NODE_PINNED) || node->region == 0 ||
        !node_is(node, IS(EFFECT) | IS(IF) | IS_JUMP) ||
        (node_is(node, IS(IF)) && node_has(node, NODE_ATTACHED)))
        return FALSE;
    EACH_UNDER (inner, node)
        if (node_is(inner, IS(LOOP) | IS(FUNCTION) | IS(DECLARATION)))
            return FALSE;
    return TRUE;
}

static void shelve(GPtrArray *shelf, Stock *stock, GHashTable *shelved)
{
    if (g_hash_table_add(
            shelved, GSIZE_TO_POINTER(hash_add(GPOINTER_TO_SIZE(shelf), GPOINTER_TO_SIZE(stock)))))
        g_ptr_array_add(shelf, stock);
}

static void stock_node(Larder *larder, const Source *source, const Node *node, GHashTable *shelved)
{
    Stock *stock = (Stock *)larder_stock(larder, source, node);

    if (stock == NULL) {
        stock = g_new(Stock, 1);
        *stock = (Stock){node, g_ptr_array_new()};
        g_hash_table_insert(larder->by_text, stock_key(source, node), stock);
        if (node_is(node, IS(REGEX) | IS(BINARY) | IS(CALL)))
            g_hash_table_add(larder->phrases,
                             HASH_KEY(text_hash_tokens(source_text(source, node))));
    }
    g_ptr_array_add(stock->all, (gpointer)node);

    if (node_is(node, IS(NUMBER) | IS(STRING) | IS(REGEX)) && node_has(node, NODE_VALUE))
        shelve(larder->literals, stock, shelved);
    if (node_is(node, IS(BINARY) | IS(CALL) | IS(INDEX) | IS(MEMBER)) &&
        node_has(node, NODE_VALUE) && expression_is_tested(source, node))
        shelve(larder->clauses, stock, shelved);
    if (is_portable_statement(node))
        shelve(larder->statements, stock, shelved);
    if (node_is(node, IS(CALL)))
        shelve(larder->calls, stock, shelved);
    if (node_is(node, IS(MEMBER)))
        shelve(larder->members, stock, shelved);
    if (node_is(node, IS(OBJECT)))
        shelve(larder->objects, stock, shelved);
}

static void learn_layout(Larder *larder, const Source *source)
{
    guint votes[GUARD_BARE + 1] = {0};

    larder->indent = text_of(source->language->vocabulary->indents ? "    " : "  ");
    EACH_UNDER (node, source->root) {
        const Node *branch = node_is(node, IS(IF)) ? node_child(node, SLOT_THEN) : NULL;

        if (node->slot == SLOT_STATEMENT && node_parent(node)->slot == SLOT_BODY &&
            node->region == 1) {
            Text inner = source_indent(source, node->start);
            gsize outer = source_indent(source, node_parent(node_parent(node))->start).size;

            if (inner.size > outer)
                larder->indent = (Text){inner.data + outer, inner.size - outer};
        }
        if (branch == NULL || node_child(node, SLOT_ELSE) != NULL ||
            node_count(branch, SLOT_STATEMENT) > 1)
            continue;
        if (!node_is(branch, IS(BLOCK)))
            votes[GUARD_BARE]++;
        else
            votes[source_line(source, branch->start) == source_line(source, branch->end)
                      ? GUARD_INLINE
                      : GUARD_BLOCK]++;
    }
    larder->guard = votes[GUARD_INLINE] > votes[GUARD_BLOCK] ? GUARD_INLINE : GUARD_BLOCK;
    if (votes[GUARD_BARE] >= votes[larder->guard])
        larder->guard = GUARD_BARE;
    if (source->language->vocabulary->indents)
        larder->guard = GUARD_BLOCK;
}

static Larder *larder_new(const Source *source)
{
    Larder *larder = g_new(Larder, 1);
    g_autoptr(GHashTable) shelved = g_hash_table_new(NULL, NULL);
    char terminator = *source->language->vocabulary->terminator;
    int double_quotes = 0;
    int terminated = 0;

    *larder = (Larder){g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_hash_table_new_full(NULL, NULL, NULL, stock_free),
                       .phrases = g_hash_table_new(NULL, NULL)};
    EACH_UNDER (node, source->root) {
        if (node_is(node, IS(STRING)) && source_quoted(source, node).open.size == 1)
            double_quotes += source->text.data[node->start] == '"' ? 1 : -1;
        if (node_is(node, IS(EFFECT) | IS(RETURN) | IS(DECLARATION)) &&
            node_has(node, NODE_STATEMENT))
            terminated += source->text.data[node->end - 1] == terminator ? 1 : -1;
        if (!node_has(node, NODE_FROZEN) && node->size <= LARGEST_STOCK &&
            !node_is(node, IS(NAME) | IS(FIELD)))
            stock_node(larder, source, node, shelved);
    }
    larder->quote = double_quotes > 0 ? '"' : '\'';
    larder->terminates = terminated >= 0 || terminator == '\0';
    /* Each literal is tried in place of each other, and a large table has too many for that. */
    g_ptr_array_set_size(larder->literals, MIN(larder->literals->len, MOST_LITERALS));
    learn_layout(larder, source);
    return larder;
}

const Larder *pantry_larder(Pantry *pantry, const Unit *unit)
{
    Larder *larder = g_hash_table_lookup(pantry->larders, unit);

    if (larder == NULL) {
        larder = larder_new(unit->source);
        g_hash_table_insert(pantry->larders, (gpointer)unit, larder);
    }
    return larder;
}

double stock_nearness(const Stock *stock, const Source *source, const Node *node)
{
    int line = (int)source_line(source, node->start);
    double best = 0;

    EACH (const Node, use, stock->all) {
        double lines = abs((int)source_line(source, use->start) - line);
        double near = (use->region == node->region ? 1 : 0.35) / (1 + lines / 25);

        if (!node_holds(node, use) || node_statement(use) != node_statement(node))
            best = MAX(best, MAX(near, 0.04));
    }
    return MIN(1, best * (1 + 0.15 * MIN(stock->all->len - 1, 8)));
}

static void add_patterns(GPtrArray *patterns, const Source *source)
{
    EACH_UNDER (node, source->root)
        if (node_is(node, IS(REGEX)) && !node_has(node, NODE_FROZEN) &&
            patterns->len < MOST_PATTERNS)
            g_ptr_array_add(patterns, text_copy(literal_inside(source, node)));
}

GPtrArray *pantry_patterns(Pantry *pantry, const Unit *unit)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) units = codebase_units(pantry->codebase);

    add_patterns(patterns, unit->source);
    EACH (const Unit, other, units)
        if (other != unit && other->bases != NULL && patterns->len < MOST_PATTERNS)
            add_patterns(patterns, other->source);
    return patterns;
}

const GPtrArray *pantry_clues(Pantry *pantry, const Test *test)
{
    if (!g_hash_table_contains(pantry->clues, test))
        g_hash_table_insert(pantry->clues, (gpointer)test, clues_strings(pantry->codebase, test));
    return g_hash_table_lookup(pantry->clues, test);
}

GHashTable *pantry_mentions(Pantry *pantry, const Test *test)
{
    if (!g_hash_table_contains(pantry->mentions, test))
        g_hash_table_insert(pantry->mentions, (gpointer)test,
                            clues_mentions(pantry->codebase, test));
    return g_hash_table_lookup(pantry->mentions, test);
}
