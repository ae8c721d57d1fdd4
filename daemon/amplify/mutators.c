/* The kinds of mutant. Their names are those that viewers of the JSON report know. */
#include <string.h>

#include "amplify/mutant.h"
#include "amplify/reach.h"
#include "syntax/expression.h"

typedef struct {
    const Unit *unit;
    const Source *source;
    const Vocabulary *words;
    GPtrArray *mutants;
    GHashTable *seen; /* ids */
} Maker;

static const struct {
    const char *token, *swaps;
} swaps[] = {
    {"+", "-"},    {"-", "+"},     {"*", "/"},     {"/", "*"},     {"%", "*"},   {"<", "<= >="},
    {"<=", "< >"}, {">", ">= <="}, {">=", "> <"},  {"+=", "-="},   {"-=", "+="}, {"*=", "/="},
    {"/=", "*="},  {"%=", "*="},   {"<<=", ">>="}, {">>=", "<<="}, {"&=", "|="}, {"|=", "&="},
    {"++", "--"},  {"--", "++"},   {"&", "|"},     {"|", "&"},     {"^", "&"},   {"<<", ">>"},
    {">>", "<<"},  {">>>", "<<"},  {"//", "*"},    {"//=", "*="},
};

static const char *const operator_mutators[] = {
    [OPERATOR_ARITHMETIC] = "ArithmeticOperator",
    [OPERATOR_ORDER] = "EqualityOperator",
    [OPERATOR_EQUALITY] = "EqualityOperator",
    [OPERATOR_LOGICAL] = "LogicalOperator",
    [OPERATOR_BITWISE] = "BitwiseOperator",
    [OPERATOR_SHIFT] = "BitwiseOperator",
    [OPERATOR_UPDATE] = "UpdateOperator",
    [OPERATOR_ASSIGNMENT] = "AssignmentOperator",
    [OPERATOR_OTHER] = NULL,
};

static void mutant_free(gpointer data)
{
    Mutant *mutant = data;

    g_free(mutant->replacement);
    candidate_unref(mutant->candidate);
    g_bytes_unref(mutant->gate);
    g_clear_pointer(&mutant->agreeing, g_bytes_unref);
    g_clear_pointer(&mutant->differing, g_bytes_unref);
    g_clear_pointer(&mutant->reached, g_bytes_unref);
    g_free(mutant);
}

GPtrArray *mutants_new(void)
{
    return g_ptr_array_new_with_free_func(mutant_free);
}

static Mutant *add_edit(Maker *maker, const char *mutator, const Node *node,
                        const char *replacement, const Edit *edit)
{
    Mutant *mutant = g_new0(Mutant, 1);

    mutant->site = (Suspicion){.unit = maker->unit, .node = node};
    mutant->mutator = mutator;
    mutant->replacement = g_strdup(replacement);
    mutant->candidate = candidate_new(mutator, &mutant->site, 1);
    /* A lens that misread a name would pass for a kill, so the text is compiled in place. */
    mutant->candidate->traits = TRAIT_ROOTED;
    mutant->gate = reach_gate(maker->unit, node);
    if (!candidate_add(mutant->candidate, edit) ||
        !g_hash_table_add(maker->seen, HASH_KEY(mutant->candidate->id))) {
        mutant_free(mutant);
        return NULL;
    }
    g_snprintf(mutant->id, sizeof mutant->id, "%08x", (guint32)mutant->candidate->id);
    g_ptr_array_add(maker->mutants, mutant);
    return mutant;
}

static Mutant *add(Maker *maker, const char *mutator, const Node *node, const char *replacement)
{
    /* As in `return!x` or `a-+b`, the new text could run into what is before it. */
    gboolean may_fuse =
        node->start > 0 && !g_ascii_isspace(maker->source->text.data[node->start - 1]);
    g_autofree char *spaced = g_strconcat(may_fuse ? " " : "", replacement, NULL);
    Edit edit = {.unit = maker->unit, .start = node->start, .end = node->end, .text = spaced};

    return add_edit(maker, mutator, node, replacement, &edit);
}

static void append_operand(const Maker *maker, GString *out, const Node *operand, guint needs)
{
    gboolean wrap = expression_binds(maker->source, operand) < needs ||
                    branch_is_fallback(maker->source, operand);

    g_string_append_printf(out, wrap ? "(%.*s)" : "%.*s",
                           TEXT_ARGS(source_text(maker->source, operand)));
}

/* For a mutant of a condition that gives `outcome` wherever the original does. */
static void note_agreement(const Maker *maker, Mutant *mutant, gboolean outcome)
{
    const Node *node = mutant != NULL ? mutant->site.node : NULL;

    if (node == NULL || !expression_is_tested(maker->source, node))
        return;
    mutant->agreeing = reach_exits(maker->unit, node, outcome);
    mutant->differing = reach_exits(maker->unit, node, !outcome);
}

