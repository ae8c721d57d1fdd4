/* Edits to operators: replacing, regrouping, adding and dropping them. */
#include <string.h>

#include "model/each.h"
#include "repair/meaning.h"
#include "repair/operators.h"
#include "syntax/scope.h"

static gboolean is_comparison(const Operator *row)
{
    return row != NULL && (row->class == OPERATOR_ORDER || row->class == OPERATOR_EQUALITY);
}

/* An operator that may not be mixed with its neighbours unparenthesized, or the reverse. */
static gboolean clashes(const Source *source, const Node *node, const Operator *other)
{
    const Node *neighbours[] = {node_parent(node), node + 1, node_child(node, SLOT_RIGHT)};

    for (gsize i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        const Operator *row =
            node_is(neighbours[i], IS(BINARY)) ? operator_of(source, neighbours[i]) : NULL;

        if (row != NULL && row->class == other->class && row != other &&
            (row->operands_bind != 0 || other->operands_bind != 0))
            return TRUE;
    }
    return expression_binds(source, node + 1) < other->operands_bind;
}

static double replacement_prior(const Operator *row, const Operator *other)
{
    /* Plain assignments are everywhere, and seldom meant as anything else. */
    if (g_str_equal(row->token, "="))
        return (g_str_equal(other->token, "+=") ? 0.3 : 0.08) * other->commonness;
    if (row->class == OPERATOR_EQUALITY && g_strcmp0(row->opposite, other->token) == 0)
        return 1;
    if (text_among(text_of(row->token), other->mistaken) ||
        text_among(text_of(other->token), row->mistaken))
        return MAX(other->commonness, 0.15);
    if (other->class == row->class)
        return 0.3 * other->commonness;
    if (is_comparison(row) && is_comparison(other))
        return 0.25 * other->commonness;
    return 0;
}

static gboolean is_one(const Source *source, const Node *node)
{
    return text_is(source_text(source, node), "1");
}

/* What the operands say of a replacement. Ordering or multiplying what is plainly no number may
 * pass a test, but only by accident. */
static double suitability(Proposer *proposer, const Node *node, const Operator *other)
{
    guint kinds = kinds_of(proposer, node + 1) | kinds_of(proposer, node_child(node, SLOT_RIGHT));
    gboolean numeric = other->class != OPERATOR_EQUALITY && other->class != OPERATOR_LOGICAL &&
                       !text_among(text_of(other->token), "+ += =");

    /* Only `or` is mistaken for a default. Elsewhere one just makes an operand dead. */
    if (g_strcmp0(other->token, proposer->words->or_missing) == 0 &&
        !text_is(source_token(proposer->source, node), proposer->words->or))
        return 0.003;
    /* Nobody multiplies by one on purpose. */
    if (g_str_equal(other->token, "*") && (is_one(proposer->source, node + 1) ||
                                           is_one(proposer->source, node_child(node, SLOT_RIGHT))))
        return 0.01;
    /* Nor divides by it. */
    if (text_among(source_token(proposer->source, node), "* / %") &&
        is_one(proposer->source, node_child(node, SLOT_RIGHT)))
        return 4;
    return numeric && kinds != 0 && !(kinds & KIND_NUMBER) &&
                   other->class != operator_of(proposer->source, node)->class
               ? 0.003
               : 1;
}

/* The operands of a run of `and` and `or` that has no parentheses, and the operators between. */
static void flatten_junction(const Source *source, const Node *node, GPtrArray *nodes)
{
    gboolean joins = node_is(node, IS(BINARY)) && expression_is(source, node, OPERATOR_LOGICAL);

    if (joins)
        flatten_junction(source, node + 1, nodes);
    g_ptr_array_add(nodes, (gpointer)node);
    if (joins)
        flatten_junction(source, node_child(node, SLOT_RIGHT), nodes);
}

