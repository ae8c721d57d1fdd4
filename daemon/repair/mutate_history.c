/* Candidates that come from elsewhere than the statement: the last green version, and twins. */
#include "model/each.h"
#include "repair/edited.h"
#include "repair/operators.h"

enum { MOST_TWINS = 4, MOST_PARTS = 24 };

/* Undoing outweighs any other edit, and the less it undoes, the likelier it is to be wanted. */
#define UNDO_PRIOR 8.0

static Edit undoing(Proposer *proposer, const Alteration *alteration)
{
    return (Edit){proposer->suspicion->unit, alteration->start, alteration->end,
                  (char *)keep(proposer, alteration->was), .anchor = NULL};
}

static gboolean touches_frozen(const Source *source, const Alteration *alteration)
{
    EACH_UNDER (node, source->root)
        if (node_has(node, NODE_OPAQUE | NODE_ORACLE) && node->start < alteration->end &&
            node->end > alteration->start)
            return TRUE;
    return FALSE;
}

/* How many more brackets a text opens than it closes. */
static int depth_of(Text text)
{
    int depth = 0;

    for (Text token; text_next_token(&text, &token);)
        depth += text_among(token, "( [ {") - text_among(token, ") ] }");
    return depth;
}

static gboolean is_balanced(const Source *source, const GArray *alterations, guint from, guint to)
{
    int depth = 0;

    for (guint i = from; i < to; i++) {
        const Alteration *alteration = &g_array_index(alterations, Alteration, i);

        depth += depth_of(alteration->was) -
                 depth_of(source_slice(source, alteration->start, alteration->end));
    }
    return depth == 0;
}

static void propose_together(Proposer *proposer, const GArray *alterations, guint from, guint to)
{
    Candidate *candidate = NULL;
    gsize size = 0;

    if (!is_balanced(proposer->source, alterations, from, to))
        return;
    for (guint i = from; i < to; i++) {
        const Alteration *alteration = &g_array_index(alterations, Alteration, i);
        Edit edit = undoing(proposer, alteration);

        if (touches_frozen(proposer->source, alteration))
            continue;
        if (candidate == NULL)
            candidate = propose_edit(proposer, &edit, TRAITS, 1);
        else
            candidate_add(candidate, &edit);
        size += MAX(alteration->was.size, alteration->end - alteration->start);
    }
    if (candidate == NULL)
        return;
    candidate->prior /= 1 + size * size / 400.0;

    /* Old text can hold anything, so only a word or an operator is trusted to a switch. */
    const Edit *first = EDIT_AT(candidate, 0);

    if (candidate->edits->len > 1 || first->kind != SITE_VALUE || size > 24 ||
        first->start == first->end)
        for (guint i = 0; i < candidate->edits->len; i++)
            EDIT_AT(candidate, i)->anchor = NULL;
}

void propose_undoing(Proposer *proposer, GBytes *green)
{
    g_autoptr(GArray) hunks = edited_lines(proposer->source, green);

    proposer->family = "undoing";
    proposer->family_prior = UNDO_PRIOR;
    proposer->flags = CANDIDATE_RESTORES;
    for (guint i = 0; i < MIN(hunks->len, MOST_PARTS); i++) {
        g_autoptr(GArray) parts =
            edited_tokens(proposer->source, &g_array_index(hunks, Alteration, i));

        for (guint j = 0; parts->len <= MOST_PARTS && j < parts->len; j++) {
            guint end = j + 1;

            /* An opening bracket goes with its closing one. */
            while (end < parts->len && !is_balanced(proposer->source, parts, j, end))
                end++;
            propose_together(proposer, parts, j, end);
        }
        propose_together(proposer, hunks, i, i + 1);
        if (i + 1 < hunks->len)
            propose_together(proposer, hunks, i, i + 2);
    }
    if (hunks->len > 2)
        propose_together(proposer, hunks, 0, hunks->len);
}

