/* Edits to calls and lists, and new expressions built around a value. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { MOST_SWAPPED = 6, MOST_PARTNERS = 14, LONGEST_ELEMENT = 24 };

void swap_items(Proposer *proposer, const Node *list)
{
    const Source *source = proposer->source;
    guint count = node_count(list, SLOT_ITEM);

    for (const Node *a = node_child(list, SLOT_ITEM); a != NULL; a = node_next(a)) {
        double prior = node_is(list, IS(ARGUMENTS)) ? 1 : 0.3;

        for (const Node *b = node_next(a); b != NULL;
             b = count <= MOST_SWAPPED ? node_next(b) : NULL) {
            propose_text(proposer, a->start, b->end,
                         format(proposer, "%.*s%.*s%.*s", TEXT_ARGS(source_text(source, b)),
                                TEXT_ARGS(source_slice(source, a->end, b->start)),
                                TEXT_ARGS(source_text(source, a))),
                         0, prior);
            prior /= 2;
        }
    }
}

void drop_item(Proposer *proposer, const Node *list)
{
    const Node *previous = NULL;

    proposer->flags |= CANDIDATE_REMOVES;
    for (const Node *item = node_child(list, SLOT_ITEM); item != NULL; item = node_next(item)) {
        const Node *next = node_next(item);
        double prior = node_is(list, IS(ARGUMENTS)) && next != NULL ? 0.2 : 1;

        if (next != NULL)
            propose_text(proposer, item->start, next->start, "", 0, prior);
        else if (previous != NULL)
            propose_text(proposer, previous->end, item->end, "", 0, prior);
        else
            propose_text(proposer, list->start + 1, list->end - 1, "", 0, prior / 2);
        previous = item;
    }
}

/* Adds an item before `next`, or last if that is NULL, laid out like its neighbours. */
static void propose_item(Proposer *proposer, const Node *list, const Node *next, Expression item,
                         double prior)
{
    const Source *source = proposer->source;
    const Node *last = NULL;

    EACH_CHILD (child, list)
        last = child;
    prior *= item.weight;
    if (last == NULL) {
        propose_text(proposer, list->start + 1, list->end - 1,
                     node_is(list, IS(OBJECT)) ? format(proposer, " %s ", item.text) : item.text,
                     item.traits, prior);
        return;
    }

    const Node *beside = next != NULL ? next : last;
    Text indent = source_indent(source, beside->start);
    const char *space =
        indent.data + indent.size == source->text.data + beside->start
            ? format(proposer, "%s%.*s", source_line_break(source), TEXT_ARGS(indent))
            : " ";
    Edit edit = {proposer->suspicion->unit, .start = next != NULL ? next->start : last->end};

    edit.end = edit.start;
    edit.text = (char *)(next != NULL ? format(proposer, "%s,%s", item.text, space)
                                      : format(proposer, ",%s%s", space, item.text));
    edit_anchor_at(&edit, list);
    propose_edit(proposer, &edit, item.traits, prior);
}

static gboolean has_item(const Source *source, const Node *list, Text text)
{
    EACH_CHILD (item, list)
        if (text_equal(source_text(source, node_is(item, IS(PAIR)) ? item + 1 : item), text))
            return TRUE;
    return FALSE;
}

