/* Instances for a command that should have one and has none. Nobody has said that they are wanted,
 * so a dossier takes them as alternatives. */
#include "alloy/mend.h"

#include "alloy/print.h"

enum { MOST_SINGLES = 16, ENOUGH = 6 };

typedef struct {
    Inquiry *inquiry;
    Dossier *dossier;
    Draft draft;
    guint asked, found;
} Relaxing;

static gboolean try_draft(Relaxing *relaxing, Draft draft)
{
    Inquiry *inquiry = relaxing->inquiry;
    g_autofree char *text = print_model(inquiry->spec, draft, FALSE);
    Answer answer = inquiry_ask(inquiry, text, relaxing->dossier->query, SOLVE_LIMIT_MS);

    relaxing->asked++;
    if (answer.instance == NULL)
        return FALSE;
    relaxing->found++;
    inquiry_file(inquiry, relaxing->dossier, draft, answer.instance);
    return TRUE;
}

static Draft without(Spec *spec, Draft draft, guint paragraph, guint conjunct)
{
    return draft_with(&spec->arena, spec, draft, paragraph,
                      expr_splice(&spec->arena, draft[paragraph], conjunct, 1, 0, NULL));
}

static gboolean wants_more(const Relaxing *relaxing)
{
    return relaxing->asked < MOST_SINGLES && relaxing->found < ENOUGH &&
           !budget_spent(&relaxing->inquiry->budget);
}

/* Without one conjunct; or with the predicate false, for a command that negates it. */
static void relax_singly(Relaxing *relaxing, guint paragraph)
{
    Spec *spec = relaxing->inquiry->spec;
    Draft draft = relaxing->draft;
    const Expr *never = expr_new(&spec->arena, OP_OR, 0, NULL, 0, NULL);
    guint found = relaxing->found;

    for (guint i = 0; i < draft[paragraph]->count && wants_more(relaxing); i++)
        try_draft(relaxing, without(spec, draft, paragraph, i));
    if (relaxing->found == found && spec->paragraphs[paragraph].kind == PARAGRAPH_PRED &&
        wants_more(relaxing))
        try_draft(relaxing, draft_with(&spec->arena, spec, draft, paragraph,
                                       expr_splice(&spec->arena, draft[paragraph],
                                                   draft[paragraph]->count, 0, 1, &never)));
}

/* The facts first, and the command's own predicate last. */
static GArray *list_paragraphs(const Spec *spec, Draft draft, const Goal *goal)
{
    g_autofree gboolean *reached = spec_reach(spec, draft, goal->formula);
    GArray *paragraphs = g_array_new(FALSE, FALSE, sizeof(guint));

    for (Standing standing = STANDING_EDITABLE; standing <= STANDING_EXPECTATION; standing++)
        for (guint p = spec->paragraph_count; p-- > 0;)
            if (reached[p] && spec->paragraphs[p].standing == standing && expr_is_formula(draft[p]))
                g_array_append_val(paragraphs, p);
    return paragraphs;
}

static void relax(Relaxing *relaxing)
{
    Spec *spec = relaxing->inquiry->spec;
    g_autoptr(GArray) paragraphs =
        list_paragraphs(spec, relaxing->draft, dossier_goal(relaxing->inquiry, relaxing->dossier));
    Draft draft = relaxing->draft;

    for (guint i = 0; i < paragraphs->len; i++)
        relax_singly(relaxing, g_array_index(paragraphs, guint, i));
    for (guint i = 0; i < paragraphs->len; i++)
        for (guint p = g_array_index(paragraphs, guint, i);
             draft[p]->count > 0 && relaxing->found == 0 &&
             !budget_spent(&relaxing->inquiry->budget);) {
            draft = without(spec, draft, p, draft[p]->count - 1);
            try_draft(relaxing, draft);
        }
}

void mend_gather(Inquiry *inquiry, const Remedy *remedy, guint command)
{
    const Spec *spec = inquiry->spec;
    Dossier *dossier = inquiry_open(inquiry, (Query){command, command, FALSE}, remedy->draft);
    json_t *instance = remedy->answers[command].instance;

    if (dossier->gathered == remedy->draft)
        return;
    dossier->gathered = remedy->draft;
    if (instance != NULL) {
        inquiry_file(inquiry, dossier, remedy->draft, instance);
        return;
    }
    if (!spec->goals[command].satisfiable ||
        !spec_is_native(spec, remedy->draft, spec->goals[command].formula))
        return;
    relax(&(Relaxing){inquiry, dossier, remedy->draft, 0, 0});

    /* An instance of a command that passes will do too, unless this one needs witnesses. */
    for (guint i = 0, taken = 0; i < spec->command_count && taken < 2; i++)
        if (remedy->answers[i].kind == ANSWER_MET && remedy->answers[i].instance != NULL &&
            spec->goals[command].bounds->count == 0 &&
            g_str_equal(spec->goals[i].scope, spec->goals[command].scope)) {
            inquiry_file(inquiry, dossier, remedy->draft, remedy->answers[i].instance);
            taken++;
        }
}
