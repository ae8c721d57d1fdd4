/* Edits to slices and comprehensions. */
#include <string.h>

#include "repair/operators.h"

enum { MOST_BOUNDS = 6 };

/* The new text is no expression, so its switch goes around the whole that it is part of. */
static void propose_part(Proposer *proposer, const Node *whole, Edit edit, guint traits,
                         double prior)
{
    edit.unit = proposer->suspicion->unit;
    edit_anchor_at(&edit, whole);
    propose_edit(proposer, &edit, traits, prior);
}

static void propose_slice(Proposer *proposer, const Node *node, const char *from, const char *to,
                          double prior)
{
    Edit edit = {.start = node->start, node->end, (char *)format(proposer, "%s:%s", from, to)};

    propose_part(proposer, node_parent(node), edit, 0, prior);
}

/* Gives a slice the bound that it lacks: `from` or `to` is NULL. */
static void add_bound(Proposer *proposer, const Node *slice, const char *from, const char *to)
{
    guint tried = 0;

    propose_slice(proposer, slice, from != NULL ? from : "1", to != NULL ? to : "-1", 0.6);
    EACH_TERM (term, proposer) {
        const char *bound = term->expression.text;

        if ((term->expression.kinds & KIND_NUMBER) && tried++ < MOST_BOUNDS)
            propose_slice(proposer, slice, from != NULL ? from : bound, to != NULL ? to : bound,
                          0.3 * term->expression.weight);
    }
}

void change_slice(Proposer *proposer, const Node *node)
{
    const Source *source = proposer->source;
    const Node *slice = node_child(node, SLOT_VALUE);

    if (!proposer->words->slices || slice == NULL || node_next(slice) != NULL)
        return;
    if (!node_is(slice, IS(SLICE))) {
        const char *index = expression_of(proposer, slice).text;
        double prior = 0.3 * fit(kinds_of(proposer, node + 1), KIND_LIST | KIND_STRING);

        propose_slice(proposer, slice, index, "", prior);
        propose_slice(proposer, slice, "", index, prior);
        return;
    }

    Text rest = source_slice(source, slice->token_start + 1, slice->end);
    const char *from = keep(proposer, source_slice(source, slice->start, slice->token_start));
    const char *to = keep(proposer, text_trim(rest));

    if (strchr(to, ':') != NULL)
        return;
    propose_slice(proposer, slice, to, from, *from != '\0' && *to != '\0' ? 0.3 : 1);
    if (*from != '\0' && *to != '\0') {
        propose_slice(proposer, slice, from, "", 0.4);
        propose_slice(proposer, slice, "", to, 0.4);
        return;
    }
    if (*from == '\0')
        add_bound(proposer, slice, NULL, to);
    if (*to == '\0')
        add_bound(proposer, slice, from, NULL);
    if (*from != '\0' || *to != '\0')
        propose_text(proposer, slice->start, slice->end, *from != '\0' ? from : to, 0, 0.4);
}

/* The variable of the last clause that has one. */
static const Node *item_of(const Node *comprehension)
{
    const Node *item = NULL;

    EACH_UNDER (name, comprehension)
        if (node_has(name, NODE_BINDS) && node_ancestor(name, IS(COMPREHENSION)) == comprehension)
            item = name;
    return item;
}

static void propose_filter(Proposer *proposer, const Node *last, Expression test, double prior)
{
    const char *text = spell(proposer, proposer->words->filter, test.text, "");

    propose_part(proposer, node_parent(last), (Edit){.start = last->end, last->end, (char *)text},
                 test.traits, prior * test.weight);
}

/* The item is not in scope where values were observed, so it could be of any kind. */
static void add_filter(Proposer *proposer, const Node *comprehension, const Node *last)
{
    const Node *item = item_of(comprehension);
    Expression subject = expression_of(proposer, item != NULL ? item : comprehension + 1);

    propose_filter(proposer, last, subject, 1);
    EACH_IDIOM (idiom, proposer->words->predicates)
        if (idiom->also_takes == 0)
            propose_filter(proposer, last,
                           expression_idiom(proposer, idiom, subject, (Expression){0}), 0.5);
    EACH_TERM (term, proposer) {
        Expression other = term->expression;

        for (const Operator *row = proposer->words->operators; row->token != NULL; row++)
            if (term->is_local && other.kinds != KIND_FUNCTION &&
                (row->class == OPERATOR_EQUALITY ||
                 (row->class == OPERATOR_ORDER && (other.kinds & KIND_NUMBER))))
                propose_filter(proposer, last,
                               expression_join(proposer, subject, row->token, other),
                               0.3 * row->commonness);
    }
}

void change_filter(Proposer *proposer, const Node *comprehension)
{
    const Node *last = NULL;

    EACH_CHILD (clause, comprehension) {
        proposer->flags = CANDIDATE_REMOVES;
        if (clause->slot == SLOT_CONDITION && last != NULL)
            propose_text(proposer, last->end, clause->end, "", 0, 0.3);
        last = clause;
    }
    proposer->flags = 0;
    if (last != NULL && last->slot != SLOT_CONDITION)
        add_filter(proposer, comprehension, last);
}
