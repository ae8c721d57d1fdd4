/* Edits that make code agree with the code beside it. */
#include "repair/operators.h"

static gboolean have_same_shape(const Source *source, const Node *a, const Node *b)
{
    for (guint i = 0; i < a->size; i++)
        if (a[i].role != b[i].role || a[i].size != b[i].size ||
            !text_equal(source_token(source, a + i), source_token(source, b + i)))
            return FALSE;
    return TRUE;
}

/* For a node in one operand of `f(a) || f(b)`: the node at its place in the other. */
static const Node *reflection_of(const Source *source, const Node *node)
{
    for (const Node *side = node; side != NULL && !node_has(side, NODE_STATEMENT);
         side = node_parent(side)) {
        const Node *parent = node_parent(side);
        const Node *other = node_child(parent, side->slot == SLOT_LEFT ? SLOT_RIGHT : SLOT_LEFT);

        if (expression_is(source, parent, OPERATOR_LOGICAL) && other != NULL &&
            have_same_shape(source, side, other))
            return other + (node - side);
    }
    return NULL;
}

void propose_mirrored(Proposer *proposer, const Candidate *candidate)
{
    const Source *source = proposer->source;
    Edit edit = *EDIT_AT(candidate, 0);
    Text old = source_slice(source, edit.start, edit.end);
    const Node *node = node_spanning(source->root, edit.start, edit.end);
    const Node *other = candidate->edits->len == 1 ? reflection_of(source, node) : NULL;
    gboolean is_token = edit.start == node->token_start && old.size == node->token_size;

    if (other == NULL || old.size == 0 || !(is_token || node_is(node, IS_LITERAL)))
        return;

    Text counterpart = is_token ? source_token(source, other) : source_text(source, other);
    g_autoptr(Candidate) both = text_equal(old, counterpart) ? candidate_copy(candidate) : NULL;

    edit = (Edit){edit.unit, counterpart.data - source->text.data, 0, edit.text, .anchor = NULL};
    edit.end = edit.start + counterpart.size;
    if (both == NULL || !candidate_add(both, &edit))
        return;
    both->family = "mirrored edits";
    both->prior *= KEPT_ALIKE;
    EDIT_AT(both, 0)->hole_end = EDIT_AT(both, 1)->hole_end = 0;
    g_ptr_array_add(proposer->out, g_steal_pointer(&both));
}

/* A counting loop's clauses, from the first to the end of its condition. Empty for other loops. */
static Text range_of(const Source *source, const Node *loop)
{
    const Node *first = node_is(loop, IS(LOOP)) ? node_child(loop, SLOT_INIT) : NULL;
    const Node *condition = first != NULL ? node_child(loop, SLOT_CONDITION) : NULL;

    return condition != NULL ? source_slice(source, first->start, condition->end) : text_of("");
}

void borrow_range(Proposer *proposer, const Node *loop)
{
    const Source *source = proposer->source;
    Text range = range_of(source, loop);
    const Terms *terms = terms_of(proposer->suspicion);

    if (range.size == 0)
        return;
    EACH_UNDER (other, source->root) {
        Text borrowed = range_of(source, other);

        if (borrowed.size > 0 &&
            text_equal(source_text(source, node_child(other, SLOT_STEP)),
                       source_text(source, node_child(loop, SLOT_STEP))) &&
            terms_stranger(terms, source, node_child(other, SLOT_INIT)) == NULL &&
            terms_stranger(terms, source, node_child(other, SLOT_CONDITION)) == NULL)
            propose_text(proposer, range.data - source->text.data,
                         range.data + range.size - source->text.data, keep(proposer, borrowed),
                         TRAITS, other->region == loop->region ? 1 : 0.4);
    }
}

/* The one argument of a call of a function that is not its argument's method; or NULL. */
static const Node *wrapped_by(const Source *source, const Node *call, Text callee)
{
    const Node *arguments = node_child(call, SLOT_ARGUMENTS);

    return node_is(call, IS(CALL)) && node_has(call, NODE_VALUE) &&
                   node_count(arguments, SLOT_ITEM) == 1 &&
                   text_equal(source_text(source, node_child(call, SLOT_CALLEE)), callee)
               ? arguments + 1
               : NULL;
}