/* Turns one operator of such a run into the other, and puts each run of `and` in parentheses. FALSE
 * if that would mix nothing that is not mixed already. */
static gboolean replace_junction(Proposer *proposer, const Node *node, const char *token,
                                 double prior)
{
    const Source *source = proposer->source;
    const Node *top = node;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean open = FALSE;

    while (node_is(node_parent(top), IS(BINARY)) &&
           expression_is(source, node_parent(top), OPERATOR_LOGICAL))
        top = node_parent(top);
    flatten_junction(source, top, parts);
    for (guint i = 0; i < parts->len; i += 2) {
        const Node *operand = parts->pdata[i];
        const Node *next = each_at(parts, i + 1);
        Text word = next == node ? text_of(token) : next ? source_token(source, next) : text_of("");
        gboolean binds = text_is(word, proposer->words->and);

        if (parts->len == 3 ||
            (next && !text_equal(source_token(source, next), source_token(source, node))))
            return FALSE;
        g_string_append_printf(text, "%s%.*s%s", binds && !open ? "(" : "",
                               TEXT_ARGS(source_text(source, operand)), open && !binds ? ")" : "");
        open = binds;
        if (next != NULL)
            g_string_append_printf(
                text, "%.*s%.*s%.*s",
                TEXT_ARGS(source_slice(source, operand->end, next->token_start)), TEXT_ARGS(word),
                TEXT_ARGS(source_slice(source, next->token_start + next->token_size,
                                       ((const Node *)parts->pdata[i + 2])->start)));
    }
    propose_text(proposer, top->start, top->end, text->str, 0, prior);
    return TRUE;
}

/* Whether `and` for `or`, or the reverse, would mix a run that is all of one. */
static gboolean mixes(const Source *source, const Node *node)
{
    const Node *neighbours[] = {node_parent(node), node + 1};

    for (gsize i = 0; i < G_N_ELEMENTS(neighbours); i++)
        if (node_is(neighbours[i], IS(BINARY)) && expression_is(source, node, OPERATOR_LOGICAL) &&
            text_equal(source_token(source, neighbours[i]), source_token(source, node)))
            return TRUE;
    return FALSE;
}

static void replace_token(Proposer *proposer, const Node *node, Text token)
{
    const Operator *row = operator_find(proposer->words, token);

    for (const Operator *other = proposer->words->operators; row && other->token != NULL; other++) {
        if (other == row ||
            (other->class == OPERATOR_ASSIGNMENT) != (row->class == OPERATOR_ASSIGNMENT) ||
            clashes(proposer->source, node, other))
            continue;

        double prior = replacement_prior(row, other) * suitability(proposer, node, other) *
                       (mixes(proposer->source, node) ? 0.3 : 1);

        if (!proposer->words->groups_junctions || other->class != OPERATOR_LOGICAL || prior == 0 ||
            row->class != OPERATOR_LOGICAL ||
            !replace_junction(proposer, node, other->token, prior))
            propose_token(proposer, token, other->token, prior);
    }
}

void replace_operator(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *operand = node_child(node, SLOT_RIGHT);

    if (operator_of(source, node) == NULL || node_is(node + 1, IS(PATTERN)))
        return;
    replace_token(proposer, node, source_token(source, node));
    /* The later operators of a chain. */
    for (const Node *next; operand != NULL && (next = node_next(operand)) != NULL; operand = next)
        replace_token(proposer, node, text_trim(source_slice(source, operand->end, next->start)));
}

static Candidate *exchange(Proposer *proposer, const Node *first, const Node *second, guint needs,
                           double prior)
{
    const Source *source = proposer->source;
    const char *text =
        format(proposer, "%s%.*s%s", operand(proposer, expression_of(proposer, second), needs),
               TEXT_ARGS(source_slice(source, first->end, second->start)),
               operand(proposer, expression_of(proposer, first), needs));

    return propose_text(proposer, first->start, second->end, text, 0, prior);
}

