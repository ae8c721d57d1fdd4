#include "repair/typing.h"

#include <stdlib.h>
#include <string.h>

#include "model/each.h"
#include "syntax/expression.h"

enum { MOST_OWN_QUESTIONS = 120, MOST_DERIVED = 48 };

#define BY_CHANCE 0.05
#define OVERLOADED 3.0

/* What a derived term's weight is, against that of its object. */
#define MEMBER_SHARE 0.1
#define FAMILIAR_SHARE 0.45 /* if the file uses that member somewhere */
#define OWN_WEIGHT 0.3      /* of the object whose members need no qualifying */

typedef struct {
    const Type *type;
    const GPtrArray *members;
} Known;

static gpointer key_of(Text text)
{
    return HASH_KEY(hash_data(text.data, text.size));
}

static const TypeWords *words_of(const Source *source)
{
    return source->language->vocabulary->types;
}

/* What is asked about a node. A type is asked about through a value of it. */
static char *question_for(const Source *source, const Node *node)
{
    Text text = source_text(source, node);

    return node_is(node, IS(TYPE)) ? words_of(source)->sample(text) : text_copy(text);
}

GPtrArray *typing_questions(Suspicion *suspicion)
{
    Terms *terms = terms_of(suspicion);
    GPtrArray *questions = g_ptr_array_new();
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < terms->list->len; i++) {
        const char *text = g_array_index(terms->list, Term, i).expression.text;

        g_hash_table_add(asked, (gpointer)text);
        g_ptr_array_add(questions, (gpointer)text);
    }
    EACH_OWN (node, suspicion->node) {
        gboolean is_class = node_is(node, IS(TYPE)) && !node_has(node, TRAIT_ROOTED) &&
                            (node->slot == SLOT_TYPE || node->slot == SLOT_OBJECT);

        if ((!node_has(node, NODE_VALUE | NODE_TARGET) && !is_class) || node->slot == SLOT_CALLEE ||
            node_has(node, TRAIT_ROOTED) || node_is(node, IS(PARENTHESES)) ||
            questions->len >= terms->list->len + MOST_OWN_QUESTIONS)
            continue;

        g_autofree char *question = question_for(suspicion->unit->source, node);
        char *kept = g_string_chunk_insert(terms->strings, question);

        if (g_hash_table_add(asked, kept))
            g_ptr_array_add(questions, kept);
    }
    return questions;
}

static void know(Terms *terms, const char *text, guint more_kinds, Known known)
{
    g_hash_table_insert(terms->typing->known, key_of(text_of(text)),
                        g_memdup2(&known, sizeof known));
    terms_learn(terms, text, known.type->kinds | more_kinds, NULL);
}

static const Known *known_as(const Typing *typing, Text text)
{
    return g_hash_table_lookup(typing->known, key_of(text));
}

/* Whether a failure for want of a value names this variable or method as where it was missing. */
static gboolean was_missing(const Source *source, const Test *lead, const char *text)
{
    const char *const *sign = source->language->vocabulary->missing_value;

    while (*sign != NULL && strstr(lead->message, *sign) == NULL)
        sign++;
    return *sign != NULL && words_of(source)->blames(lead->message, text);
}

static void read_place(Typing *typing, const json_t *place)
{
    gsize i;
    json_t *around;

    typing->returns =
        catalogue_type(typing->catalogue, json_string_value(json_object_get(place, "returns")));
    json_array_foreach (json_object_get(place, "around"), i, around)
        EACH (Member, member,
              catalogue_members(typing->catalogue, json_object_get(around, "members")))
            if (*member->name != '\0' &&
                (member->shared || !json_is_true(json_object_get(around, "shared"))))
                g_ptr_array_add(typing->at_hand, member);
}

typedef struct {
    Term term;
    const Type *type;
} Derived;

typedef struct {
    Terms *terms;
    const TypeWords *words;
    GHashTable *familiar; /* the hashes of the names that the file has after a dot, or calls */
    Text function;        /* the name of the one around the statement */
    GArray *found;        /* of Derived */
} Derivation;

