/* The Analyzer's judgement of a draft's text. */
#include "alloy/mend.h"

#include <string.h>

#include "alloy/print.h"

typedef struct {
    Inquiry *inquiry;
    const Spec *spec;
    const Remedy *before;
    Remedy *remedy;
    gboolean qualified;
} Hearing;

char *remedy_id(const Spec *spec, Draft draft)
{
    Hash id = hash_add_string(0, spec->manuscript->path);

    for (guint p = 0; p < spec->paragraph_count; p++)
        if (draft[p] != spec->original[p])
            id = hash_add(hash_add(hash_add_string(id, spec->paragraphs[p].name),
                                   spec_hash(spec, spec->original[p])),
                          spec_hash(spec, draft[p]));
    return g_strdup_printf("%06x", (guint)(id & 0xFFFFFF));
}

static gboolean states(const Spec *spec, const Expr *formula, int field)
{
    if (formula->op == OP_EQUAL || formula->op == OP_NO)
        return formula->args[0]->op == OP_RELATION && formula->args[0]->value == field;
    if (formula->op == OP_CALL)
        return spec->paragraphs[formula->value].standing >= STANDING_EXPECTATION &&
               !spec_reaches(spec, spec->original, spec->original[formula->value],
                             formula->value) &&
               states(spec, spec->original[formula->value], field);
    for (guint i = 0; i < formula->count; i++)
        if ((formula->op == OP_AND || formula->op == OP_FOR_SOME || formula->op == OP_LET) &&
            states(spec, formula->args[i], field))
            return TRUE;
    return FALSE;
}

gboolean goal_is_scenario(const Spec *spec, const Goal *goal)
{
    gboolean any = FALSE;

    for (guint i = 0; i < spec->relation_count; i++) {
        gboolean stated = states(spec, goal->body, (int)i);

        if (spec->relations[i].kind == RELATION_FIELD && !spec->relations[i].hidden && !stated)
            return FALSE;
        any |= stated;
    }
    return any;
}

static void print_text(Hearing *hearing)
{
    g_autofree char *text = print_model(hearing->spec, hearing->remedy->draft, hearing->qualified);

    hearing->remedy->text = arena_copy(&hearing->inquiry->spec->arena, text, strlen(text) + 1);
}

static Answer ask(Hearing *hearing, Query query)
{
    Answer answer = inquiry_ask(hearing->inquiry, hearing->remedy->text, query, SOLVE_LIMIT_MS);

    if (answer.kind != ANSWER_REFUSED || hearing->qualified ||
        strstr(hearing->inquiry->error->message, "ambiguous") == NULL)
        return answer;
    hearing->qualified = TRUE;
    print_text(hearing);
    return ask(hearing, query);
}

static gboolean is_changed(const Hearing *hearing, guint paragraph)
{
    return hearing->remedy->draft[paragraph] != hearing->before->draft[paragraph];
}

static gboolean is_touched(const Hearing *hearing, guint goal)
{
    const Spec *spec = hearing->spec;
    g_autofree gboolean *reached =
        spec_reach(spec, hearing->remedy->draft, spec->goals[goal].formula);
    g_autofree gboolean *defining = spec_reach(spec, hearing->remedy->draft, spec->axioms);

    for (guint p = 0; p < spec->paragraph_count; p++)
        if ((reached[p] || defining[p]) && is_changed(hearing, p))
            return TRUE;
    return FALSE;
}

/* A counterexample is a test. Where an instance was lost, it is the one from before that is. */
static void learn(const Hearing *hearing, Query query, json_t *instance)
{
    Draft draft = hearing->spec->goals[query.goal].satisfiable ? hearing->before->draft
                                                               : hearing->remedy->draft;

    if (instance != NULL)
        inquiry_file(hearing->inquiry, inquiry_open(hearing->inquiry, query, draft), draft,
                     instance);
}

static gboolean upholds(Hearing *hearing, guint command)
{
    Query query = {command, command, FALSE};
    Answer answer = hearing->remedy->answers[command] = ask(hearing, query);

    if (answer.kind == ANSWER_UNMET)
        learn(hearing, query,
              answer.instance != NULL ? answer.instance
                                      : hearing->before->answers[command].instance);
    return answer.kind == ANSWER_MET;
}

/* An oracle has the last word on its predicate. A fix elsewhere may well decide a predicate, as a
 * fact does that implies it. */
static gboolean is_guarded(const Hearing *hearing, guint guard)
{
    int subject = hearing->spec->goals[guard].subject;

    if (subject < 0)
        return is_touched(hearing, guard);
    return is_changed(hearing, subject) && !hearing->spec->paragraphs[subject].pinned;
}

/* A guard that could be met before still must be. */
static gboolean keeps_guard(Hearing *hearing, guint guard, guint scope)
{
    Query query = {guard, scope, FALSE};

    if (!is_guarded(hearing, guard))
        return TRUE;

    Answer now = ask(hearing, query);

    hearing->remedy->doubts |= now.kind == ANSWER_LATE ? DOUBT_UNSOLVED : 0;
    if (now.kind != ANSWER_UNMET)
        return now.kind != ANSWER_REFUSED;

    Answer was = inquiry_ask(hearing->inquiry, hearing->before->text, query, SOLVE_LIMIT_MS);

    learn(hearing, query, was.instance);
    return was.kind == ANSWER_UNMET;
}