void unwrap_all(Proposer *proposer, const Node *first)
{
    const Source *source = proposer->source;
    Text callee = source_text(source, node_child(first, SLOT_CALLEE));
    g_autoptr(Candidate) all =
        candidate_new(proposer->family, proposer->suspicion, proposer->family_prior);

    all->flags = CANDIDATE_REMOVES;
    EACH_OWN (call, proposer->suspicion->node) {
        const Node *inside = wrapped_by(source, call, callee);

        if (inside != NULL && call < first)
            return;
        if (inside != NULL)
            candidate_add(all, &(Edit){proposer->suspicion->unit, call->start, call->end,
                                       (char *)operand(proposer, expression_of(proposer, inside),
                                                       expression_needs(source, call)),
                                       .anchor = NULL});
    }
    if (all->edits->len > 1)
        g_ptr_array_add(proposer->out, g_steal_pointer(&all));
}

/* The one name in which two pieces of code of the same shape differ, as the first has it. */
static const Node *sole_difference(const Source *source, const Node *a, const Node *b)
{
    const Node *found = NULL;

    if (a == NULL || b == NULL || !have_same_shape(source, a, b))
        return NULL;
    for (guint i = 0; i < a->size; i++) {
        if (a[i].size > 1 || text_equal(source_text(source, a + i), source_text(source, b + i)))
            continue;
        if (!node_is(a + i, IS(NAME) | IS(FIELD)) ||
            (found != NULL && !text_equal(source_text(source, found), source_text(source, a + i))))
            return NULL;
        found = a + i;
    }
    return found;
}

/* Leaves out the words that both names end with: `width` and `height` of `widthCache` and so on. */
static void drop_common_ending(Text *a, Text *b)
{
    gsize common = 0;

    for (gsize size = 1; size < MIN(a->size, b->size); size++) {
        char first = a->data[a->size - size];

        if (first != b->data[b->size - size])
            break;
        common = g_ascii_isupper(first) || first == '_' ? size : common;
    }
    a->size -= common;
    b->size -= common;
}

/* A node's text, with each name that starts with `from` starting with `to` instead. */
static const char *by_analogy(Proposer *proposer, const Node *node, Text from, Text to)
{
    const Source *source = proposer->source;
    g_autoptr(GString) text = g_string_new(NULL);
    guint copied = node->start;

    EACH_UNDER (name, node) {
        if (!node_is(name, IS(NAME) | IS(FIELD)) || name->end - name->start < from.size ||
            !text_equal((Text){source->text.data + name->start, from.size}, from) ||
            g_ascii_islower(source->text.data[name->start + from.size]))
            continue;
        g_string_append_len(text, source->text.data + copied, name->start - copied);
        g_string_append_len(text, to.data, (gssize)to.size);
        copied = name->start + from.size;
    }
    g_string_append_len(text, source->text.data + copied, node->end - copied);
    return copied != node->start ? keep(proposer, text_of(text->str)) : NULL;
}

/* Of `if` statements that do one thing to different variables, one may test its own amiss. */
void follow_analogy(Proposer *proposer, const Node *statement)
{
    const Source *source = proposer->source;
    const Node *condition = node_child(statement, SLOT_CONDITION);
    const Node *body = node_child(statement, SLOT_THEN);

    EACH_CHILD (sibling, node_parent(statement)) {
        const Node *model = node_is(sibling, IS(IF)) ? node_child(sibling, SLOT_THEN) : NULL;
        const Node *name = sole_difference(source, model, body);

        if (name == NULL || condition == NULL || node_child(sibling, SLOT_CONDITION) == NULL)
            continue;

        Text from = source_text(source, name);
        Text to = source_text(source, body + (name - model));
        Expression analogue = expression_of(proposer, node_child(sibling, SLOT_CONDITION));

        drop_common_ending(&from, &to);
        analogue.text = by_analogy(proposer, node_child(sibling, SLOT_CONDITION), from, to);
        if (analogue.text != NULL)
            propose_expression(proposer, condition, analogue, 1);
    }
}