void swap_operands(Proposer *proposer, const Node *node)
{
    const Operator *row = operator_of(proposer->source, node);
    const Node *right = node_child(node, SLOT_RIGHT);

    if (node_is(node, IS(TERNARY)) && node_child(node, SLOT_ELSE) != NULL)
        exchange(proposer, node_child(node, SLOT_THEN), node_child(node, SLOT_ELSE), BINDS_ASSIGN,
                 0.8);
    /* Swapping the sides of an order is only another way to replace its operator. */
    else if (row != NULL && right != NULL && !row->commutes && row->class != OPERATOR_ORDER)
        exchange(proposer, node + 1, right, operator_needs(row, SLOT_RIGHT),
                 row->class == OPERATOR_LOGICAL ? 0.4 : 1);
}

static void parenthesize(Proposer *proposer, const Node *first, const Node *last, double prior)
{
    const Node *statement = node_statement(first);

    /* With static types, an operand of a comparison cannot be joined to a condition. */
    if (typing_at(proposer) != NULL && last->slot == SLOT_RIGHT &&
        expression_is(proposer->source, node_parent(last), OPERATOR_LOGICAL) &&
        !(kinds_of(proposer, first) & KIND_BOOLEAN))
        return;
    if (statement == NULL || statement->start != first->start)
        propose_text(proposer, first->start, last->end,
                     format(proposer, "(%.*s)",
                            TEXT_ARGS(source_slice(proposer->source, first->start, last->end))),
                     0, prior);
}

void regroup_operands(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *left = node + 1;
    const Node *right = node_child(node, SLOT_RIGHT);
    const Node *parent = node_parent(node);

    if (node_is(node, IS(PARENTHESES)) && node_is(parent, IS(BINARY) | IS(UNARY)) &&
        node_is(left, IS(BINARY))) {
        const Operator *inner = operator_of(source, left);
        const Operator *outer = operator_of(source, parent);

        if (inner != NULL && inner->operands_bind == 0 &&
            (outer == NULL || outer->operands_bind == 0) &&
            inner->binds < expression_needs(source, node))
            propose_text(proposer, node->start, node->end,
                         format(proposer, "%s%s",
                                g_ascii_isalpha(source->text.data[node->start - 1]) ? " " : "",
                                keep(proposer, source_text(source, left))),
                         0, 0.5);
    } else if (node_is(node, IS(UNARY)) && node->slot == SLOT_LEFT && node->token_size == 1) {
        parenthesize(proposer, left, parent, 0.5);
    } else if (node_is(node, IS(BINARY)) && right != NULL) {
        if (node_is(left, IS(BINARY)) && node_child(left, SLOT_RIGHT) != NULL)
            parenthesize(proposer, node_child(left, SLOT_RIGHT), right, 1);
        if (node_is(right, IS(BINARY)))
            parenthesize(proposer, left, right + 1, 1);
        /* `a + b ? c : d`, where the conditional was meant as the operand. */
        if (node->slot == SLOT_CONDITION && node_is(parent, IS(TERNARY)) && node == parent + 1)
            parenthesize(proposer, right, parent, 0.6);
    }
}

/* To drop a 1 mends an off-by-one, and takes no behaviour away. */
static void keep_operand(Proposer *proposer, const Node *node, const Node *kept,
                         const Node *dropped, double prior)
{
    const Source *source = proposer->source;
    gboolean is_step = is_one(source, dropped) &&
                       (dropped->slot == SLOT_RIGHT || text_is(source_token(source, node), "+"));

    proposer->flags = is_step ? 0 : CANDIDATE_REMOVES;
    propose_expression(proposer, node, expression_of(proposer, kept),
                       is_step && !is_comparison(operator_of(source, node)) ? 1 : prior);
}

