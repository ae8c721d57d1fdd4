/* Enumerates the conditions that could be tested at a statement. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum {
    MOST_CLAUSES = 500,
    MOST_SUBJECTS = 28,
    MOST_PAIRED = 10,
    MOST_ARGUED = 4,
    MOST_RANGES = 6,
    MOST_RENAMINGS = 6,
    LARGEST_SIBLING = 16
};

typedef struct {
    Proposer *proposer;
    GArray *clauses;
} Enumeration;

static void add(Enumeration *enumeration, Expression clause, double weight)
{
    weight *= typing_tests(typing_at(enumeration->proposer), clause);
    if (weight == 0 || clause.weight == 0)
        return;
    clause.weight *= weight * familiarity(enumeration->proposer, clause.text);
    if (clause.weight > 1e-4)
        g_array_append_val(enumeration->clauses, clause);
}

static void compare(Enumeration *enumeration, Expression left, Expression right, gboolean ordered,
                    double weight)
{
    for (const Operator *row = enumeration->proposer->words->operators; row->token != NULL; row++)
        if (row->commonness > 0.5 &&
            (row->class == OPERATOR_EQUALITY || (ordered && row->class == OPERATOR_ORDER)))
            add(enumeration, expression_join(enumeration->proposer, left, row->token, right),
                weight * row->commonness);
}

/* Literals that the file compares with are likelier than those that it only uses. */
static void compare_with_literals(Enumeration *enumeration, Expression subject)
{
    Proposer *proposer = enumeration->proposer;
    const Source *source = proposer->source;

    EACH (const Stock, stock, proposer->larder->literals) {
        Expression literal = expression_of(proposer, stock->first);
        double weight = 0.04;

        if (literal.kinds == KIND_REGEX ? !(subject.kinds & KIND_STRING)
                                        : !(literal.kinds & subject.kinds))
            continue;
        EACH (const Node, use, stock->all)
            if (expression_is(source, node_parent(use), OPERATOR_EQUALITY))
                weight = MAX(
                    weight,
                    text_is(source_text(source, node_parent(use) + 1), subject.text) ? 0.6 : 0.15);
        literal.weight = stock_nearness(stock, source, proposer->suspicion->node);
        if (literal.kinds != KIND_REGEX)
            compare(enumeration, subject, literal, FALSE, weight);
        else
            EACH_IDIOM (idiom, proposer->words->predicates)
                if (idiom->takes == KIND_REGEX)
                    add(enumeration, expression_idiom(proposer, idiom, literal, subject), 1);
    }
}

static gboolean is_dereferenced(const Proposer *proposer, const char *term)
{
    EACH_OWN (node, proposer->suspicion->node)
        if (node->slot == SLOT_OBJECT && text_is(source_text(proposer->source, node), term))
            return TRUE;
    return FALSE;
}

static void add_both_ways(Enumeration *enumeration, Expression clause, double weight)
{
    add(enumeration, clause, weight);
    add(enumeration, expression_not(enumeration->proposer, clause), weight);
}

/* Whether an object is there, and what its methods of one parameter say of the other terms. */
static void ask_object(Enumeration *enumeration, Expression object, double odds_of_missing)
{
    Proposer *proposer = enumeration->proposer;
    const Typing *typing = typing_at(proposer);
    const Type *type = typing_of_text(typing, object.text);
    const GPtrArray *members = typing_members(typing, object.text);
    const char *const tokens[] = {proposer->words->equal, proposer->words->unequal};

    for (gsize i = 0; i < G_N_ELEMENTS(tokens) && type != NULL && !type->primitive; i++) {
        Expression test =
            expression_join(proposer, object, tokens[i],
                            expression_atom(proposer->words->types->nothing, KIND_NOTHING));

        add(enumeration, test, 0.7 * odds_of_missing);
    }
    if (members == NULL || !(object.kinds & KIND_OBJECT))
        return;
    EACH (const Member, method, members) {
        guint paired = 0;

        if (method->takes == NULL || method->takes->len != 1 || method->shared ||
            method->type->kinds != KIND_BOOLEAN ||
            !proposer->words->types->is_pure(text_of(method->name)))
            continue;

        /* `equals` takes anything, but is meant for its object's own kind. */
        const Type *wanted = method->takes->pdata[0];
        gboolean compares = g_str_equal(method->name, proposer->words->types->equals);

        EACH_TERM (other, proposer) {
            const Type *given = typing_of_text(typing, other->expression.text);

            if (!g_str_equal(other->expression.text, object.text) &&
                (compares ? types_are_related(type, given) : type_takes(wanted, given)) &&
                paired++ < MOST_ARGUED)
                add_both_ways(enumeration,
                              (Expression){format(proposer, "%s.%s(%s)", object.text, method->name,
                                                  other->expression.text),
                                           BINDS_ATOM, object.traits, KIND_BOOLEAN,
                                           object.weight * other->expression.weight},
                              0.25);
        }
    }
}

