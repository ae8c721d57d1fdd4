/* New expressions built around a value, or in its place. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { MOST_PARTNERS = 14 };

/* How likely a value is to be the one that lacks something around it. */
static double wrappable(Proposer *proposer, const Node *node)
{
    const Node *parent = node_parent(node);

    if (node_is(node, IS_LITERAL | IS(FUNCTION) | IS(CLASS) | IS(PARENTHESES) | IS(ASSIGN) |
                          IS(EXPRESSION) | IS(OBJECT)) ||
        node->slot == SLOT_CALLEE || node_is(parent, IS(EFFECT)) || node->slot == SLOT_STEP)
        return 0;
    /* A statement that works on a copy of its object is a deletion in disguise. */
    if (node->slot == SLOT_OBJECT &&
        (node_has(parent, NODE_TARGET) ||
         (parent->slot == SLOT_CALLEE && node_is(node_parent(node_parent(parent)), IS(EFFECT)))))
        return kinds_of(proposer, node) & KIND_NOTHING ? 0.3 : 0;
    if (expression_is_tested(proposer->source, node))
        return node_is(node, IS_VARIABLE) ? 0.2 : 0;
    return node_has(node, NODE_DELIMITED) ? 1 : 0.6;
}

/* Whether a value is already this function's result, or its argument. */
static gboolean is_applied(const Source *source, const Node *callee, const Node *value)
{
    const Node *call = value->slot == SLOT_ITEM && !node_is(value, IS(CALL))
                           ? node_parent(node_parent(value))
                           : value;

    return node_is(call, IS(CALL)) && text_equal(source_text(source, node_child(call, SLOT_CALLEE)),
                                                 source_text(source, callee));
}

/* As the file does elsewhere: `f(value)` and `value.f(...)`. */
static void wrap_like_siblings(Proposer *proposer, const Node *node, Expression value, double prior)
{
    const Source *source = proposer->source;
    const Terms *terms = terms_of(proposer->suspicion);
    json_t *members = terms_members(terms, source_text(source, node));

    value.traits |= TRAIT_EFFECTS;
    EACH (const Stock, stock, proposer->larder->calls) {
        const Node *callee = node_child(stock->first, SLOT_CALLEE);
        const Node *arguments = node_child(stock->first, SLOT_ARGUMENTS);
        Expression wrapped = {NULL, BINDS_ATOM, value.traits | (stock->first->flags & TRAITS), 0,
                              1};

        if (!node_is(arguments, IS(ARGUMENTS)) || node_is(node_parent(stock->first), IS(EFFECT)))
            continue;

        double near = prior * stock_nearness(stock, source, node) *
                      (is_applied(source, callee, node) ? 0.02 : 1);

        if (node_count(arguments, SLOT_ITEM) == 1 &&
            terms_stranger(terms, source, callee) == NULL) {
            wrapped.text =
                format(proposer, "%.*s(%s)", TEXT_ARGS(source_text(source, callee)), value.text);
            propose_expression(proposer, node, wrapped,
                               text_is(source_text(source, arguments + 1), value.text)
                                   ? MIN(prior, 4 * near)
                                   : 0.7 * near);
        }
        if (node_is(callee, IS(MEMBER)) && terms_stranger(terms, source, arguments) == NULL &&
            json_object_get(members, keep(proposer, source_callee_name(source, stock->first))) !=
                NULL) {
            wrapped.text = format(
                proposer, "%s%.*s", operand(proposer, value, BINDS_ATOM),
                TEXT_ARGS(text_trim(source_slice(source, callee[1].end, stock->first->end))));
            propose_expression(proposer, node, wrapped, 0.5 * near);
        }
    }
}

