#include "syntax/parse.h"

#include <string.h>
#include <tree_sitter/api.h>

#include "syntax/marks.h"
#include "syntax/regions.h"

/* A language's rules, indexed by one grammar's symbols. */
typedef struct {
    const NodeRule **rules;
    guint8 *slots; /* by parent symbol and field: the slot plus one, or 0 */
    guint symbols, fields;
} Tables;

typedef struct {
    const Tables *tables;
    TSTreeCursor cursor;
    GArray *nodes;
    gboolean too_deep;
} Builder;

static const NodeRule unknown_rule = {"", ROLE_OTHER, SLOT_NONE, 0};
static const NodeRule error_rule = {"", ROLE_TYPE, SLOT_NONE, NODE_ERROR};

static void index_symbol(Tables *tables, const Language *language, const TSLanguage *grammar,
                         TSSymbol symbol)
{
    const char *type = ts_language_symbol_name(grammar, symbol);

    tables->rules[symbol] = &unknown_rule;
    for (const NodeRule *rule = language->nodes; rule->type != NULL; rule++)
        if (text_among(text_of(type), rule->type))
            tables->rules[symbol] = rule;

    for (const FieldRule *rule = language->fields; rule->field != NULL; rule++) {
        TSFieldId field = ts_language_field_id_for_name(grammar, rule->field, strlen(rule->field));
        guint8 *slot = &tables->slots[symbol * tables->fields + field];

        if (field != 0 && (rule->parent ? text_among(text_of(type), rule->parent) : *slot == 0))
            *slot = rule->slot + 1;
    }
}

static const Tables *tables_for(const Language *language, const TSLanguage *grammar)
{
    static GMutex lock;
    static GHashTable *by_grammar;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    if (by_grammar == NULL)
        by_grammar = g_hash_table_new(NULL, NULL);

    Tables *tables = g_hash_table_lookup(by_grammar, grammar);

    if (tables == NULL) {
        tables = g_new(Tables, 1);
        tables->symbols = ts_language_symbol_count(grammar);
        tables->fields = ts_language_field_count(grammar) + 1;
        tables->rules = g_new0(const NodeRule *, tables->symbols);
        tables->slots = g_new0(guint8, (gsize)tables->symbols * tables->fields);
        for (guint symbol = 0; symbol < tables->symbols; symbol++)
            if (ts_language_symbol_type(grammar, symbol) == TSSymbolTypeRegular)
                index_symbol(tables, language, grammar, symbol);
        g_hash_table_insert(by_grammar, (gpointer)grammar, tables);
    }
    return tables;
}

static Node *node_at(const Builder *builder, guint index)
{
    return &g_array_index(builder->nodes, Node, index);
}

/* Syntax that only delimits a part of a statement: `if (` ... `)`, `for (` ... `;`. */
static gboolean is_framing(const NodeRule *rule, const Node *parent, Slot slot)
{
    if (rule->role == ROLE_BLOCK)
        return node_is(parent, IS(SWITCH)) && slot == SLOT_NONE;
    return (rule->role == ROLE_PARENTHESES || rule->role == ROLE_EFFECT) &&
           node_is(parent, IS(IF) | IS(LOOP) | IS(SWITCH)) &&
           (slot == SLOT_CONDITION || slot == SLOT_INIT || node_is(parent, IS(SWITCH)));
}

/* A node's token is its first unnamed child that is no bracket: an operator or a keyword. */
static void note_token(Node *node, TSNode token)
{
    if (node->token_size == 0 && strchr("()[]{},;", ts_node_type(token)[0]) == NULL) {
        node->token_start = ts_node_start_byte(token);
        node->token_size = MIN(ts_node_end_byte(token) - node->token_start, G_MAXUINT8);
    }
}

static void add_node(Builder *builder, guint parent, Slot slot, guint depth);

static void add_children(Builder *builder, guint parent, Slot fallback, guint depth)
{
    TSSymbol symbol = ts_node_symbol(ts_tree_cursor_current_node(&builder->cursor));
    const Tables *tables = builder->tables;

    builder->too_deep |= depth > SOURCE_MAX_DEPTH;
    if (builder->too_deep || !ts_tree_cursor_goto_first_child(&builder->cursor))
        return;
    do {
        TSNode child = ts_tree_cursor_current_node(&builder->cursor);

        if (ts_node_is_missing(child)) {
            node_at(builder, parent)->flags |= NODE_ERROR;
        } else if (!ts_node_is_named(child)) {
            note_token(node_at(builder, parent), child);
        } else {
            TSFieldId field = ts_tree_cursor_current_field_id(&builder->cursor);
            guint placed = tables->slots[symbol * tables->fields + field];

            add_node(builder, parent, placed != 0 ? placed - 1 : fallback, depth + 1);
        }
    } while (ts_tree_cursor_goto_next_sibling(&builder->cursor));
    ts_tree_cursor_goto_parent(&builder->cursor);
}

