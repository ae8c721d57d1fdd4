#include "repair/unite.h"

#include "model/each.h"

#define ALIKE 0.7

/* So that it comes before either half. */
#define WHOLENESS 1.5

static Text function_of(const Candidate *candidate)
{
    const Node *function = node_ancestor(candidate->suspicion->node, IS(FUNCTION));

    return function != NULL ? source_function_name(candidate->suspicion->unit->source, function)
                            : text_of("");
}

/* Edits of one kind in functions of one name, or nearly: two overrides, say. */
static gboolean are_one_slip(const Candidate *a, const Candidate *b)
{
    return a->family == b->family && a->edits->len == 1 && b->edits->len == 1 &&
           (a->suspicion->unit != b->suspicion->unit ||
            a->suspicion->node->region != b->suspicion->node->region) &&
           text_likeness(function_of(a), function_of(b)) >= ALIKE;
}

static gboolean complete_each_other(const Confirmation *a, const Confirmation *b)
{
    EACH (const Test, test, a->repairs)
        if (g_hash_table_contains(b->repaired, test))
            return FALSE;
    return a->still_failing == b->repairs->len;
}

Contender *unite(const Contender *fix, const GPtrArray *fixes)
{
    if (fix->score < rank_best_for(fixes, fix->lead))
        return NULL;
    EACH (const Contender, other, fixes) {
        if (!are_one_slip(fix->candidate, other->candidate) ||
            !complete_each_other(&fix->confirmation, &other->confirmation))
            continue;

        g_autoptr(Candidate) both = candidate_copy(fix->candidate);

        both->flags |= other->candidate->flags | CANDIDATE_COMPOUND;
        g_clear_pointer(&both->description, g_free);
        if (candidate_add(both, EDIT_AT(other->candidate, 0)))
            return contender_new(both, fix->lead, WHOLENESS * MAX(fix->score, other->score));
    }
    return NULL;
}
