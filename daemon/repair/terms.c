#include "repair/terms.h"

#include <stdlib.h>

#include "repair/typing.h"
#include "syntax/instrument.h"
#include "syntax/scope.h"

enum { MOST_TERMS = 64, MOST_MEMBER_TERMS = 40, LARGEST_TERM = 9 /* nodes */ };

#define FAR_AWAY 0.06 /* the weight of a term that only other functions use */
#define UNUSED 0.02
#define NEGLECTED 1.5

typedef struct {
    guint kinds;
    json_t *members;
} Sight;

static void sight_free(gpointer data)
{
    json_decref(((Sight *)data)->members);
    g_free(data);
}

void terms_free(Terms *terms)
{
    g_hash_table_unref(terms->scope);
    g_array_unref(terms->list);
    g_hash_table_unref(terms->seen);
    g_string_chunk_free(terms->strings);
    g_clear_pointer(&terms->clauses, g_array_unref);
    g_clear_pointer(&terms->typing, typing_free);
    g_free(terms);
}

const Node *terms_viewpoint(const Suspicion *suspicion)
{
    const Node *condition = node_child(suspicion->node, SLOT_CONDITION);

    if (node_has(suspicion->node, NODE_MEMBER))
        EACH_OWN (value, suspicion->node)
            if (site_fits(value, SITE_VALUE))
                return value;
    return node_is(suspicion->node, IS(IF) | IS(LOOP)) && condition != NULL &&
                   site_fits(condition, SITE_VALUE)
               ? condition
               : suspicion->node;
}

const Node *terms_stranger(const Terms *terms, const Source *source, const Node *node)
{
    EACH_UNDER (name, node) {
        if (!node_is(name, IS(NAME)) || node_has(name, NODE_FOREIGN))
            continue;

        Text text = source_text(source, name);
        g_autofree char *copy = text_copy(text);
        const Node *binding = g_hash_table_lookup(terms->scope, copy);

        if (binding != NULL && node_has(name, NODE_TARGET) &&
            scope_is_out_of_reach(source, binding, terms->at))
            return name;
        /* The start of something rooted, such as an enumeration's name, may be in no scope. */
        if (binding == NULL && !text_among(text, source->language->vocabulary->library) &&
            !(node_is(node_parent(name), IS(MEMBER)) && node_has(node_parent(name), TRAIT_ROOTED) &&
              g_ascii_isupper(*copy)))
            return name;
    }
    return NULL;
}

/* What `self` means in a function is taken to be the same throughout its class, or its file. */
static gboolean self_carries(const Node *from, const Node *to)
{
    return node_ancestor(from, IS(CLASS)) == node_ancestor(to, IS(CLASS));
}

static double nearness(const Source *source, const Node *statement, const Node *use)
{
    const Node *function = node_ancestor(statement, IS(FUNCTION));
    double lines =
        abs((int)source_line(source, use->start) - (int)source_line(source, statement->start));

    if (function != NULL && node_holds(function, use))
        return MAX(1 / (1 + lines / 6), 0.15);
    return MAX(0.25 / (1 + lines / 30), FAR_AWAY);
}

typedef struct {
    const Suspicion *suspicion;
    Terms *terms;
    GHashTable *index; /* from a term's text to its place in the list, plus one */
} Gathering;

static Term *add_term(Gathering *gathering, Text text, guint traits, double weight)
{
    Terms *terms = gathering->terms;
    g_autofree char *copy = text_copy(text);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(gathering->index, copy));

    if (place == 0) {
        Term term = {
            {g_string_chunk_insert(terms->strings, copy), BINDS_ATOM, traits, 0, 0}, FALSE, FALSE};

        place = g_array_append_val(terms->list, term)->len;
        g_hash_table_insert(gathering->index, (gpointer)term.expression.text,
                            GUINT_TO_POINTER(place));
    }

    Term *term = &g_array_index(terms->list, Term, place - 1);

    term->expression.weight = MAX(term->expression.weight, weight);
    return term;
}

static gboolean is_term(const Gathering *gathering, const Node *node)
{
    const Source *source = gathering->suspicion->unit->source;
    const Node *root = node_chain_root(node);

    /* Where the compiler vets each term, what the function asks of its objects is worth having. */
    if (node_is(node, IS(CALL)) && source->language->vocabulary->types != NULL)
        return node->size <= LARGEST_TERM && node->region == gathering->suspicion->node->region &&
               !node_has(node, TRAITS | NODE_FROZEN) &&
               terms_stranger(gathering->terms, source, node) == NULL;
    if (!node_is(node, IS_VARIABLE | IS(SELF)) || root == NULL || node->size > LARGEST_TERM ||
        node_has(node, TRAIT_EFFECTS | NODE_ORACLE) ||
        !node_has(node, NODE_VALUE | NODE_TARGET | NODE_BINDS) ||
        (node_has(node, NODE_OPAQUE) && !node_has(node, NODE_BINDS)))
        return FALSE;
    if (node->slot == SLOT_CALLEE && !node_is(node, IS(NAME)))
        return FALSE;
    if (node_is(root, IS(SELF)) && !self_carries(node, gathering->suspicion->node))
        return FALSE;
    /* An import that the code never reads may be of a type alone. */
    if (node_has(node, NODE_BINDS) &&
        (node_is(scope_binder(node), IS(IMPORT)) || node_has(node, NODE_OPAQUE)))
        return FALSE;
    if (node_is(node, IS(NAME)) &&
        text_among(source_text(source, node), source->language->vocabulary->library))
        return FALSE;
    return terms_stranger(gathering->terms, source, node) == NULL;
}