/* In a method of the same object: `this.f(value)`. */
static void wrap_in_method(Proposer *proposer, const Node *node, Expression value, double prior)
{
    const char *self = proposer->words->self;
    const char *name;
    json_t *kinds;

    json_object_foreach (terms_members(terms_of(proposer->suspicion), text_of(self)), name, kinds) {
        double odds = json_integer_value(kinds) == KIND_FUNCTION ? 0.1 : 0;

        EACH (const Stock, stock, proposer->larder->calls)
            if (odds > 0 && text_is(source_callee_name(proposer->source, stock->first), name) &&
                node_has(stock->first, NODE_DELIMITED) &&
                node_count(node_child(stock->first, SLOT_ARGUMENTS), SLOT_ITEM) == 1)
                odds = 0.6;
        if (odds > 0)
            propose_expression(proposer, node,
                               (Expression){format(proposer, "%s.%s(%s)", self, name, value.text),
                                            BINDS_ATOM, value.traits | TRAIT_EFFECTS, 0, 1},
                               prior * odds);
    }
}

/* A value that the function compares with a bound may have been meant to be held to it. */
static void clamp(Proposer *proposer, const Node *node, Expression value, double prior)
{
    const Source *source = proposer->source;

    EACH (const Stock, stock, proposer->larder->clauses) {
        const Node *sides[] = {stock->first + 1, node_child(stock->first, SLOT_RIGHT)};

        for (int side = 0; side < 2 && expression_is(source, stock->first, OPERATOR_ORDER);
             side++) {
            if (!text_is(source_text(source, sides[side]), value.text) ||
                node_holds(stock->first, node) ||
                terms_stranger(terms_of(proposer->suspicion), source, sides[!side]) != NULL)
                continue;
            EACH_IDIOM (idiom, proposer->words->bounds)
                propose_expression(
                    proposer, node,
                    expression_idiom(proposer, idiom, value, expression_of(proposer, sides[!side])),
                    prior * stock_nearness(stock, source, node));
        }
    }
}

void wrap_value(Proposer *proposer, const Node *node)
{
    double prior = wrappable(proposer, node);
    Expression value = expression_of(proposer, node);
    const Node *parent = node_parent(node);

    if (node_is(node, IS(CALL)) && proposer->words->wait != NULL && !node_is(parent, IS(UNARY)) &&
        node_has(node_ancestor(node, IS(FUNCTION)), NODE_ASYNC))
        propose_expression(proposer, node,
                           (Expression){spell(proposer, proposer->words->wait, value.text, ""),
                                        BINDS_UNARY, TRAITS, 0, 1},
                           1);
    if (prior == 0)
        return;
    EACH_IDIOM (idiom, proposer->words->wrappers) {
        Expression wrapped = expression_idiom(proposer, idiom, value, (Expression){0});

        wrapped.traits |= idiom->takes == KIND_FUNCTION ? TRAIT_EFFECTS : 0;
        /* What needs parentheses first is seldom what lacked the call. */
        wrapped.weight *= value.binds < idiom->operands_bind ? 0.4 : 1;
        propose_expression(proposer, node, wrapped, prior * fit(value.kinds, idiom->takes));
    }
    wrap_like_siblings(proposer, node, value, prior);
    wrap_in_method(proposer, node, value, prior);
    clamp(proposer, node, value, 2 * prior);
    EACH_TERM (term, proposer)
        if (term->expression.kinds == KIND_FUNCTION)
            propose_expression(
                proposer, node,
                (Expression){format(proposer, "%s(%s)", term->expression.text, value.text),
                             BINDS_ATOM, value.traits | TRAIT_EFFECTS, 0, term->expression.weight},
                0.3 * prior);

    const char *name;
    json_t *kinds;

    /* The object, where one of its members was meant. */
    json_object_foreach (value.kinds &KIND_OBJECT
                             ? terms_members(terms_of(proposer->suspicion), text_of(value.text))
                             : NULL,
                         name, kinds)
        if (json_integer_value(kinds) != KIND_FUNCTION)
            propose_expression(
                proposer, node,
                (Expression){format(proposer, "%s.%s", operand(proposer, value, BINDS_ATOM), name),
                             BINDS_ATOM, value.traits, 0, 1},
                0.1 * prior);
}