/* The largest node around an edit whose text the file has more than once. */
static const Stock *twins_of(Proposer *proposer, const Edit *edit, const Node **twinned)
{
    const Stock *best = NULL;
    const Node *node = edit->kind >= SITE_BEFORE
                           ? edit->anchor
                           : node_spanning(proposer->source->root, edit->start, edit->end);

    for (; node != NULL && node->region == edit->anchor->region; node = node_parent(node)) {
        const Stock *stock = larder_stock(proposer->larder, proposer->source, node);

        if (stock != NULL && stock->all->len > 1) {
            best = stock;
            *twinned = node;
        }
        if (node_has(node, NODE_STATEMENT))
            break;
    }
    return best;
}

static gboolean add_twin(Proposer *proposer, Candidate *candidate, const Edit *edit,
                         const Node *from, const Node *twin)
{
    Edit moved = *edit;

    if (edit->kind >= SITE_BEFORE) {
        if (twin->slot != SLOT_STATEMENT)
            return FALSE;
        moved = edit_inserting(proposer, twin, edit->kind,
                               keep(proposer, text_trim(text_of(edit->text))));
    } else {
        moved.start = edit->start - from->start + twin->start;
        moved.end = edit->end - from->start + twin->start;
        moved.anchor = NULL;
        moved.hole_start = moved.hole_end = 0;
    }
    return candidate_add(candidate, &moved);
}

static gboolean are_in_a_row(const Node *a, const Node *b)
{
    const Node *first = node_statement(MIN(a, b));

    return first != NULL && node_next(first) != NULL &&
           node_next(first) == node_statement(MAX(a, b));
}

void propose_repeated(Proposer *proposer, const Candidate *candidate)
{
    enum { LEAST_NODES = 5 };
    const Edit *edit = EDIT_AT(candidate, 0);
    const Node *node = node_spanning(proposer->source->root, edit->start, edit->end);

    while (node->up != 0 && !node_has(node, NODE_STATEMENT) &&
           (!node_has(node, NODE_VALUE) || node->size < LEAST_NODES))
        node = node_parent(node);

    const Stock *stock = candidate->edits->len == 1 && edit->kind < SITE_BEFORE &&
                                 edit->anchor != NULL && node_has(node, NODE_VALUE)
                             ? larder_stock(proposer->larder, proposer->source, node)
                             : NULL;

    if (stock == NULL)
        return;
    EACH (const Node, twin, stock->all) {
        g_autoptr(Candidate) both =
            are_in_a_row(node, twin) && expression_needs(proposer->source, twin) ==
                                            expression_needs(proposer->source, node)
                ? candidate_copy(candidate)
                : NULL;

        if (both == NULL || !add_twin(proposer, both, edit, node, twin))
            continue;
        both->family = "twins";
        both->prior *= KEPT_ALIKE;
        both->flags |= CANDIDATE_COMPOUND;
        g_ptr_array_add(proposer->out, g_steal_pointer(&both));
    }
}

void propose_twins(Proposer *proposer, const Candidate *candidate, double prior)
{
    const Edit *edit = EDIT_AT(candidate, 0);
    const Node *from = NULL;
    const Stock *stock =
        candidate->edits->len == 1 && edit->anchor != NULL ? twins_of(proposer, edit, &from) : NULL;

    if (stock == NULL)
        return;

    Candidate *all = candidate_copy(candidate);

    all->family = "twins";
    all->prior *= prior;
    all->flags = (all->flags & ~CANDIDATE_RESTORES) | CANDIDATE_COMPOUND;

    g_autoptr(Candidate) alone = candidate_copy(all);
    guint twins = 0;

    EACH (const Node, twin, stock->all) {
        if (twin == from || twin->slot != from->slot ||
            node_parent(twin)->role != node_parent(from)->role ||
            expression_needs(proposer->source, twin) != expression_needs(proposer->source, from) ||
            twins++ >= MOST_TWINS)
            continue;

        Candidate *pair = candidate_copy(alone);

        add_twin(proposer, all, edit, from, twin);
        add_twin(proposer, pair, edit, from, twin);
        pair->prior /= stock->all->len - 1;
        g_ptr_array_add(proposer->out, pair);
    }
    if (twins > 1)
        g_ptr_array_add(proposer->out, all);
    else
        candidate_unref(all);
}
