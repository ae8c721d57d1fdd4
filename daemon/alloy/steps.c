/* Several faults at once. No single change passes every test then, but each right one passes more
 * and breaks none, once the formulas that are too strong are out of the way. */
#include "alloy/hunt.h"

#include "model/each.h"

enum { MOST_ADDITIONS = 6 };

/* A formula that has been taken out. A list without operands, whose value is the gap's number from
 * 1 on, keeps its place. */
typedef struct {
    Lead lead;
    const Expr *formula;
} Gap;

typedef struct {
    Inquiry *inquiry;
    Arena *arena;
    guint64 effort;
    Draft draft;
    GArray *gaps;
} Climb;

static gboolean is_gap(const Expr *expr)
{
    return expr->op == OP_AND && expr->count == 0 && expr->value > 0;
}

static gboolean is_lead(const GArray *leads, int paragraph)
{
    for (guint i = 0; i < leads->len; i++)
        if ((int)g_array_index(leads, Lead, i).paragraph == paragraph)
            return TRUE;
    return FALSE;
}

/* Takes out each conjunct, but for the calls through which other leads are reached. */
static const Expr *hollow(Climb *climb, const GArray *leads, const Lead *lead, const Expr *formula)
{
    if (formula->op == OP_AND) {
        for (guint i = 0; i < formula->count; i++)
            formula =
                expr_with(climb->arena, formula, i, hollow(climb, leads, lead, formula->args[i]));
        return formula;
    }
    if ((formula->op == OP_FOR_ALL || formula->op == OP_LET) && expr_last(formula)->op == OP_AND)
        return expr_with(climb->arena, formula, formula->count - 1,
                         hollow(climb, leads, lead, expr_last(formula)));
    if (formula->op == OP_CALL && is_lead(leads, formula->value))
        return formula;
    g_array_append_vals(climb->gaps, &(Gap){*lead, formula}, 1);
    return expr_new(climb->arena, OP_AND, (int)climb->gaps->len, NULL, 0, NULL);
}

static const Expr *refill(Arena *arena, const Expr *expr, guint number, const Expr *formula)
{
    if (is_gap(expr))
        return expr->value == (int)number ? formula : expr;
    for (guint i = 0; i < expr->count; i++)
        expr = expr_with(arena, expr, i, refill(arena, expr->args[i], number, formula));
    return expr;
}

static Draft with_gap_filled(const Climb *climb, guint index)
{
    const Gap *gap = &g_array_index(climb->gaps, Gap, index);
    guint paragraph = gap->lead.paragraph;

    return draft_with(climb->arena, climb->inquiry->spec, climb->draft, paragraph,
                      refill(climb->arena, climb->draft[paragraph], index + 1, gap->formula));
}

static gboolean is_void(const Expr *expr)
{
    return (expr->op == OP_AND && expr->count == 0) ||
           ((expr->op == OP_FOR_ALL || expr->op == OP_LET) && is_void(expr_last(expr)));
}

static const Expr *close_gaps(Arena *arena, const Expr *expr)
{
    for (guint i = expr->count; i-- > 0;) {
        const Expr *operand = close_gaps(arena, expr->args[i]);

        expr = expr->op == OP_AND && is_void(operand) && !expr_is_pristine(operand)
                   ? expr_splice(arena, expr, i, 1, 0, NULL)
                   : expr_with(arena, expr, i, operand);
    }
    if (expr->origin != NULL && expr_hash(expr) == expr_hash(expr->origin->expr))
        return expr->origin->expr;
    return expr->op == OP_AND && expr->count == 1 && (expr->origin == NULL || !expr->origin->block)
               ? expr->args[0]
               : expr;
}

/* Whether a draft fails a reliable test that the climb's passes. */
static gboolean breaks_a_test(const Climb *climb, Draft draft)
{
    Inquiry *inquiry = climb->inquiry;

    EACH (const Dossier, dossier, inquiry->dossiers) {
        const Goal *goal = dossier_goal(inquiry, dossier);
        gboolean before = FALSE, after = FALSE;

        for (guint i = 0; dossier->heeded && i < dossier->sheets->len; i++) {
            Lanes was =
                inquiry_test(inquiry, climb->draft, dossier->sheets->pdata[i], goal->formula);
            Lanes is = inquiry_test(inquiry, draft, dossier->sheets->pdata[i], goal->formula);

            if (!goal->satisfiable && (is & ~was) != 0)
                return TRUE;
            before |= was != 0;
            after |= is != 0;
        }
        if (goal->satisfiable && before && !after)
            return TRUE;
    }
    return FALSE;
}

/* Moves on to the best change to `start`, if any gains. */
static gboolean advance(Climb *climb, Draft start, const GArray *leads)
{
    Inquiry *inquiry = climb->inquiry;
    g_autoptr(Hunt) hunt = hunt_new(inquiry, start, climb->draft, leads);
    guint64 until = inquiry_work(inquiry) + climb->effort;
    Find find;

    while (inquiry_work(inquiry) < until && !budget_spent(&inquiry->budget) &&
           hunt_step(hunt, G_MAXUINT))
        continue;
    if (!hunt_take(hunt, G_MAXUINT, &find))
        return FALSE;
    climb->draft = find.draft;
    return TRUE;
}

static void mend_gaps(Climb *climb)
{
    g_autofree gboolean *filled = g_new(gboolean, climb->gaps->len + 1);
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(Lead));

    for (guint i = 0; i < climb->gaps->len; i++) {
        Draft draft = with_gap_filled(climb, i);

        filled[i] = !breaks_a_test(climb, draft);
        climb->draft = filled[i] ? draft : climb->draft;
    }
    for (guint i = 0; i < climb->gaps->len; i++) {
        g_array_set_size(one, 0);
        g_array_append_val(one, g_array_index(climb->gaps, Gap, i).lead);
        if (!filled[i] && !inquiry_holds(climb->inquiry, climb->draft, TRUE))
            advance(climb, with_gap_filled(climb, i), one);
    }
}

Draft hunt_by_steps(Inquiry *inquiry, Draft draft, const GArray *all_leads, guint64 effort)
{
    Spec *spec = inquiry->spec;
    g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Gap));
    Climb climb = {inquiry, &spec->arena, effort, draft, gaps};

    if (inquiry_holds(inquiry, draft, TRUE))
        return NULL;
    for (guint i = 0; i < all_leads->len; i++)
        if (!g_array_index(all_leads, Lead, i).last)
            g_array_append_val(leads, g_array_index(all_leads, Lead, i));
    for (guint i = 0; i < leads->len; i++) {
        const Lead *lead = &g_array_index(leads, Lead, i);

        if (expr_is_formula(draft[lead->paragraph]))
            climb.draft = draft_with(climb.arena, spec, climb.draft, lead->paragraph,
                                     hollow(&climb, leads, lead, draft[lead->paragraph]));
    }
    mend_gaps(&climb);
    for (guint i = 0; i < leads->len; i++) {
        guint p = g_array_index(leads, Lead, i).paragraph;

        climb.draft =
            draft_with(climb.arena, spec, climb.draft, p, close_gaps(climb.arena, climb.draft[p]));
    }
    for (guint step = 0; !inquiry_holds(inquiry, climb.draft, FALSE); step++)
        if (step == MOST_ADDITIONS || !advance(&climb, climb.draft, leads))
            return NULL;
    return climb.draft;
}