/* That a value is of the class that the statement, or the code that it governs, casts it to. */
static void check_casts(Enumeration *enumeration)
{
    Proposer *proposer = enumeration->proposer;
    const TypeWords *words = proposer->words->types;

    EACH_UNDER (cast, proposer->suspicion->node) {
        const Node *value = node_is(cast, IS(CAST)) ? node_child(cast, SLOT_OPERAND) : NULL;
        const Node *type = value != NULL ? node_child(cast, SLOT_TYPE) : NULL;

        if (type == NULL || node_has(value, TRAITS) || kinds_of(proposer, value) == KIND_NUMBER ||
            terms_stranger(terms_of(proposer->suspicion), proposer->source, value) != NULL)
            continue;

        Text written = source_text(proposer->source, type);
        const char *name = keep(proposer, written);

        /* What is tested is the class, without its type arguments. */
        written.size = strcspn(name, "<");
        add_both_ways(enumeration,
                      expression_idiom(proposer, &words->is_instance,
                                       expression_of(proposer, value),
                                       expression_atom(keep(proposer, written), 0)),
                      strstr(proposer->lead->message, words->miscast) != NULL ? 4 : 0.5);
    }
}

static void test_term(Enumeration *enumeration, const Term *term)
{
    Proposer *proposer = enumeration->proposer;
    Expression subject = term->expression;
    gboolean flag = subject.kinds == 0 || (subject.kinds & (KIND_BOOLEAN | KIND_NOTHING));
    double weight = flag ? 1 : 0.25;

    if ((subject.kinds & KIND_NOTHING) && is_dereferenced(proposer, subject.text))
        weight = crash_odds(proposer);
    if (typing_at(proposer) != NULL)
        ask_object(enumeration, subject, MAX(weight, 1));
    add(enumeration, subject, weight);
    add(enumeration, expression_not(proposer, subject), weight);
    EACH_IDIOM (idiom, proposer->words->predicates) {
        guint paired = 0;

        if (idiom->also_takes == 0)
            add(enumeration, expression_idiom(proposer, idiom, subject, (Expression){0}),
                fit(subject.kinds, idiom->takes));
        else if (subject.kinds & idiom->takes)
            EACH_TERM (other, proposer)
                if (other != term && (other->expression.kinds & idiom->also_takes) &&
                    paired++ < MOST_PAIRED)
                    add(enumeration, expression_idiom(proposer, idiom, subject, other->expression),
                        1);
    }
    compare_with_literals(enumeration, subject);
}

static void pair_terms(Enumeration *enumeration, const Term *term)
{
    guint comparable = term->expression.kinds & (KIND_NUMBER | KIND_STRING | KIND_OBJECT);
    guint paired = 0;

    EACH_TERM (other, enumeration->proposer) {
        guint shared = comparable & other->expression.kinds;
        const Typing *typing = typing_at(enumeration->proposer);
        /* Objects that the compiler lets be compared are few, and worth it. */
        double of_objects = typing != NULL ? name_odds(text_of(term->expression.text),
                                                       text_of(other->expression.text))
                                           : 0.1;

        if (other > term && shared != 0 &&
            types_are_related(typing_of_text(typing, term->expression.text),
                              typing_of_text(typing, other->expression.text)) &&
            paired++ < MOST_PAIRED)
            compare(enumeration, term->expression, other->expression, shared & KIND_NUMBER,
                    shared & KIND_OBJECT ? of_objects : 0.35);
    }
}

/* Whether a value was seen to have the members that a clause asks of `from`. An object may lack one
 * just now, but a number will never have it. */