/* The fields and accessors of an object, which is NULL for those at hand. */
static void derive(Derivation *derivation, const char *object, const GPtrArray *members,
                   double weight)
{
    EACH (const Member, member, members) {
        Text name = text_of(member->name);
        gboolean is_method = member->takes != NULL;

        if (member->type->kinds == 0 || (member->shared && object != NULL) ||
            (is_method && (member->takes->len > 0 || !derivation->words->is_pure(name) ||
                           (object == NULL && text_equal(name, derivation->function)))))
            continue;

        g_autofree char *text = g_strconcat(object != NULL ? object : "", object != NULL ? "." : "",
                                            member->name, is_method ? "()" : "", NULL);
        gboolean familiar = g_hash_table_contains(derivation->familiar, key_of(name)) ||
                            text_among(name, derivation->words->measures);
        Derived derived = {{{NULL, BINDS_ATOM, 0, member->type->kinds,
                             weight * (familiar ? FAMILIAR_SHARE : MEMBER_SHARE)},
                            !is_method && !member->constant,
                            FALSE},
                           member->type};
        g_autofree char *qualified = g_strconcat(
            derivation->terms->typing->source->language->vocabulary->self, ".", text, NULL);

        if (known_as(derivation->terms->typing, text_of(text)) != NULL ||
            known_as(derivation->terms->typing, text_of(qualified)) != NULL)
            continue;
        derived.term.expression.text = g_string_chunk_insert(derivation->terms->strings, text);
        g_array_append_val(derivation->found, derived);
    }
}

static int by_weight(const void *a, const void *b)
{
    double first = ((const Derived *)a)->term.expression.weight;
    double second = ((const Derived *)b)->term.expression.weight;

    return (first < second) - (first > second);
}

static void add_derived_terms(Suspicion *suspicion)
{
    Terms *terms = suspicion->terms;
    const Source *source = suspicion->unit->source;
    const Node *function = node_ancestor(suspicion->node, IS(FUNCTION));
    g_autoptr(GHashTable) familiar = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Derived));
    Derivation derivation = {
        terms, words_of(source), familiar,
        function != NULL ? source_function_name(source, function) : text_of(""), found};

    EACH_UNDER (node, source->root)
        if (node_is(node, IS(FIELD)) && node->slot != SLOT_NAME)
            g_hash_table_add(familiar, key_of(source_text(source, node)));
    derive(&derivation, NULL, terms->typing->at_hand, OWN_WEIGHT);
    for (guint i = 0; i < terms->list->len; i++) {
        const Term *term = &g_array_index(terms->list, Term, i);
        const Known *known = known_as(terms->typing, text_of(term->expression.text));

        if (term->is_local && known->members != NULL && known->type->width == 0 &&
            !g_str_equal(term->expression.text, source->language->vocabulary->self))
            derive(&derivation, term->expression.text, known->members, term->expression.weight);
    }
    g_array_sort(found, by_weight);
    for (guint i = 0; i < MIN(found->len, MOST_DERIVED); i++) {
        const Derived *derived = &g_array_index(found, Derived, i);

        know(terms, derived->term.expression.text, 0, (Known){derived->type, NULL});
        g_array_append_val(terms->list, derived->term);
    }
}

/* The fields that the class inherits are in scope too, though the file does not declare them. */
static void widen_scope(Terms *terms)
{
    EACH (const Member, member, terms->typing->at_hand)
        if (member->takes == NULL && !g_hash_table_contains(terms->scope, member->name))
            g_hash_table_insert(terms->scope, g_strdup(member->name), NULL);
}

void typing_learn(Suspicion *suspicion, const Test *lead, Catalogue *catalogue,
                  const GPtrArray *questions, const json_t *values, const json_t *place)
{
    Terms *terms = suspicion->terms;
    Typing *typing = terms->typing = g_new(Typing, 1);

    *typing = (Typing){catalogue_ref(catalogue), suspicion->unit->source,
                       g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new(), NULL};
    read_place(typing, place);
    for (guint i = 0; i < questions->len; i++) {
        const json_t *value = json_array_get(values, i);
        const Type *type = catalogue_type(catalogue, json_string_value(json_array_get(value, 0)));

        if (type != NULL)
            know(terms, questions->pdata[i],
                 !type->primitive && was_missing(typing->source, lead, questions->pdata[i])
                     ? KIND_NOTHING
                     : 0,
                 (Known){type, catalogue_members(catalogue, json_array_get(value, 1))});
    }
    for (guint i = terms->list->len; i-- > 0;)
        if (terms_kinds(terms, text_of(g_array_index(terms->list, Term, i).expression.text)) == 0)
            g_array_remove_index(terms->list, i);
    widen_scope(terms);
    add_derived_terms(suspicion);
}

void typing_free(Typing *typing)
{
    catalogue_unref(typing->catalogue);
    g_hash_table_unref(typing->known);
    g_ptr_array_unref(typing->at_hand);
    g_free(typing);
}