static void add_argument(Proposer *proposer, const Node *list)
{
    const Source *source = proposer->source;
    guint count = node_count(list, SLOT_ITEM);
    Text callee = source_callee_name(source, node_parent(list));
    double short_of = 0.25;

    /* Other calls of the same function may show what is missing. */
    EACH (const Stock, stock, proposer->larder->calls) {
        const Node *other = node_child(stock->first, SLOT_ARGUMENTS);
        const Node *extra = node_child(other, SLOT_ITEM);

        for (guint i = 0; extra != NULL && i < count; i++)
            extra = node_next(extra);
        if (extra == NULL || !text_equal(source_callee_name(source, stock->first), callee))
            continue;
        short_of = 0.7;
        if (terms_stranger(terms_of(proposer->suspicion), source, extra) == NULL)
            propose_item(proposer, list, NULL, expression_of(proposer, extra), 1);
    }
    EACH_TERM (term, proposer) {
        double fresh = has_item(source, list, text_of(term->expression.text)) ? 0.1 : 1;

        propose_item(proposer, list, NULL, term->expression, short_of * fresh);
        for (const Node *next = node_child(list, SLOT_ITEM); next != NULL && term->is_local;
             next = node_next(next))
            propose_item(proposer, list, next, term->expression, short_of * fresh * 0.15);
    }
    EACH_IDIOM (idiom, proposer->words->constants)
        propose_item(proposer, list, NULL,
                     expression_idiom(proposer, idiom, (Expression){0}, (Expression){0}),
                     short_of * 0.6);
}

static void add_clue_words(Proposer *proposer, const Node *list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    char quote = proposer->larder->quote;

    proposer->flags |= CANDIDATE_BORROWS;
    EACH (const char, clue, pantry_clues(proposer->pantry, proposer->lead)) {
        Text rest = text_of(clue);

        for (Text word; text_next_token(&rest, &word);) {
            const char *text = format(proposer, "%c%.*s%c", quote, TEXT_ARGS(word), quote);

            if (word.size <= LONGEST_ELEMENT && strchr("'\"\\", *word.data) == NULL &&
                g_ascii_isgraph(*word.data) && g_hash_table_add(seen, (gpointer)text))
                propose_item(proposer, list, NULL, expression_atom(text, KIND_STRING), 0.15);
        }
    }
}

static void add_element(Proposer *proposer, const Node *list)
{
    const Source *source = proposer->source;
    const Node *first = node_child(list, SLOT_ITEM);

    EACH (const Stock, stock, proposer->larder->literals)
        if ((first == NULL || stock->first->role == first->role) &&
            !has_item(source, list, source_text(source, stock->first)))
            propose_item(proposer, list, NULL, expression_of(proposer, stock->first),
                         (first != NULL ? 0.8 : 0.05) * stock_nearness(stock, source, list));
    EACH_TERM (term, proposer) {
        double prior = (node_is(first, IS_LITERAL) ? 0.03 : 0.4) *
                       fit(term->expression.kinds, kinds_of(proposer, first));

        propose_item(proposer, list, NULL, term->expression, prior);
        if (first != NULL)
            propose_item(proposer, list, first, term->expression, prior / 2);
    }
    if (node_is(first, IS(STRING)))
        add_clue_words(proposer, list);
}

static void add_property(Proposer *proposer, const Node *object)
{
    const Source *source = proposer->source;
    const Terms *terms = terms_of(proposer->suspicion);

    EACH_IDIOM (idiom, proposer->words->properties)
        if (!has_item(source, object, (Text){idiom->template, strcspn(idiom->template, ":")}))
            propose_item(proposer, object, node_child(object, SLOT_ITEM),
                         expression_atom(idiom->template, 0), idiom->commonness);
    EACH (const Stock, stock, proposer->larder->objects) {
        guint shared = 0;

        EACH_CHILD (item, stock->first)
            shared += has_item(source, object,
                               source_text(source, node_is(item, IS(PAIR)) ? item + 1 : item));
        EACH_CHILD (item, stock->first)
            if (node_is(item, IS(PAIR) | IS(NAME)) && terms_stranger(terms, source, item) == NULL &&
                !has_item(source, object,
                          source_text(source, node_is(item, IS(PAIR)) ? item + 1 : item)))
                propose_item(proposer, object, NULL, expression_of(proposer, item),
                             shared > 0 ? 1 : 0.05);
    }
    EACH_TERM (term, proposer) {
        Expression property = term->expression;
        const char *dot = strrchr(property.text, '.');

        if (strchr(property.text, '[') != NULL ||
            g_str_equal(property.text, proposer->words->self) ||
            has_item(source, object, text_of(dot != NULL ? dot + 1 : property.text)))
            continue;
        if (dot != NULL)
            property.text = format(proposer, "%s: %s", dot + 1, property.text);
        propose_item(proposer, object, NULL, property, 0.5);
    }
}