static double suits_members(Proposer *proposer, const Node *clause, Text from, Expression value)
{
    const Source *source = proposer->source;
    json_t *members = terms_members(terms_of(proposer->suspicion), text_of(value.text));

    if (members == NULL || value.kinds == KIND_NOTHING)
        return 1;
    EACH_UNDER (node, clause) {
        const Node *field = node_is(node, IS(MEMBER)) ? node + 1 + node[1].size : NULL;

        if (field != NULL && text_equal(source_text(source, node + 1), from) &&
            json_object_get(members, keep(proposer, source_text(source, field))) == NULL)
            return value.kinds & KIND_OBJECT ? 0.15 : 0;
    }
    return 1;
}

/* A sibling's clause about one variable, asked of another. */
static void rename_sibling(Enumeration *enumeration, const Node *clause, const Node *name,
                           double weight)
{
    Proposer *proposer = enumeration->proposer;
    Text from = source_text(proposer->source, name);
    guint kinds = terms_kinds(terms_of(proposer->suspicion), from);
    guint renamings = 0;

    EACH_TERM (term, proposer) {
        Expression renamed = expression_of(proposer, clause);
        const Expression *to = &term->expression;
        double suits = term->is_local ? suits_members(proposer, clause, from, *to) : 0;

        if (suits == 0 || text_is(from, to->text) || to->kinds == KIND_FUNCTION ||
            !types_are_related(typing_of_text(typing_at(proposer), keep(proposer, from)),
                               typing_of_text(typing_at(proposer), to->text)))
            continue;
        if (node_is(clause, IS(BINARY)) &&
            text_is(source_text(proposer->source, clause + 1), to->text))
            continue;
        if (renamings++ == MOST_RENAMINGS)
            break;
        renamed.text = rename_in(proposer, clause, from, to->text);
        renamed.traits |= to->traits;
        renamed.weight =
            suits * to->weight * MAX(fit(to->kinds, kinds | KIND_NOTHING * (kinds != 0)), 0.7);
        add(enumeration, renamed, weight);
        if (!node_is(clause, IS(BINARY)))
            add(enumeration, expression_not(proposer, renamed), weight);
    }
}

static const Node *first_subject(const Node *clause)
{
    EACH_UNDER (name, clause)
        if (node_is(name, IS(NAME)) && name->slot != SLOT_CALLEE &&
            !(name->slot == SLOT_OBJECT && node_parent(name)->slot == SLOT_CALLEE &&
              name + 3 < clause + clause->size))
            return name;
    return NULL;
}

static void borrow_siblings(Enumeration *enumeration)
{
    Proposer *proposer = enumeration->proposer;
    const Source *source = proposer->source;
    const Terms *terms = terms_of(proposer->suspicion);
    const Node *statement = proposer->suspicion->node;

    EACH (const Stock, stock, proposer->larder->clauses) {
        const Node *clause = stock->first;

        if (clause->size > LARGEST_SIBLING)
            continue;

        const Node *stranger = terms_stranger(terms, source, clause);
        double near = stock_nearness(stock, source, statement);
        double brevity = expression_is(source, clause, OPERATOR_LOGICAL) ? 0.4 : 1;
        gboolean is_own = FALSE;

        EACH (const Node, use, stock->all)
            is_own |= node_statement(use) == statement;
        if (stranger == NULL) {
            add(enumeration, expression_of(proposer, clause), 0.8 * near * brevity);
            add(enumeration, expression_negate(proposer, clause), 0.7 * near * brevity * brevity);
        }

        const Node *subject = stranger != NULL ? stranger : first_subject(clause);

        if (subject != NULL && (is_own || near > 0.1))
            rename_sibling(enumeration, clause, subject, is_own ? 1 : 0.25 * near * brevity);
    }
}

static Expression number(Proposer *proposer, gint64 value)
{
    return expression_atom(format(proposer, "%" G_GINT64_FORMAT, value), KIND_NUMBER);
}