/* Makes `object.name` the callee of the call that has just been built. */
static void nest_callee(Builder *builder, guint index)
{
    const Node *name = node_child(node_at(builder, index), SLOT_CALLEE);

    if (name == NULL || node_at(builder, index + 1)->slot != SLOT_OBJECT)
        return;

    guint last = name - node_at(builder, 0) + 1;
    Node member = {.start = node_at(builder, index)->start,
                   .end = name->end,
                   .size = last - index,
                   .up = 1,
                   .role = ROLE_MEMBER,
                   .slot = SLOT_CALLEE};

    g_array_insert_val(builder->nodes, index + 1, member);
    node_at(builder, index)->size++;
    node_at(builder, last)->slot = SLOT_KEY;
    for (guint at = last + 1; at < builder->nodes->len; at += node_at(builder, at)->size)
        node_at(builder, at)->up++;
}

static void add_node(Builder *builder, guint parent, Slot slot, guint depth)
{
    TSNode from = ts_tree_cursor_current_node(&builder->cursor);
    TSSymbol symbol = ts_node_symbol(from);
    const Tables *tables = builder->tables;
    const NodeRule *rule = symbol < tables->symbols ? tables->rules[symbol] : &error_rule;
    guint index = builder->nodes->len;

    if (rule->flags & RULE_SKIPPED)
        return;
    if (index > 0 &&
        ((rule->flags & RULE_TRANSPARENT) || is_framing(rule, node_at(builder, parent), slot))) {
        add_children(builder, parent, slot, depth);
        return;
    }

    g_array_set_size(builder->nodes, index + 1);

    Node *node = node_at(builder, index);

    node->start = ts_node_start_byte(from);
    node->end = ts_node_end_byte(from);
    node->up = index - parent;
    node->flags = rule->flags & ~RULE_FLAT_CALL;
    node->role = rule->role;
    node->slot = slot;
    if (!node_is(node, IS(TYPE) | IS_LITERAL))
        add_children(builder, index, rule->children, depth);
    node_at(builder, index)->size = builder->nodes->len - index;
    if (rule->flags & RULE_FLAT_CALL)
        nest_callee(builder, index);
}

/* An error leaves in doubt the whole function around it, or else its top-level statement. */
static void widen_errors(Node *nodes)
{
    EACH_UNDER (node, nodes) {
        const Node *doubtful = node;

        if (!node_has(node, NODE_ERROR))
            continue;
        while (doubtful->up != 0 && !node_is(doubtful, IS(FUNCTION)) &&
               doubtful - doubtful->up != nodes)
            doubtful -= doubtful->up;
        nodes[doubtful - nodes].flags |= NODE_OPAQUE | NODE_FROZEN;
    }
}

/* Of the same length as the source. The grammars know only line feeds. */
static char *text_to_parse(const Source *source)
{
    char *text = g_malloc0(source->text.size + 1);

    for (gsize at = 0; at < source->text.size; at++)
        text[at] = (char)(text_ends_line(source->text, at) ? '\n' : source->text.data[at]);

    char *masked =
        source->language->mask ? source->language->mask((Text){text, source->text.size}) : NULL;

    if (masked == NULL)
        return text;
    g_free(text);
    return masked;
}

GBytes *parse(const Source *source)
{
    const TSLanguage *grammar = source->dialect->grammar();
    TSParser *parser = ts_parser_new();

    ts_parser_set_language(parser, grammar);

    g_autofree char *text = text_to_parse(source);
    TSTree *tree = ts_parser_parse_string(parser, NULL, text, source->text.size);
    Builder builder = {
        .tables = tables_for(source->language, grammar),
        .cursor = ts_tree_cursor_new(ts_tree_root_node(tree)),
        .nodes = g_array_new(FALSE, TRUE, sizeof(Node)),
    };

    add_node(&builder, 0, SLOT_NONE, 0);
    ts_tree_cursor_delete(&builder.cursor);
    ts_tree_delete(tree);
    ts_parser_delete(parser);

    Node *nodes = node_at(&builder, 0);

    nodes->start = 0;
    nodes->end = source->text.size;
    if (builder.too_deep) {
        nodes->size = 1;
        nodes->flags |= NODE_OPAQUE | NODE_FROZEN;
    }
    widen_errors(nodes);
    marks_set(source, nodes);
    regions_number(nodes);

    gsize size = nodes->size * sizeof(Node);

    return g_bytes_new_take(g_realloc(g_array_free(builder.nodes, FALSE), size), size);
}
