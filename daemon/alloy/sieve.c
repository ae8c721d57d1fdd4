#include "alloy/sieve.h"

#include "model/each.h"

typedef struct {
    Sieve *sieve;
    const Sheet *sheet;
    gboolean *affected; /* for each paragraph, whether it is or calls the sieve's */
} Folding;

static gboolean is_affected(const Folding *folding, const Expr *expr)
{
    for (guint i = 0; i < expr->count; i++)
        if (is_affected(folding, expr->args[i]))
            return TRUE;
    return expr->op == OP_CALL && folding->affected[expr->value];
}

/* Narrows *care to the lanes where the closed formula can hold, if that is known already. */
static const Expr *fold(const Folding *folding, const Expr *formula, Lanes *care)
{
    Sieve *sieve = folding->sieve;
    Arena *arena = &sieve->arena;
    Lanes ignored = ALL_LANES;

    if (!is_affected(folding, formula)) {
        Expr *known = expr_new(arena, OP_KNOWN, 0, NULL, 0, NULL);
        Lanes truth = inquiry_test(sieve->inquiry, sieve->draft, folding->sheet, formula);

        known->known = arena_copy(arena, &truth, sizeof truth);
        *care &= machine_gave_up(sieve->inquiry->machine) ? 0 : truth;
        return known;
    }
    if (formula->op == OP_CALL && formula->value != (int)sieve->paragraph) {
        const Paragraph *callee = &sieve->inquiry->spec->paragraphs[formula->value];
        const Expr *body = sieve->draft[formula->value];

        for (guint i = 0; i < formula->count; i++)
            body = expr_substitute(arena, body, callee->parameters[i]->value, formula->args[i]);
        return fold(folding, body, care);
    }
    for (guint i = 0; formula->op >= OP_NOT && formula->op <= OP_ELSE && i < formula->count; i++)
        formula =
            expr_with(arena, formula, i,
                      fold(folding, formula->args[i], formula->op == OP_AND ? care : &ignored));
    return formula;
}

static GArray *meshes_of(Folding *folding, const Dossier *dossier, Draft baseline, gboolean *met)
{
    Inquiry *inquiry = folding->sieve->inquiry;
    const Expr *formula = dossier_goal(inquiry, dossier)->formula;
    GArray *meshes = g_array_new(FALSE, FALSE, sizeof(Mesh));

    EACH (const Sheet, sheet, dossier->sheets) {
        Lanes care = sheet->all;
        Lanes before = inquiry_test(inquiry, baseline != NULL ? baseline : folding->sieve->draft,
                                    sheet, formula);

        if (machine_gave_up(inquiry->machine))
            continue;
        folding->sheet = sheet;

        const Expr *rest = fold(folding, formula, &care);
        Lanes hoped = baseline != NULL ? before : 0;

        *met |= before != 0;
        if (care != 0)
            g_array_append_vals(meshes, &(Mesh){sheet, rest, care & ~hoped, care & hoped}, 1);
    }
    return meshes;
}

Sieve *sieve_new(Inquiry *inquiry, Draft draft, guint paragraph, Draft baseline)
{
    const Spec *spec = inquiry->spec;
    Sieve *sieve = g_new0(Sieve, 1);
    g_autofree gboolean *affected = g_new(gboolean, spec->paragraph_count);
    Folding folding = {sieve, NULL, affected};

    arena_init(&sieve->arena);
    sieve->inquiry = inquiry;
    sieve->revision = inquiry->revision;
    sieve->paragraph = paragraph;
    sieve->draft = arena_copy(&sieve->arena, draft, spec->paragraph_count * sizeof *draft);
    sieve->meshes = g_array_new(FALSE, FALSE, sizeof(Mesh));
    sieve->hypotheses = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint p = 0; p < spec->paragraph_count; p++)
        affected[p] = p == paragraph || spec_reaches(spec, draft, draft[p], paragraph);

    EACH (const Dossier, dossier, inquiry->dossiers) {
        gboolean met = FALSE;

        if (!dossier->heeded || dossier->sheets->len == 0)
            continue;

        g_autoptr(GArray) meshes = meshes_of(&folding, dossier, baseline, &met);

        if (!dossier_goal(inquiry, dossier)->satisfiable)
            g_array_append_vals(sieve->meshes, meshes->data, meshes->len);
        else if (baseline == NULL || met)
            g_ptr_array_add(sieve->hypotheses, g_steal_pointer(&meshes));
    }
    for (guint i = 0; i < sieve->meshes->len; i++)
        sieve->hopes += lanes_count(g_array_index(sieve->meshes, Mesh, i).hoped);
    return sieve;
}

void sieve_free(Sieve *sieve)
{
    g_array_unref(sieve->meshes);
    g_ptr_array_unref(sieve->hypotheses);
    arena_clear(&sieve->arena);
    g_free(sieve);
}

Lanes sieve_test(Sieve *sieve, const Mesh *mesh, const Expr *body, Lanes care)
{
    Machine *machine = sieve->inquiry->machine;

    sieve->draft[sieve->paragraph] = body;
    machine->draft = sieve->draft;
    machine->sheet = mesh->sheet;
    sieve->inquiry->evaluations += lanes_count(care);

    Lanes truth = machine_test(machine, mesh->formula, care);

    return machine_gave_up(machine) ? care : truth;
}

static gboolean admits_one(Sieve *sieve, const GArray *meshes, const Expr *body)
{
    for (guint i = 0; i < meshes->len; i++) {
        const Mesh *mesh = &g_array_index(meshes, Mesh, i);

        if (sieve_test(sieve, mesh, body, mesh->required | mesh->hoped) != 0)
            return TRUE;
    }
    return FALSE;
}

int sieve_run(Sieve *sieve, const Expr *body, gboolean lenient)
{
    Mesh *meshes = (Mesh *)sieve->meshes->data;
    int gain = 0;

    sieve->refuter = NULL;
    if (body->foreign && (sieve->meshes->len > 0 || sieve->hypotheses->len > 0))
        return -1;
    for (guint i = 0; i < sieve->meshes->len; i++) {
        Mesh mesh = meshes[i];
        Lanes truth = sieve_test(sieve, &mesh, body, mesh.required | mesh.hoped);

        if ((truth & mesh.required) != 0) {
            sieve->refuter = mesh.sheet->instances[lanes_first(truth & mesh.required)];
            /* A mesh that has refused one candidate is likely to refuse the next. */
            meshes[i] = meshes[i / 2];
            meshes[i / 2] = mesh;
            return -1;
        }
        gain += (int)lanes_count(mesh.hoped & ~truth);
    }
    EACH (const GArray, hypotheses, sieve->hypotheses)
        if (!lenient && !admits_one(sieve, hypotheses, body))
            return -1;
    return gain;
}
