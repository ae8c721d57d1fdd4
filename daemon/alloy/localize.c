#include "alloy/localize.h"

#include <string.h>

#include "model/each.h"

enum { MOST_SHEETS = 2, MOST_NODES = 400, SHOWN_BYTES = 200 };

typedef struct {
    double failing, all_failing, passing, all_passing;
} Spectrum;

typedef struct {
    Inquiry *inquiry;
    Report *report;
    guint paragraph;
    Spectrum commands; /* of that paragraph */
    guint nodes;
    gboolean edited; /* the formula being weighed */
    Arena arena;
} Localizing;

static Spectrum spectrum_of_commands(const Spec *spec, const Remedy *saved, guint paragraph)
{
    Spectrum spectrum = {0};

    for (guint i = 0; i < spec->command_count; i++) {
        gboolean reaches = spec_reaches(spec, spec->original, spec->goals[i].formula, paragraph);
        gboolean fails = saved->answers[i].kind == ANSWER_UNMET;

        *(fails ? &spectrum.all_failing : &spectrum.all_passing) += 1;
        *(fails ? &spectrum.failing : &spectrum.passing) += reaches;
    }
    return spectrum;
}

static Draft forced(Localizing *localizing, const Cursor *cursor, Op constant)
{
    Arena *arena = &localizing->arena;
    const Spec *spec = localizing->inquiry->spec;

    return draft_with(arena, spec, spec->original, localizing->paragraph,
                      cursor_replace(arena, cursor, expr_new(arena, constant, 0, NULL, 0, NULL)));
}

/* Each command counts as one test, in the shares of its instances. */
static Spectrum spectrum_of_instances(Localizing *localizing, const Cursor *cursor)
{
    Inquiry *inquiry = localizing->inquiry;
    Draft if_true = forced(localizing, cursor, OP_AND),
          if_false = forced(localizing, cursor, OP_OR);
    Spectrum spectrum = {0};

    EACH (const Dossier, dossier, inquiry->dossiers) {
        const Goal *goal = dossier_goal(inquiry, dossier);
        double failing = 0, cured = 0, passing = 0, needed = 0;

        for (guint i = 0; i < MIN(dossier->sheets->len, MOST_SHEETS); i++) {
            const Sheet *sheet = dossier->sheets->pdata[i];
            Lanes was = inquiry_test(inquiry, inquiry->spec->original, sheet, goal->formula);
            Lanes moved = (was ^ inquiry_test(inquiry, if_true, sheet, goal->formula)) |
                          (was ^ inquiry_test(inquiry, if_false, sheet, goal->formula));

            failing += lanes_count(was);
            cured += lanes_count(goal->satisfiable ? moved : was & moved);
            passing += lanes_count(sheet->all & ~was);
            needed += goal->satisfiable ? 0 : lanes_count(~was & moved);
        }
        spectrum.all_failing += dossier->sheets->len > 0;
        spectrum.all_passing += dossier->sheets->len > 0;
        spectrum.failing += goal->satisfiable ? cured > 0 : cured / MAX(failing, 1);
        spectrum.passing += needed / MAX(passing, 1);
    }
    return spectrum;
}

static double suspicion(Formula formula, const Spectrum *spectrum)
{
    return formula_apply(formula, spectrum->failing, spectrum->all_failing, spectrum->passing,
                         spectrum->all_passing);
}

static char *line_at(const Manuscript *manuscript, guint offset)
{
    const char *start = manuscript->text + offset;

    while (start > manuscript->text && start[-1] != '\n')
        start--;
    return g_strstrip(g_strndup(start, MIN(strcspn(start, "\r\n"), SHOWN_BYTES)));
}