static const Known *known_at(const Typing *typing, const Node *node)
{
    if (!node_is(node, IS(TYPE)))
        return node != NULL ? known_as(typing, source_text(typing->source, node_unwrap(node)))
                            : NULL;

    g_autofree char *question = question_for(typing->source, node);

    return known_as(typing, text_of(question));
}

const Type *typing_of(const Typing *typing, const Node *node)
{
    const Known *known = known_at(typing, node);

    return known != NULL ? known->type : NULL;
}

const Type *typing_of_text(const Typing *typing, const char *text)
{
    const Known *known = typing != NULL ? known_as(typing, text_of(text)) : NULL;

    return known != NULL ? known->type : NULL;
}

const GPtrArray *typing_members(const Typing *typing, const char *text)
{
    const Known *known = known_as(typing, text_of(text));

    return known != NULL ? known->members : NULL;
}

const GPtrArray *typing_members_of(const Typing *typing, const Node *object)
{
    const Known *known = known_at(typing, object);

    return object == NULL ? typing->at_hand : known != NULL ? known->members : NULL;
}

gboolean member_suits(const Member *member, const Node *object)
{
    return *member->name != '\0' &&
           (object == NULL || (member->shared != 0) == node_is(object, IS(TYPE)));
}

static gboolean is_called(const Typing *typing, const Invocation *invocation, const Member *member)
{
    return text_is(source_text(typing->source, invocation->name), member->name) &&
           member_takes(member, invocation->arguments, invocation->count);
}

gboolean typing_invocation(const Typing *typing, const Node *call, Invocation *invocation)
{
    const Node *callee = node_child(call, SLOT_CALLEE);
    const Node *arguments = node_child(call, SLOT_ARGUMENTS);

    *invocation = (Invocation){node_child(callee, SLOT_OBJECT),
                               node_is(callee, IS(MEMBER)) ? node_child(callee, SLOT_KEY) : callee,
                               .count = 0};
    if (arguments == NULL || !node_is(call, IS(CALL) | IS(NEW)) ||
        node_count(arguments, SLOT_ITEM) > MOST_ARGUMENTS)
        return FALSE;
    invocation->members = typing_members_of(typing, callee != NULL ? invocation->object : call);
    if (invocation->members == NULL)
        return FALSE;
    EACH_CHILD (argument, arguments)
        invocation->arguments[invocation->count++] = typing_of(typing, argument);
    /* Of several overloads, the one that takes the least is the one that is chosen. */
    EACH (const Member, member, invocation->members)
        if (is_called(typing, invocation, member) &&
            (invocation->called == NULL ||
             member_takes(invocation->called, (const Type *const *)member->takes->pdata,
                          member->takes->len)))
            invocation->called = member;
    return TRUE;
}

static guint position_of(const Node *item)
{
    guint position = 0;

    while ((item = node_previous(item)) != NULL)
        position++;
    return position;
}

/* NULL if the place asks for no one type. */
static const Type *demanded(const Typing *typing, const Node *node)
{
    const Node *parent = node_parent(node);
    Invocation invocation;

    if (node_is(parent, IS(PARENTHESES)) ||
        (node_is(parent, IS(TERNARY)) && node->slot != SLOT_CONDITION))
        return demanded(typing, parent);
    if (node_is(parent, IS(RETURN)))
        return typing->returns;
    if (node_is(parent, IS(DECLARATOR)))
        return typing_of(typing, node_child(node_parent(parent), SLOT_TYPE));
    if (node_is(parent, IS(ASSIGN)) && node->slot == SLOT_RIGHT && parent->token_size == 1)
        return typing_of(typing, parent + 1);
    if (node_is(parent, IS(INDEX)) && node->slot == SLOT_VALUE)
        return typing_of(typing, node);
    if (node_is(parent, IS(ARGUMENTS)) &&
        typing_invocation(typing, node_parent(parent), &invocation) && invocation.called != NULL &&
        !invocation.called->variadic)
        return invocation.called->takes->pdata[position_of(node)];
    return NULL;
}

const Type *typing_wanted(const Typing *typing, const Node *node)
{
    const Type *type = demanded(typing, node);

    return type != NULL ? type : typing_of(typing, node);
}

static gboolean is_or_may_be(guint has, guint wanted)
{
    return has == 0 || (has & wanted) != 0;
}