static int by_weight(const void *a, const void *b)
{
    double first = ((const Term *)a)->expression.weight;
    double second = ((const Term *)b)->expression.weight;

    return (first < second) - (first > second);
}

static void gather(Suspicion *suspicion)
{
    Terms *terms = suspicion->terms;
    const Source *source = suspicion->unit->source;
    const Node *function = node_ancestor(suspicion->node, IS(FUNCTION));
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) tallies = function != NULL ? scope_tally(source, function) : NULL;
    Gathering gathering = {suspicion, terms, index};

    EACH_UNDER (node, source->root) {
        if (!is_term(&gathering, node))
            continue;

        gboolean is_local = function != NULL && node_holds(function, node);
        /* What the function declares and never reads was likely meant to be read somewhere. */
        gboolean is_neglected = is_local && node_has(node, NODE_BINDS) &&
                                scope_count_uses(tallies, source_text(source, node)) == 0;
        double weight = is_neglected ? NEGLECTED : nearness(source, suspicion->node, node);
        Term *term = add_term(&gathering, source_text(source, node), node->flags & TRAITS,
                              node_has(node, NODE_BINDS) && !is_local ? UNUSED : weight);
        const Node *binding = g_hash_table_lookup(terms->scope, term->expression.text);

        term->is_local |= is_local;
        /* A parameter or a local variable is at hand however far up it was declared. */
        if (binding != NULL && function != NULL && node_holds(function, binding))
            term->expression.weight = MAX(term->expression.weight, 0.4);
        term->assignable |= binding != NULL ? scope_is_assignable(binding) &&
                                                  !scope_is_out_of_reach(source, binding, terms->at)
                                            : node_has(node, NODE_TARGET);
        term->assignable &= !is_neglected;
    }
    g_array_sort(terms->list, by_weight);
    g_array_set_size(terms->list, MIN(terms->list->len, MOST_TERMS));
}

Terms *terms_of(Suspicion *suspicion)
{
    if (suspicion->terms == NULL) {
        Terms *terms = suspicion->terms = g_new0(Terms, 1);

        terms->at = terms_viewpoint(suspicion);
        terms->scope = scope_at(suspicion->unit->source, terms->at);
        terms->list = g_array_new(FALSE, FALSE, sizeof(Term));
        terms->seen = g_hash_table_new_full(NULL, NULL, NULL, sight_free);
        terms->strings = g_string_chunk_new(1024);
        gather(suspicion);
    }
    return suspicion->terms;
}

GPtrArray *terms_questions(Suspicion *suspicion)
{
    Terms *terms = terms_of(suspicion);
    const Source *source = suspicion->unit->source;
    GPtrArray *questions = g_ptr_array_new();
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < terms->list->len; i++) {
        const Expression *term = &g_array_index(terms->list, Term, i).expression;

        if (term->traits == 0 && g_hash_table_add(asked, (gpointer)term->text))
            g_ptr_array_add(questions, (gpointer)term->text);
    }
    EACH_OWN (node, suspicion->node) {
        if (!node_has(node, NODE_VALUE | NODE_TARGET) || node_has(node, TRAITS) ||
            node_is(node, IS_LITERAL | IS(ARRAY) | IS(OBJECT) | IS(PATTERN)))
            continue;

        Text text = source_text(source, node);
        char *copy = g_string_chunk_insert_len(terms->strings, text.data, (gssize)text.size);

        if (g_hash_table_add(asked, copy))
            g_ptr_array_add(questions, copy);
    }
    return questions;
}

static const Sight *sight_of(const Terms *terms, Text text)
{
    return g_hash_table_lookup(terms->seen, HASH_KEY(hash_data(text.data, text.size)));
}

void terms_learn(Terms *terms, const char *text, guint kinds, json_t *members)
{
    Sight *sight = g_new(Sight, 1);

    *sight = (Sight){kinds, json_incref(members)};
    g_hash_table_insert(terms->seen, HASH_KEY(hash_data(text, text_of(text).size)), sight);
}

guint terms_kinds(const Terms *terms, Text text)
{
    const Sight *sight = sight_of(terms, text);

    return sight != NULL ? sight->kinds : 0;
}

json_t *terms_members(const Terms *terms, Text text)
{
    const Sight *sight = sight_of(terms, text);

    return sight != NULL ? sight->members : NULL;
}

static void add_members(Terms *terms, Expression owner, guint limit)
{
    const char *name;
    json_t *kinds;

    json_object_foreach (terms_members(terms, text_of(owner.text)), name, kinds) {
        g_autofree char *text = g_strdup_printf("%s.%s", owner.text, name);
        Term term = {
            {NULL, BINDS_ATOM, 0, json_integer_value(kinds), owner.weight * 0.15}, FALSE, FALSE};

        if (terms->list->len < limit && term.expression.kinds != KIND_FUNCTION &&
            sight_of(terms, text_of(text)) == NULL) {
            term.expression.text = g_string_chunk_insert(terms->strings, text);
            g_array_append_val(terms->list, term);
        }
    }
}

void terms_conclude(Terms *terms)
{
    guint count = terms->list->len;

    for (guint i = 0; i < count; i++) {
        Expression *term = &g_array_index(terms->list, Term, i).expression;

        term->kinds = terms_kinds(terms, text_of(term->text));
        if ((term->kinds & KIND_OBJECT) && g_array_index(terms->list, Term, i).is_local)
            add_members(terms, *term, count + MOST_MEMBER_TERMS);
    }
    g_array_sort(terms->list, by_weight);
    terms->observed = TRUE;
}