void unwrap_value(Proposer *proposer, const Node *node)
{
    const Node *callee = node_child(node, SLOT_CALLEE);
    const Node *items = node_is(node, IS(CALL)) ? node_child(node, SLOT_ARGUMENTS) : node;

    if (node->slot == SLOT_CALLEE || node_is(node_parent(node), IS(EFFECT)) ||
        node_count(items, SLOT_ITEM) > 4)
        return;
    proposer->flags |= CANDIDATE_REMOVES;
    if (node_is(callee, IS(MEMBER)) || node_is(node, IS(MEMBER) | IS(INDEX)))
        propose_expression(proposer, node,
                           expression_of(proposer, (callee != NULL ? callee : node) + 1),
                           callee != NULL ? 1 : 0.15);
    for (const Node *item = node_child(items, SLOT_ITEM); item != NULL; item = node_next(item))
        if (node_has(item, NODE_VALUE))
            propose_expression(proposer, node, expression_of(proposer, item),
                               1.0 / node_count(items, SLOT_ITEM));
}

/* What the file adds to, compares with or assigns to this value, or the variable that takes it. */
static guint usual_kinds(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);
    Text names[] = {
        source_last_name(source, node),
        source_last_name(source, node_is(parent, IS(ASSIGN) | IS(DECLARATOR)) ? parent + 1 : node),
    };
    guint kinds = 0;

    EACH (const Stock, stock, proposer->larder->literals)
        EACH (const Node, literal, stock->all) {
            const Node *pair = node_parent(literal);

            if (!node_is(pair, IS(BINARY) | IS(ASSIGN) | IS(DECLARATOR)))
                continue;

            Text name = source_last_name(
                source, pair + 1 != literal ? pair + 1 : node_child(pair, SLOT_RIGHT));

            if (name.size > 0 && (text_equal(name, names[0]) || text_equal(name, names[1])))
                kinds |= kinds_of(proposer, literal);
        }
    return kinds & ~KIND_NOTHING;
}

void supply_default(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);
    const char *optional = proposer->words->optional_member;
    Expression value = expression_of(proposer, node);
    double prior = (value.kinds & KIND_NOTHING) ? crash_odds(proposer)
                   : value.kinds == 0           ? 0.25
                                                : 0;

    if (prior == 0 || wrappable(proposer, node) == 0)
        return;
    proposer->flags |= CANDIDATE_DEFAULT;
    if (node->slot == SLOT_OBJECT && optional != NULL && node_has(parent, NODE_VALUE) &&
        source->text.data[node->end] != *optional) {
        const char *whole = proposer->words->optional_index;
        gboolean is_used =
            memmem(source->text.data, source->text.size, whole, strlen(whole)) != NULL;
        const Node *chain = parent;

        while (chain->slot == SLOT_OBJECT)
            chain = node_parent(chain);
        if (node_has(chain, NODE_VALUE))
            propose_text(
                proposer, node->start, node->end,
                format(proposer, "%s%s", value.text, node_is(parent, IS(INDEX)) ? whole : optional),
                0, prior * (is_used ? 1 : 0.15));
    }
    if (expression_is_tested(source, node))
        return;
    prior *= node_has(node, NODE_DELIMITED) ? 1
             : node->slot == SLOT_OBJECT || expression_is(source, parent, OPERATOR_ARITHMETIC)
                 ? 0.3
                 : 0.01;
    guint kinds = value.kinds & ~KIND_NOTHING;

    if (kinds == 0 && expression_is(source, parent, OPERATOR_ARITHMETIC))
        kinds = kinds_of(proposer, parent);
    if (kinds == 0)
        kinds = usual_kinds(proposer, node);

    EACH_IDIOM (idiom, proposer->words->constants)
        propose_expression(
            proposer, node,
            expression_join(proposer, value, proposer->words->or,
                            expression_idiom(proposer, idiom, (Expression){0}, (Expression){0})),
            prior * (kinds == 0 || (kinds & idiom->gives) ? 1 : 0.1));
    EACH_TERM (term, proposer)
        if (term->expression.kinds != KIND_NOTHING && term->expression.kinds != KIND_FUNCTION)
            propose_expression(
                proposer, node,
                expression_join(proposer, value, proposer->words->or, term->expression),
                0.25 * prior);
}