void drop_operand(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Operator *row = operator_of(source, node);

    if (node_is(node, IS(TERNARY))) {
        proposer->flags |= CANDIDATE_REMOVES;
        EACH_CHILD (branch, node)
            if (branch->slot != SLOT_CONDITION)
                propose_expression(proposer, node, expression_of(proposer, branch), 0.01);
        return;
    }

    const Node *right = node_child(node, SLOT_RIGHT);

    if (row == NULL || right == NULL)
        return;

    double prior = is_comparison(row) ? 0.005 : row->class == OPERATOR_LOGICAL ? 0.06 : 0.1;

    keep_operand(proposer, node, right, node + 1, prior / 2);
    keep_operand(proposer, node, node + 1, right, prior);
}

void negate(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);
    gboolean tested = expression_is_tested(source, node);

    if (expression_is_negation(source, node)) {
        propose_expression(proposer, node, expression_negate(proposer, node), 1);
        return;
    }
    /* Comparisons and literals have opposites that other operators give. */
    if (node_is(node, IS_LITERAL | IS(PARENTHESES) | IS(FUNCTION) | IS(OBJECT) | IS(ARRAY) |
                          IS(ASSIGN)) ||
        (is_comparison(operator_of(source, node)) && !expression_is_chain(node)) ||
        expression_is_negation(source, parent) ||
        (node_is(parent, IS(PARENTHESES)) && expression_is_negation(source, node_parent(parent))))
        return;

    gboolean compound = node_is(node, IS(BINARY));

    if (tested ||
        (node_has(node, NODE_DELIMITED) &&
         (node_is(node, IS_VARIABLE | IS(CALL)) || expression_is(source, node, OPERATOR_LOGICAL))))
        propose_expression(proposer, node, expression_not(proposer, expression_of(proposer, node)),
                           (tested                        ? 1
                            : node_is(parent, IS(RETURN)) ? 0.2
                                                          : 0.03) *
                               (compound ? 0.25 : 1));
}

/* How much a node's place suggests that it is a number. */
static double numeric_odds(Proposer *proposer, const Node *node)
{
    const Node *parent = node_parent(node);
    const Operator *row = operator_of(proposer->source, parent);
    guint kinds = kinds_of(proposer, node);

    if (node_is(node, IS_LITERAL | IS(FUNCTION) | IS(CLASS) | IS(ASSIGN) | IS(PARENTHESES) |
                          IS(TERNARY) | IS(EXPRESSION)) ||
        (kinds != 0 && !(kinds & KIND_NUMBER)) || node_is(parent, IS(EFFECT)) ||
        node->slot == SLOT_CALLEE || node->slot == SLOT_OBJECT ||
        expression_is_tested(proposer->source, node))
        return 0;
    if (kinds != 0 || node_is(parent, IS(INDEX)) ||
        (row != NULL && (row->class == OPERATOR_ORDER || row->class == OPERATOR_ARITHMETIC)))
        return 1;
    return row != NULL && row->class == OPERATOR_LOGICAL ? 0.1 : 0.6;
}

void shift_by_one(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);
    const Type *type = typing_at(proposer) != NULL ? typing_of(typing_at(proposer), node) : NULL;
    double prior = numeric_odds(proposer, node);

    /* A sum is shifted as a whole and at its end, and one that ends in a number by that number. */
    if (is_sum(source, parent) ||
        (is_sum(source, node) && node_is(node_child(node, SLOT_RIGHT), IS(NUMBER))) ||
        node_is(parent, IS(UNARY)))
        return;
    /* It is counts and indexes that are off by one. */
    if (type != NULL && type->fractional)
        prior *= 0.1;
    /* `i + 1 < n` is the same as `i < n - 1`, which is how it is mostly written. */
    if (node->slot == SLOT_LEFT && is_comparison(operator_of(source, parent)))
        prior *= 0.3;
    if (node_is(parent, IS(BINARY)) && !is_comparison(operator_of(source, parent)))
        prior *= 0.4;

    for (const char *const *sign = (const char *const[]){"+", "-", NULL};
         prior > 0 && *sign != NULL; sign++)
        propose_expression(proposer, node,
                           expression_join(proposer, expression_of(proposer, node), *sign,
                                           expression_atom("1", KIND_NUMBER)),
                           prior);
}