static void swap_operator(Maker *maker, const Node *node, const char *mutator, Text token)
{
    const Source *source = maker->source;
    const Operator *row = operator_find(maker->words, token);
    g_autoptr(GString) text = g_string_new(NULL);

    if (row == NULL)
        return;
    if (node_is(node, IS(BINARY)) && !expression_is_chain(node)) {
        gboolean wrap = row->binds < expression_needs(source, node);

        g_string_append(text, wrap ? "(" : "");
        append_operand(maker, text, node_child(node, SLOT_LEFT), operator_needs(row, SLOT_LEFT));
        g_string_append_printf(text, " %s ", row->token);
        append_operand(maker, text, node_child(node, SLOT_RIGHT), operator_needs(row, SLOT_RIGHT));
        g_string_append(text, wrap ? ")" : "");
    } else {
        g_string_printf(
            text, "%.*s%s%.*s", TEXT_ARGS(source_slice(source, node->start, node->token_start)),
            row->token,
            TEXT_ARGS(source_slice(source, node->token_start + node->token_size, node->end)));
    }

    Mutant *mutant = add(maker, mutator, node, text->str);

    /* `<=` is true wherever `<` is, and `<` false wherever `<=` is. */
    if (row->class == OPERATOR_ORDER && row->token[0] == source_token(source, node).data[0])
        note_agreement(maker, mutant, strlen(row->token) > 1);
}

static gboolean joins_text(const Node *node)
{
    EACH_CHILD (operand, node)
        if (node_is(operand, IS(STRING) | IS(TEMPLATE)) ||
            (node_is(operand, IS(BINARY)) && joins_text(operand)))
            return TRUE;
    return FALSE;
}

static void mutate_operator(Maker *maker, const Node *node)
{
    const Operator *row = operator_of(maker->source, node);
    Text rest = {"", 0};

    if (row == NULL || (row->token[0] == '+' && joins_text(node)))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(swaps); i++)
        if (g_str_equal(swaps[i].token, row->token))
            rest = text_of(swaps[i].swaps);
    if (row->class == OPERATOR_EQUALITY && row->opposite != NULL)
        swap_operator(maker, node, operator_mutators[row->class], text_of(row->opposite));
    if (row->class == OPERATOR_LOGICAL)
        rest = text_of(g_str_equal(row->token, maker->words->and) ? maker->words->or
                                                                  : maker->words->and);
    while (rest.size > 0) {
        Text token = {rest.data, strcspn(rest.data, " ")};

        swap_operator(maker, node, operator_mutators[row->class], token);
        rest = text_of(token.data + token.size + (token.size < rest.size));
    }
}

static void force(Maker *maker, const Node *node, gboolean outcome)
{
    Mutant *mutant =
        add(maker, "ConditionalExpression", node, outcome ? maker->words->yes : maker->words->no);

    if (!node_has(node, TRAIT_EFFECTS))
        note_agreement(maker, mutant, outcome);
}

static void mutate_condition(Maker *maker, const Node *node)
{
    const Source *source = maker->source;
    const Node *parent = node_parent(node);
    gboolean is_operand = node_is(parent, IS(BINARY)) && branch_is_junction(source, parent);
    gboolean in_and = is_operand && text_is(source_token(source, parent), maker->words->and);

    if (node->slot != SLOT_CONDITION && !expression_is(source, node, OPERATOR_ORDER) &&
        !expression_is(source, node, OPERATOR_EQUALITY) &&
        !(node_is(node, IS(BINARY)) && branch_is_junction(source, node)))
        return;
    /* The other way would be the same as forcing the whole, or would never end. */
    if (is_operand ? in_and : !node_is(parent, IS(LOOP)))
        force(maker, node, TRUE);
    if (!in_and)
        force(maker, node, FALSE);
}

static void mutate_unary(Maker *maker, const Node *node)
{
    const Source *source = maker->source;
    Text token = source_token(source, node);
    g_autofree char *operand = text_copy(source_text(source, node_child(node, SLOT_OPERAND)));
    g_autofree char *signed_anew = g_strconcat(text_is(token, "-") ? "+" : "-", operand, NULL);

    if (expression_is_negation(source, node))
        add(maker, "BooleanLiteral", node, operand);
    else if (text_is(token, "~"))
        add(maker, "UnaryOperator", node, operand);
    else if (text_among(token, "+ -"))
        add(maker, "UnaryOperator", node, signed_anew);
}

static void mutate_boolean(Maker *maker, const Node *node)
{
    gboolean was = text_is(source_text(maker->source, node), maker->words->yes);

    add(maker, "BooleanLiteral", node, was ? maker->words->no : maker->words->yes);
}