/* As in `a - b + b`, which drops an operand in disguise. */
static gboolean cancels(const Source *source, const Node *node, const Idiom *idiom,
                        const char *term)
{
    Text token = node_is(node, IS(BINARY)) ? source_token(source, node) : text_of("");
    const char *inverse = text_is(token, "+") ? "%1 - %2" : text_is(token, "-") ? "%1 + %2" : "";

    return g_str_equal(idiom->template, inverse) &&
           text_is(source_text(source, node_child(node, SLOT_RIGHT)), term);
}

static void combine(Proposer *proposer, const Node *node, Expression first, guint partners,
                    double prior)
{
    EACH_IDIOM (idiom, proposer->words->combiners) {
        double first_fits = fit(first.kinds, idiom->takes);
        guint tried = 0;

        EACH_TERM (term, proposer) {
            guint kinds = term->expression.kinds;

            if (first_fits > 0 && (kinds & idiom->also_takes) &&
                (idiom->takes != KIND_ANY || (kinds & first.kinds & ~KIND_NOTHING)) &&
                (!g_str_equal(term->expression.text, first.text) ||
                 strchr(idiom->template, '*') != NULL) &&
                !cancels(proposer->source, node, idiom, term->expression.text) &&
                tried++ < partners)
                propose_expression(proposer, node,
                                   expression_idiom(proposer, idiom, first, term->expression),
                                   prior * first_fits);
        }
    }
}

void synthesize(Proposer *proposer, const Node *node)
{
    enum { MOST_FIRSTS = 6 };
    double prior = node_is(node, IS(NUMBER)) ? 0.1 : wrappable(proposer, node);
    Expression value = expression_of(proposer, node);
    guint firsts = 0;

    if (prior == 0 || expression_is_tested(proposer->source, node))
        return;
    combine(proposer, node, value, MOST_PARTNERS, prior);
    if (value.kinds == KIND_NUMBER && !node_is(node, IS(NUMBER))) {
        propose_expression(proposer, node,
                           expression_join(proposer, value, "*", expression_atom("2", KIND_NUMBER)),
                           0.3 * prior);
        propose_expression(proposer, node,
                           expression_join(proposer, value, "/", expression_atom("2", KIND_NUMBER)),
                           0.3 * prior);
    }
    if (!node_has(node, NODE_DELIMITED) && !node_is(node, IS(CALL)))
        return;

    /* Wholly new expressions: a term in place of a larger expression, or made of two terms. */
    proposer->flags |= node_is(node, IS_VARIABLE | IS_LITERAL) ? 0 : CANDIDATE_REMOVES;
    EACH_TERM (term, proposer) {
        Expression first = term->expression;

        propose_expression(proposer, node, first, 0.5 * prior * fit(first.kinds, value.kinds));
        if (node_has(node, NODE_DELIMITED) &&
            first.kinds & (KIND_NUMBER | KIND_STRING | KIND_LIST) && firsts++ < MOST_FIRSTS) {
            combine(proposer, node, first, MOST_FIRSTS, 0.03 * prior);
            if (first.kinds == KIND_NUMBER) {
                propose_expression(
                    proposer, node,
                    expression_join(proposer, first, "+", expression_atom("1", KIND_NUMBER)),
                    0.3 * prior);
                propose_expression(
                    proposer, node,
                    expression_join(proposer, first, "-", expression_atom("1", KIND_NUMBER)),
                    0.3 * prior);
            }
        }
    }
}