void add_item(Proposer *proposer, const Node *list)
{
    if (node_is(list, IS(ARGUMENTS)))
        add_argument(proposer, list);
    else if (node_is(list, IS(ARRAY)))
        add_element(proposer, list);
    else
        add_property(proposer, list);
}

/* How likely a value is to be the one that lacks something around it. */
static double wrappable(const Proposer *proposer, const Node *node)
{
    const Node *parent = node_parent(node);

    if (node_is(node, IS_LITERAL | IS(FUNCTION) | IS(CLASS) | IS(PARENTHESES) | IS(ASSIGN) |
                          IS(EXPRESSION) | IS(OBJECT)) ||
        node->slot == SLOT_CALLEE || node_is(parent, IS(EFFECT)) || node->slot == SLOT_STEP)
        return 0;
    if (expression_is_tested(proposer->source, node))
        return node_is(node, IS_VARIABLE) ? 0.2 : 0;
    return node_has(node, NODE_DELIMITED) ? 1 : 0.6;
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

        double near = prior * stock_nearness(stock, source, node);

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

    if (node->slot == SLOT_CALLEE || node_is(node_parent(node), IS(EFFECT)))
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

void supply_default(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *parent = node_parent(node);
    Expression value = expression_of(proposer, node);
    double prior = (value.kinds & KIND_NOTHING) ? crash_odds(proposer)
                   : value.kinds == 0           ? 0.25
                                                : 0;

    if (prior == 0 || wrappable(proposer, node) == 0)
        return;
    if (node->slot == SLOT_OBJECT && proposer->words->optional_member != NULL &&
        node_has(parent, NODE_VALUE) && source->text.data[node->end] != '?') {
        const Node *chain = parent;

        while (chain->slot == SLOT_OBJECT)
            chain = node_parent(chain);
        if (node_has(chain, NODE_VALUE))
            propose_text(
                proposer, node->start, node->end,
                format(proposer, "%s%s%s", value.text, proposer->words->optional_member,
                       node_is(parent, IS(INDEX)) ? "." : ""),
                0,
                prior * (memmem(source->text.data, source->text.size, "?.", 2) != NULL ? 1 : 0.15));
    }
    if (expression_is_tested(source, node))
        return;
    prior *= node_has(node, NODE_DELIMITED) ? 1
             : node->slot == SLOT_OBJECT || expression_is(source, parent, OPERATOR_ARITHMETIC)
                 ? 0.3
                 : 0.01;
    EACH_IDIOM (idiom, proposer->words->constants)
        propose_expression(
            proposer, node,
            expression_join(proposer, value, proposer->words->or,
                            expression_idiom(proposer, idiom, (Expression){0}, (Expression){0})),
            prior * (value.kinds == KIND_NOTHING || value.kinds == 0 || (value.kinds & idiom->gives)
                         ? 1
                         : 0.2));
    EACH_TERM (term, proposer)
        if (term->expression.kinds != KIND_NOTHING && term->expression.kinds != KIND_FUNCTION)
            propose_expression(
                proposer, node,
                expression_join(proposer, value, proposer->words->or, term->expression),
                0.25 * prior);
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
                !g_str_equal(term->expression.text, first.text) && tried++ < partners)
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
    if (!node_has(node, NODE_DELIMITED))
        return;

    /* Wholly new expressions: a term in place of a larger expression, or made of two terms. */
    proposer->flags |= node_is(node, IS_VARIABLE | IS_LITERAL) ? 0 : CANDIDATE_REMOVES;
    EACH_TERM (term, proposer) {
        Expression first = term->expression;

        propose_expression(proposer, node, first, 0.5 * prior * fit(first.kinds, value.kinds));
        if (first.kinds & (KIND_NUMBER | KIND_STRING | KIND_LIST) && firsts++ < MOST_FIRSTS) {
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
