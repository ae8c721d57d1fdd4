#include "alloy/hunt.h"

#include "alloy/mutate.h"

typedef struct {
    Hunt *hunt;
    Inquiry *inquiry;
    Draft draft, best;
    guint paragraph;
    guint distance; /* of the best */
} Simplifying;

/* Whether two drafts mean the same on the tests at hand. An oracle sees to that. */
static gboolean keeps_meaning(const Simplifying *simplifying, Draft draft)
{
    Inquiry *inquiry = simplifying->inquiry;
    guint p = simplifying->paragraph;

    return inquiry->spec->paragraphs[p].pinned ||
           inquiry_drift(inquiry, simplifying->draft, draft, p) == 0;
}

/* `idle` is for a change that takes away an operand of a new operator. If that alters nothing, the
 * new text has replaced the author's and should say so, though it is further from it then. */
static void weigh(Simplifying *simplifying, const Expr *body, gboolean idle)
{
    Spec *spec = simplifying->inquiry->spec;
    Draft draft = draft_with(&spec->arena, spec, simplifying->draft, simplifying->paragraph, body);

    if (!inquiry_holds(simplifying->inquiry, draft, FALSE))
        return;

    guint distance = hunt_distance(simplifying->hunt, draft);

    if (distance < simplifying->distance ||
        (idle && simplifying->best == simplifying->draft && keeps_meaning(simplifying, draft))) {
        simplifying->distance = distance;
        simplifying->best = draft;
    }
}

static void weigh_replacement(const Mutation *mutation, const Expr *replacement, guint cost)
{
    weigh(mutation->data, cursor_replace(mutation->arena, mutation->cursor, replacement),
          mutation->cursor->expr->origin == NULL && cost == 1);
}

static gboolean weigh_node(const Cursor *cursor, gpointer data)
{
    Simplifying *simplifying = data;
    Mutation mutation = {NULL, &simplifying->inquiry->spec->arena, cursor, 2, weigh_replacement,
                         data};

    if (expr_is_pristine(cursor->expr) || budget_spent(&simplifying->inquiry->budget))
        return FALSE;
    mutate_shorter(&mutation);
    return TRUE;
}

Draft hunt_simplify(Hunt *hunt, Inquiry *inquiry, Draft draft, Draft base)
{
    Simplifying simplifying = {hunt, inquiry, NULL, draft, 0, hunt_distance(hunt, draft)};

    while (simplifying.best != simplifying.draft) {
        simplifying.draft = simplifying.best;
        for (guint p = 0; p < inquiry->spec->paragraph_count; p++) {
            if (simplifying.draft[p] == base[p])
                continue;
            simplifying.paragraph = p;
            weigh(&simplifying, base[p], FALSE);
            cursor_walk(simplifying.draft[p], weigh_node, &simplifying);
        }
    }
    return simplifying.best;
}
