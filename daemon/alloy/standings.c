/* Which paragraphs a fix may edit, call and borrow from. */
#include "alloy/spec.h"

/* Whether a marking comment stands anywhere between the paragraph before and this one's body. */
static gboolean is_marked(const Spec *spec, const Paragraph *paragraph)
{
    const Manuscript *manuscript = spec->manuscript;
    guint at = (guint)paragraph->brace;

    while (at > 0 && !manuscript_says(manuscript, at, "pred fun fact sig"))
        at = MIN(at - 1, manuscript_token(manuscript, at - 1)->partner);
    while (manuscript_says(manuscript, at - 1, "private abstract one lone some var"))
        at--;
    for (; at <= (guint)paragraph->brace; at++)
        if (manuscript_token(manuscript, at)->oracle)
            return TRUE;
    return FALSE;
}

/* Marks what is called from `expr`, without looking inside oracles. */
static void mark_used(const Spec *spec, const Expr *expr, gboolean *used)
{
    if (expr->op == OP_CALL && !used[expr->value]) {
        used[expr->value] = TRUE;
        if (spec->paragraphs[expr->value].standing != STANDING_ORACLE)
            mark_used(spec, spec->original[expr->value], used);
    }
    for (guint i = 0; i < expr->count; i++)
        mark_used(spec, expr->args[i], used);
}

static gboolean is_run(const Goal *goal, guint paragraph)
{
    return !goal->check && goal->body->op == OP_CALL && goal->body->value == (int)paragraph;
}

static void find_servants(Spec *spec, guint oracle)
{
    g_autofree gboolean *reached = spec_reach(spec, spec->original, spec->original[oracle]);

    for (guint p = 0; p < spec->paragraph_count; p++)
        spec->paragraphs[p].serves_oracle |= reached[p];
}

static void find_expectations(Spec *spec)
{
    g_autofree gboolean *used = g_new0(gboolean, spec->paragraph_count + 1);
    g_autofree gboolean *tested = g_new0(gboolean, spec->paragraph_count + 1);

    mark_used(spec, spec->facts, used);
    for (guint i = 0; i < spec->command_count; i++) {
        const Goal *goal = &spec->goals[i];
        g_autofree gboolean *reached = spec_reach(spec, spec->original, goal->body);

        for (guint p = 0; p < spec->paragraph_count; p++) {
            tested[p] |= reached[p];
            if (is_run(goal, p) && spec->paragraphs[p].standing != STANDING_ORACLE)
                mark_used(spec, spec->original[p], used);
        }
        if (goal->check || goal->body->op != OP_CALL)
            mark_used(spec, goal->body, used);
    }
    for (guint p = 0; p < spec->paragraph_count; p++)
        if (spec->paragraphs[p].standing == STANDING_EDITABLE &&
            (tested[p] || spec->paragraphs[p].serves_oracle) && !used[p])
            spec->paragraphs[p].standing = STANDING_EXPECTATION;
}

static gboolean note_equation(const Cursor *cursor, gpointer data)
{
    Spec *spec = data;
    const Expr *expr = cursor->expr;

    if ((expr->op != OP_IFF && expr->op != OP_EQUAL) || expr->args[0]->op != OP_CALL ||
        expr->args[1]->op != OP_CALL || expr->args[0]->value == expr->args[1]->value)
        return TRUE;
    for (int side = 0; side < 2; side++) {
        Paragraph *own = &spec->paragraphs[expr->args[side]->value];
        int other = expr->args[!side]->value;

        own->pinned |= spec->paragraphs[other].standing == STANDING_ORACLE;
        if (own->standing == STANDING_EDITABLE &&
            spec->paragraphs[other].standing != STANDING_ORACLE)
            own->twin = other;
    }
    return TRUE;
}

static gboolean leans_on_oracle(const Spec *spec, guint paragraph)
{
    g_autofree gboolean *reached = spec_reach(spec, spec->original, spec->original[paragraph]);

    reached[paragraph] = TRUE;
    for (guint p = 0; p < spec->paragraph_count; p++)
        if (reached[p] && (spec->paragraphs[p].standing == STANDING_ORACLE ||
                           spec->paragraphs[p].standing == STANDING_EXPECTATION))
            return TRUE;
    return FALSE;
}

int spec_rival(const Spec *spec, guint paragraph)
{
    int twin = spec->paragraphs[paragraph].twin;

    return twin >= 0 && spec->paragraphs[twin].standing == STANDING_EDITABLE ? twin : -1;
}

void spec_assign_standings(Spec *spec)
{
    for (guint p = 0; p < spec->paragraph_count; p++) {
        Paragraph *paragraph = &spec->paragraphs[p];

        if (paragraph->brace < 0)
            paragraph->standing = MAX(paragraph->standing, STANDING_LIBRARY);
        else if (is_marked(spec, paragraph))
            paragraph->standing = STANDING_ORACLE;
        if (paragraph->standing == STANDING_ORACLE)
            find_servants(spec, p);
    }
    find_expectations(spec);
    for (guint i = 0; i < spec->command_count; i++)
        if (spec->goals[i].check)
            cursor_walk(spec->goals[i].body, note_equation, spec);
    for (guint p = 0; p < spec->paragraph_count; p++)
        spec->paragraphs[p].callable &= !leans_on_oracle(spec, p);
}