/* That `list[at]` exists, or that it does not. */
static void check_range(Enumeration *enumeration, const Node *list, const Node *at, double weight)
{
    Proposer *proposer = enumeration->proposer;
    const Source *source = proposer->source;
    const Node *offset = node_child(at, SLOT_RIGHT);
    Expression index = expression_of(proposer, at);

    if (node_is(offset, IS(NUMBER)) && text_is(source_token(source, at), "-")) {
        Expression base = expression_of(proposer, at + 1);
        gint64 least = g_ascii_strtoll(keep(proposer, source_text(source, offset)), NULL, 10);

        add(enumeration, expression_join(proposer, base, ">", number(proposer, least - 1)), weight);
        add(enumeration, expression_join(proposer, base, "<", number(proposer, least)), weight);
        return;
    }
    EACH_IDIOM (idiom, proposer->words->wrappers) {
        if (idiom->gives != KIND_NUMBER || !(idiom->takes & KIND_LIST))
            continue;

        Expression size =
            expression_idiom(proposer, idiom, expression_of(proposer, list), (Expression){0});

        /* For the first item, people test whether the list is empty. */
        size.weight = node_is(at, IS(UNARY)) || text_is(source_text(source, at), "0") ? 0.1 : 1;
        add(enumeration, expression_join(proposer, index, "<", size), weight);
        add(enumeration, expression_join(proposer, index, ">=", size), weight);
    }
}

/* For each element that the statement takes, or the code that it governs does. */
static void check_ranges(Enumeration *enumeration)
{
    Proposer *proposer = enumeration->proposer;
    const Terms *terms = terms_of(proposer->suspicion);
    guint checked = 0;

    EACH_UNDER (node, proposer->suspicion->node) {
        const Node *at = node_is(node, IS(INDEX)) ? node + 1 + node[1].size : NULL;

        if (at == NULL || !node_holds(node, at) || node_has(node, TRAIT_EFFECTS) ||
            node_is(at, IS(STRING) | IS(SLICE)) || kinds_of(proposer, node + 1) == KIND_OBJECT ||
            terms_stranger(terms, proposer->source, node) != NULL)
            continue;
        if (checked++ < MOST_RANGES)
            check_range(enumeration, node + 1, at, 0.4 * crash_odds(proposer));
    }
}

/* Whether an `if` around the statement has already decided a clause, one way or the other. */
static gboolean is_settled(Proposer *proposer, const char *clause)
{
    const Node *statement = proposer->suspicion->node;
    const Node *branch =
        node_parent(statement)->slot == SLOT_THEN ? node_parent(statement) : statement;
    const Node *condition =
        branch->slot == SLOT_THEN ? node_child(node_parent(branch), SLOT_CONDITION) : NULL;

    return condition != NULL &&
           text_equal(negation_strip(proposer->words, source_text(proposer->source, condition)),
                      negation_strip(proposer->words, text_of(clause)));
}

static int by_weight(const void *a, const void *b)
{
    double first = ((const Expression *)a)->weight;
    double second = ((const Expression *)b)->weight;

    return (first < second) - (first > second);
}

const GArray *clauses_for(Proposer *proposer)
{
    Terms *terms = terms_of(proposer->suspicion);

    if (terms->clauses != NULL)
        return terms->clauses;

    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Expression));
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    Enumeration enumeration = {proposer, all};
    guint subjects = 0;

    EACH_TERM (term, proposer) {
        if (term->expression.kinds == KIND_FUNCTION ||
            g_str_equal(term->expression.text, proposer->words->self))
            continue;
        if (subjects++ < MOST_SUBJECTS) {
            test_term(&enumeration, term);
            pair_terms(&enumeration, term);
        } else {
            add(&enumeration, term->expression, 1);
            add(&enumeration, expression_not(proposer, term->expression), 1);
        }
    }
    borrow_siblings(&enumeration);
    check_ranges(&enumeration);
    if (typing_at(proposer) != NULL)
        check_casts(&enumeration);
    g_array_sort(all, by_weight);

    terms->clauses = g_array_new(FALSE, FALSE, sizeof(Expression));
    for (guint i = 0; i < all->len && terms->clauses->len < MOST_CLAUSES; i++) {
        Expression clause = g_array_index(all, Expression, i);

        if (g_hash_table_add(kept, (gpointer)clause.text) && !is_settled(proposer, clause.text)) {
            clause.text = g_string_chunk_insert(terms->strings, clause.text);
            g_array_append_val(terms->clauses, clause);
        }
    }
    return terms->clauses;
}