/* Strings, lists and objects lose what is between their first and last character. */
static void mutate_container(Maker *maker, const Node *node)
{
    Text text = source_text(maker->source, node);
    gboolean is_text = node_is(node, IS(STRING) | IS(TEMPLATE));
    gboolean is_empty = is_text ? text.size == 2 : node->size == 1;
    g_autofree char *emptied =
        g_strdup_printf("%c%s%c", text.data[0], is_empty ? "darn" : "", text.data[text.size - 1]);

    if (g_ascii_isalpha(text.data[0]) || (is_empty && !is_text))
        return;
    add(maker,
        is_text                    ? "StringLiteral"
        : node_is(node, IS(ARRAY)) ? "ArrayDeclaration"
                                   : "ObjectLiteral",
        node, emptied);
}

/* The body of a loop or function keeps its probe, and so spends fuel, if it is left at once. */
static void mutate_block(Maker *maker, const Node *node)
{
    const Node *first = node_child(node, SLOT_STATEMENT);
    const Node *parent = node_parent(node);
    const char *jump = node_is(parent, IS(FUNCTION)) ? maker->words->return_nothing
                       : node_is(parent, IS(LOOP))   ? maker->words->continue_loop
                                                     : NULL;
    g_autoptr(GString) text = g_string_new(NULL);

    if (node_has(first, NODE_PINNED) && node_has(first, NODE_FROZEN) && maker->words->indents)
        first = node_next(first); /* past the docstring */
    if (first == NULL || node_has(first, NODE_PINNED | NODE_ATTACHED) || node_is(parent, IS(CLASS)))
        return;
    if (jump == NULL) {
        add(maker, "BlockStatement", node, maker->words->nothing);
        return;
    }
    FILL(text, maker->words->if_head, maker->words->yes);
    g_string_append_printf(text, " %s%s", jump, maker->words->terminator);
    if (maker->words->indents)
        g_string_append_printf(text, "\n%.*s",
                               TEXT_ARGS(source_indent(maker->source, first->start)));
    add_edit(maker, "BlockStatement", node, maker->words->nothing,
             &(Edit){maker->unit, first->start, first->start, text->str, .anchor = first,
                     .kind = SITE_BEFORE});
}

static void mutate_call(Maker *maker, const Node *node)
{
    if (node->size > 1 && node_is(node + 1, IS(CALL)) && !node_has(node, NODE_PINNED) &&
        (node->slot != SLOT_STATEMENT || node_count(node_parent(node), SLOT_STATEMENT) > 1))
        add(maker, "CallExpression", node, maker->words->nothing);
}

void mutants_make(const Unit *unit, GPtrArray *mutants)
{
    static const struct {
        Roles roles;
        guint flags;
        void (*mutate)(Maker *maker, const Node *node);
    } mutators[] = {
        {IS(BLOCK), 0, mutate_block},
        {IS(EFFECT), NODE_STATEMENT, mutate_call},
        {~IS_LITERAL, NODE_VALUE, mutate_condition},
        {IS(BINARY) | IS(ASSIGN) | IS(UPDATE), 0, mutate_operator},
        {IS(UNARY), NODE_VALUE, mutate_unary},
        {IS(BOOLEAN), NODE_VALUE, mutate_boolean},
        {IS(STRING) | IS(TEMPLATE) | IS(ARRAY) | IS(OBJECT), NODE_VALUE, mutate_container},
    };
    const Source *source = unit->source;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Maker maker = {unit, source, source->language->vocabulary, mutants, seen};

    EACH_UNDER (node, source->root)
        for (gsize i = 0; i < G_N_ELEMENTS(mutators); i++)
            if (node_is(node, mutators[i].roles) && is_editable(unit, node) &&
                (node->flags & mutators[i].flags) == mutators[i].flags)
                mutators[i].mutate(&maker, node);
}

GBytes *mutant_text(const Mutant *mutant)
{
    const Unit *unit = mutant->site.unit;
    GString *text = g_string_new(NULL);

    candidate_write(mutant->candidate, unit, 0, unit->source->text.size, NULL, NULL, text);
    return g_string_free_to_bytes(text);
}

gboolean mutant_faces(const Mutant *mutant, const Test *test)
{
    return test->status == STATUS_PASSED && test_is_oracle(test) &&
           hits_meet(test->hits, mutant->gate) &&
           (mutant->differing == NULL || hits_meet(test->hits, mutant->differing) ||
            !hits_meet(test->hits, mutant->agreeing));
}

gboolean mutant_loads_with(const Mutant *mutant, const TestFile *file)
{
    return hits_meet(file->loaded, mutant->gate);
}