static void try_larger(Hearing *hearing, guint command)
{
    Query query = {command, command, TRUE};
    Answer answer = ask(hearing, query);

    if (answer.kind == ANSWER_UNMET)
        learn(hearing, query, answer.instance);
    if (answer.kind != ANSWER_MET)
        hearing->remedy->doubts |= answer.kind == ANSWER_UNMET ? DOUBT_LARGER : DOUBT_UNSOLVED;
}

static gboolean reaches_pinned(const Spec *spec, const gboolean *targets)
{
    for (guint i = 0; i < spec->command_count; i++)
        for (guint p = 0; targets[i] && p < spec->paragraph_count; p++)
            if (spec->paragraphs[p].pinned && spec->paragraphs[p].standing != STANDING_ORACLE &&
                expr_mentions(spec->goals[i].body, OP_CALL, (int)p))
                return TRUE;
    return FALSE;
}

/* Whether a command had no instance, and nothing says which it should have. */
static gboolean assumes(const Spec *spec, const gboolean *targets)
{
    gboolean any = FALSE;

    for (guint i = 0; i < spec->command_count; i++) {
        if (targets[i] && spec->goals[i].satisfiable && goal_is_scenario(spec, &spec->goals[i]))
            return FALSE;
        any |= targets[i] && spec->goals[i].satisfiable;
    }
    return any;
}

static Doubts doubts_of(const Hearing *hearing, const gboolean *targets)
{
    const Spec *spec = hearing->spec;
    gboolean pinned = reaches_pinned(spec, targets);
    Doubts doubts = !pinned && assumes(spec, targets) ? DOUBT_ASSUMED : 0;

    for (guint p = 0; p < spec->paragraph_count; p++) {
        const Paragraph *paragraph = &spec->paragraphs[p];

        if (is_changed(hearing, p))
            doubts |= (paragraph->standing == STANDING_EXPECTATION ? DOUBT_EXPECTATION : 0) |
                      (spec_rival(spec, p) >= 0 && !paragraph->pinned ? DOUBT_TWIN : 0) |
                      (paragraph->serves_oracle ? DOUBT_ORACLE : 0) |
                      (pinned && paragraph->kind >= PARAGRAPH_FACT ? DOUBT_PREMISE : 0);
    }
    return doubts;
}

/* The commands that need not hold may come to. One that is too large leaves a doubt. */
static gboolean hear_others(Hearing *hearing, const gboolean *targets)
{
    Remedy *remedy = hearing->remedy;

    for (guint i = 0; i < hearing->spec->command_count; i++) {
        Answer was = hearing->before->answers[i];

        if (targets[i] || was.kind == ANSWER_REFUSED || !is_touched(hearing, i))
            continue;
        if (was.kind == ANSWER_UNMET)
            remedy->answers[i] = ask(hearing, (Query){i, i, FALSE});
        else if (was.kind == ANSWER_MET && !upholds(hearing, i) &&
                 remedy->answers[i].kind != ANSWER_LATE)
            return FALSE;
        if (was.kind == ANSWER_UNMET && remedy->answers[i].kind > ANSWER_UNMET)
            remedy->answers[i] = (Answer){ANSWER_UNMET, NULL};
        remedy->doubts |= remedy->answers[i].kind == ANSWER_LATE ? DOUBT_UNSOLVED : 0;
    }
    return TRUE;
}

Remedy *mend_confirm(Inquiry *inquiry, const Remedy *before, Draft draft, const gboolean *targets)
{
    Spec *spec = inquiry->spec;
    Remedy *remedy = arena_copy(&spec->arena, before, sizeof *before);
    Hearing hearing = {inquiry, spec, before, remedy, FALSE};
    guint scope = 0;

    remedy->draft = draft;
    remedy->answers =
        arena_copy(&spec->arena, before->answers, spec->command_count * sizeof(Answer));
    print_text(&hearing);
    for (guint i = spec->command_count; i-- > 0;) {
        if (targets[i] && !upholds(&hearing, i))
            return NULL;
        scope = targets[i] ? i : scope;
    }
    if (!hear_others(&hearing, targets))
        return NULL;
    for (guint guard = spec->command_count; guard < spec->goal_count; guard++)
        if (!keeps_guard(&hearing, guard, scope))
            return NULL;
    remedy->doubts |= doubts_of(&hearing, targets);
    for (guint i = 0; i < spec->command_count; i++)
        if (remedy->answers[i].kind == ANSWER_MET && !spec->goals[i].satisfiable &&
            !(remedy->doubts & DOUBT_LARGER) && is_touched(&hearing, i))
            try_larger(&hearing, i);
    remedy->found = g_get_monotonic_time();
    return remedy;
}