static void change_update(Proposer *proposer, const Node *node)
{
    Expression variable = expression_of(proposer, node + 1);
    Text token = source_token(proposer->source, node);
    Expression flipped = {node->token_start == node->start
                              ? format(proposer, "%s%.*s", variable.text, TEXT_ARGS(token))
                              : format(proposer, "%.*s%s", TEXT_ARGS(token), variable.text),
                          BINDS_UNARY, TRAITS, KIND_NUMBER, 1};

    if (node_is(node_parent(node), IS(EFFECT)) || node->slot == SLOT_STEP)
        return;
    propose_expression(proposer, node, flipped, 1);
    propose_expression(proposer, node, variable, 0.5);
}

void change_unary(Proposer *proposer, const Node *node)
{
    static const struct {
        const char *template;
        guint traits;
        double prior;
    } insertions[] = {
        {"-%1", 0, 0.5},        {"~%1", 0, 0.002},       {"%1++", TRAITS, 0.03},
        {"++%1", TRAITS, 0.02}, {"%1--", TRAITS, 0.008}, {"--%1", TRAITS, 0.008},
    };
    const Source *source = proposer->source;

    if (node_is(node, IS(UPDATE))) {
        change_update(proposer, node);
        return;
    }
    if (node_is(node, IS(UNARY)) && text_among(source_token(source, node), "- + ~")) {
        propose_expression(proposer, node, expression_of(proposer, node + 1), 1);
        return;
    }

    double odds = node_is(node, IS(NUMBER)) ? !text_is(source_text(source, node), "0")
                                            : numeric_odds(proposer, node);

    if (odds == 0 || node_is(node, IS(BINARY) | IS(UNARY)) || node_is(node_parent(node), IS(UNARY)))
        return;

    Expression value = expression_of(proposer, node);
    const Node *binding =
        node_is(node, IS(NAME))
            ? g_hash_table_lookup(terms_of(proposer->suspicion)->scope, value.text)
            : NULL;
    gboolean assignable =
        operator_find(proposer->words, text_of("++")) != NULL &&
        (binding != NULL ? scope_is_assignable(binding) : node_is(node, IS(MEMBER)));

    /* Beside `&`, `|` or `^` it is a mask, and may well be the wrong way round. */
    if (node_is(node_parent(node), IS(BINARY) | IS(ASSIGN)) &&
        text_among(source_token(source, node_parent(node)), "& | ^ &= |="))
        propose_expression(
            proposer, node,
            (Expression){spell(proposer, "~%1", operand(proposer, value, BINDS_ATOM), ""),
                         BINDS_UNARY, value.traits, KIND_NUMBER, 1},
            odds);
    for (gsize i = 0; i < G_N_ELEMENTS(insertions); i++)
        if (assignable || insertions[i].traits == 0)
            propose_expression(proposer, node,
                               (Expression){spell(proposer, insertions[i].template,
                                                  operand(proposer, value, BINDS_ATOM), ""),
                                            BINDS_UNARY, value.traits | insertions[i].traits,
                                            KIND_NUMBER, 1},
                               odds * insertions[i].prior);
}

void force_condition(Proposer *proposer, const Node *node)
{
    if (!expression_is_tested(proposer->source, node) ||
        node_is(node, IS_LITERAL | IS(PARENTHESES)) ||
        expression_is_negation(proposer->source, node_parent(node)))
        return;
    proposer->flags |= CANDIDATE_NEVER;
    propose_expression(proposer, node, expression_atom(proposer->words->yes, KIND_BOOLEAN), 1);
    propose_expression(proposer, node, expression_atom(proposer->words->no, KIND_BOOLEAN), 1);
}