double typing_holds(const Typing *typing, const Type *wanted, Expression value)
{
    const Type *type = typing_of_text(typing, value.text);

    if (wanted == NULL || type != NULL)
        return type_takes(wanted, type);
    if (value.kinds == KIND_NOTHING)
        return !wanted->primitive && wanted->kinds != 0;
    return wanted->universal || is_or_may_be(value.kinds, wanted->kinds);
}

static gboolean has_member(const GPtrArray *members, Text name)
{
    EACH (const Member, member, members)
        if (text_is(name, member->name))
            return TRUE;
    return FALSE;
}

/* As the operand of an operator, which takes any number for another and joins anything to text. */
static double replaces_operand(const Typing *typing, const Node *node, Expression with)
{
    const Type *own = typing_of(typing, node);
    const Type *other = typing_of_text(typing, with.text);
    const Type *whole = typing_of(typing, node_parent(node));

    if (own == NULL || with.kinds == 0)
        return 1;
    if (own->kinds == KIND_NOTHING)
        return other != NULL && !other->primitive ? 0.3 : 0;
    if (whole != NULL && whole->kinds == KIND_STRING && !(with.kinds & own->kinds))
        return 0.3;
    if (own->width > 0 && (with.kinds & KIND_NUMBER))
        return other != NULL && other->fractional && !own->fractional ? 0.2 : 1;
    return other != NULL ? types_are_related(own, other) : typing_holds(typing, own, with);
}

double typing_replaces(const Typing *typing, const Node *node, Expression with)
{
    const Node *parent = node_parent(node);

    if (typing == NULL)
        return 1;
    if (node_is(parent, IS(EFFECT)) || node->slot == SLOT_STEP || node->slot == SLOT_INIT)
        return (with.traits & TRAIT_EFFECTS) && with.binds >= BINDS_UNARY;
    if (expression_is_tested(typing->source, node))
        return typing_tests(typing, with);
    if (node->slot == SLOT_OBJECT && node_is(parent, IS(MEMBER)) &&
        typing_members(typing, with.text) != NULL)
        return has_member(typing_members(typing, with.text),
                          source_text(typing->source, node_child(parent, SLOT_KEY)));
    if (node->slot == SLOT_OBJECT && with.kinds == KIND_NOTHING)
        return 0;
    if (node_is(parent, IS(LOOP)))
        return is_or_may_be(with.kinds, KIND_LIST | KIND_OBJECT);

    const Type *wanted = demanded(typing, node);

    if (wanted == NULL)
        return replaces_operand(typing, node, with);
    /* Another overload may take it. */
    return MAX(typing_holds(typing, wanted, with),
               node_is(parent, IS(ARGUMENTS)) && (with.kinds & wanted->kinds & KIND_NUMBER)
                   ? BY_CHANCE
                   : 0);
}

double typing_tests(const Typing *typing, Expression condition)
{
    return typing == NULL || is_or_may_be(condition.kinds, KIND_BOOLEAN);
}

double typing_joins(const Typing *typing, Expression left, const Operator *row, Expression right)
{
    if (typing == NULL)
        return 1;
    if (row->class == OPERATOR_LOGICAL)
        return typing_tests(typing, left) * typing_tests(typing, right);
    if (row->class != OPERATOR_EQUALITY)
        return is_or_may_be(left.kinds, KIND_NUMBER) && is_or_may_be(right.kinds, KIND_NUMBER);
    /* Two strings are seldom the same object. */
    if (left.kinds & right.kinds & KIND_STRING)
        return 0;
    return (left.kinds & right.kinds & KIND_NUMBER) ||
           types_are_related(typing_of_text(typing, left.text), typing_of_text(typing, right.text));
}

double typing_overloads(const Typing *typing, const Node *arguments, const Node *next,
                        const Expression *added)
{
    Invocation invocation;

    if (typing == NULL || !typing_invocation(typing, node_parent(arguments), &invocation))
        return 1;

    guint position = next != NULL ? position_of(next) : invocation.count;
    const Type **at = invocation.arguments + position;
    double best = 0;

    if (added != NULL) {
        memmove(at + 1, at, (invocation.count++ - position) * sizeof(Type *));
        *at = NULL;
    } else {
        memmove(at, at + 1, (--invocation.count - position) * sizeof(Type *));
    }
    EACH (const Member, member, invocation.members) {
        if (!is_called(typing, &invocation, member))
            continue;
        if (member->variadic)
            best = MAX(best, 1);
        else if (added == NULL || typing_holds(typing, member->takes->pdata[position], *added) > 0)
            best = OVERLOADED;
    }
    return best;
}