/* A line is listed once, for its most suspect formula. */
static void add_suspects(const Localizing *localizing, guint offset, const Spectrum *spectrum,
                         double weight)
{
    const Spec *spec = localizing->inquiry->spec;

    for (Formula formula = 0; formula < FORMULAS; formula++) {
        Suspect suspect = {
            .place = manuscript_place(spec->manuscript, offset),
            .score = weight * suspicion(formula, spectrum),
            .ochiai = suspicion(FORMULA_OCHIAI, spectrum),
            .tarantula = suspicion(FORMULA_TARANTULA, spectrum),
            .jaccard = suspicion(FORMULA_JACCARD, spectrum),
            .failing = (guint)localizing->commands.failing,
            .passing = (guint)localizing->commands.passing,
            .edited = localizing->edited,
            .formula = formula,
        };
        Suspect *known = NULL;

        EACH (Suspect, other, localizing->report->suspects)
            if (other->formula == formula && other->place.line == suspect.place.line)
                known = other;
        if (known == NULL) {
            suspect.code = line_at(spec->manuscript, offset);
            *report_add_suspect(localizing->report) = suspect;
        } else if (suspect.score > known->score) {
            g_free(known->place.file);
            suspect.code = known->code;
            *known = suspect;
        } else {
            g_free(suspect.place.file);
        }
    }
}

/* A fact can excuse any counterexample, and so can a call; neither says much by that. */
static double prior_of(const Localizing *localizing, const Expr *expr)
{
    const Paragraph *paragraph = &localizing->inquiry->spec->paragraphs[localizing->paragraph];

    return (localizing->edited ? 1 : 0.6) *
           (paragraph->standing == STANDING_EXPECTATION ? 0.3 : 1) *
           (paragraph->kind >= PARAGRAPH_FACT || expr->op == OP_CALL ? 0.8 : 1);
}

static gboolean weigh_node(const Cursor *cursor, gpointer data)
{
    Localizing *localizing = data;
    const Spec *spec = localizing->inquiry->spec;
    const Expr *expr = cursor->expr;

    if (expr->origin == NULL || expr->op == OP_AND ||
        (!expr_is_formula(expr) && cursor->parent != NULL))
        return TRUE;

    Spectrum spectrum = {0};

    localizing->edited = localizing->inquiry->edited[localizing->paragraph] &&
                         !inquiry_was_green(localizing->inquiry, expr);
    if (expr_is_formula(expr) && localizing->nodes++ < MOST_NODES)
        spectrum = spectrum_of_instances(localizing, cursor);
    if (spectrum.all_failing == 0)
        spectrum = localizing->commands;
    if (spectrum.failing > 0)
        add_suspects(localizing, manuscript_token(spec->manuscript, expr->origin->first)->start,
                     &spectrum, prior_of(localizing, expr));
    return !budget_spent(&localizing->inquiry->budget);
}

void localize_model(Inquiry *inquiry, const Remedy *saved, Report *report)
{
    const Spec *spec = inquiry->spec;
    Localizing localizing = {inquiry, report, .paragraph = 0};

    arena_init(&localizing.arena);
    for (guint p = 0; p < spec->paragraph_count; p++) {
        Spectrum commands = spectrum_of_commands(spec, saved, p);

        localizing.paragraph = p;
        localizing.commands = commands;
        localizing.edited = inquiry->edited[p];
        if (spec->paragraphs[p].standing > STANDING_EXPECTATION || commands.failing == 0)
            continue;
        if (spec->original[p]->op == OP_AND && spec->original[p]->count == 0)
            add_suspects(&localizing,
                         manuscript_token(spec->manuscript, spec->paragraphs[p].brace)->start,
                         &commands, prior_of(&localizing, spec->original[p]));
        cursor_walk(spec->original[p], weigh_node, &localizing);
    }
    arena_clear(&localizing.arena);
}

void localize_at(Inquiry *inquiry, const Remedy *saved, guint paragraph, guint offset,
                 Report *report)
{
    add_suspects(&(Localizing){inquiry, report, paragraph,
                               spectrum_of_commands(inquiry->spec, saved, paragraph),
                               .edited = inquiry->edited[paragraph]},
                 offset, &(Spectrum){1, 1, 0, 1}, 1);
}
