/* Judges mutants in batches: all by a sweep, and those that leaves in doubt one by one. */
#include "amplify/replay.h"
#include "exec/suite.h"
#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"

enum {
    BATCH = 500,
    LEAST_FOR_A_RUNNER = 250, /* fewer mutants do not pay for starting another */
    LEAST_FUEL = 1000 * 1000,
    FUEL_MARGIN = 100,
    LEAST_MS = 2000,
    TIME_MARGIN = 10,
};

typedef struct {
    const Case *sought;
    GArray *entrants;
    guint batch;
    gint taken;
} Court;

static gboolean bears_on(const Mutant *mutant, const Test *test)
{
    return mutant_faces(mutant, test) || (test->status == STATUS_PASSED && test_is_oracle(test) &&
                                          mutant_loads_with(mutant, test->file));
}

static const Test *passing_original(const Case *sought, const Test *test)
{
    const TestFile *file = ledger_find(sought->ledger, test->file->project, test->file->path);
    const Test *original = file != NULL ? test_file_find(file, test->name) : NULL;

    return original != NULL && original->status == STATUS_PASSED && test_is_oracle(original) &&
                   !(original->flags & TEST_UNPROBED)
               ? original
               : NULL;
}

static gboolean is_kill(const Test *failed, gpointer sought)
{
    return *failed->name == '\0' || passing_original(sought, failed) != NULL;
}

static void read_results(const Case *sought, Mutant *mutant, const Ledger *results)
{
    EACH (const TestFile, file, results->files) {
        g_autoptr(GBytes) loaded = hits_among(file->loaded, codebase_live_probes(sought->codebase));

        hits_add(&mutant->reached, loaded);
        EACH (const Test, test, file->tests) {
            g_autoptr(GBytes) hits = hits_among(test->hits, codebase_live_probes(sought->codebase));

            hits_add(&mutant->reached, hits);
            mutant->held += test->status == STATUS_PASSED;
            if (test->status != STATUS_FAILED || mutant->fate != FATE_PENDING ||
                !is_kill(test, (gpointer)sought))
                continue;
            mutant->killer = passing_original(sought, test);
            if (test->flags & TEST_LOOPED)
                mutant->fate = test->flags & TEST_OPAQUE ? FATE_LATE : FATE_LOOPED;
            else
                mutant->fate =
                    *test->name == '\0' && (test->flags & TEST_SYNTAX) ? FATE_INVALID : FATE_KILLED;
        }
    }
}

/* Whole files, with the mutant in force from before they load. */
static gboolean try_alone(const Case *sought, guint project, Mutant *mutant)
{
    const Unit *unit = mutant->site.unit;
    g_autoptr(GPtrArray) picks = picks_new();
    double fuel = 0;
    double ms = 0;

    EACH (const TestFile, file, sought->scope) {
        gboolean borne = FALSE;

        EACH (const Test, test, file->tests) {
            borne |= file->project == project && bears_on(mutant, test);
            fuel = MAX(fuel, test->status == STATUS_PASSED ? test->fuel : 0);
            ms = MAX(ms, test->status == STATUS_PASSED ? test->ms : 0);
        }
        if (borne)
            picks_add_file(picks, file->path);
    }
    if (picks->len == 0)
        return TRUE;

    g_autoptr(GBytes) text = mutant_text(mutant);
    g_autoptr(GBytes) probed = codebase_instrument_patched(sought->codebase, unit, text);
    g_autoptr(Scene) scene = scene_over(codebase_probed_scene(sought->codebase));
    g_autoptr(GError) error = NULL;
    SuiteRun run = {.pool = sought->pools->pdata[project],
                    .project = project,
                    .use = USE_SCREEN,
                    .scene = scene,
                    .budget = &sought->budget,
                    .fuel = (guint)MIN(LEAST_FUEL + FUEL_MARGIN * fuel, G_MAXINT),
                    .patience = {.most = (guint)(LEAST_MS + TIME_MARGIN * ms)},
                    .is_enough = is_kill,
                    .data = (gpointer)sought};

    scene_put(scene, unit->source->path, probed);
    if (!pool_project(run.pool)->isolated)
        picks_complete(picks, sought->ledger, project, FALSE);

    g_autoptr(Ledger) results = suite_run(&run, picks, &error);

    g_debug("mutants: tried %s alone; %s", mutant->id, error != NULL ? error->message : "done");
    if (results != NULL)
        read_results(sought, mutant, results);
    else if (g_error_matches(error, DARN_ERROR, DARN_ERROR_BROKEN))
        mutant->fate = FATE_INVALID;
    return results != NULL;
}

/* A kill has to be repeated, or one flaky failure would be remembered as one. */
static gboolean judge_alone(const Case *sought, guint project, Mutant *mutant)
{
    if (!try_alone(sought, project, mutant))
        return FALSE;
    if (mutant->fate != FATE_KILLED)
        return TRUE;
    mutant->fate = FATE_PENDING;
    mutant->killer = NULL;
    mutant->held = 0;
    return try_alone(sought, project, mutant);
}

static gboolean runs_at_load(const Case *sought, const Mutant *mutant)
{
    EACH (const TestFile, file, sought->scope)
        if (mutant_loads_with(mutant, file))
            return TRUE;
    return FALSE;
}

static void add_reach_of(Mutant *mutant, const Test *test)
{
    hits_add(&mutant->reached, test->hits);
    hits_add(&mutant->reached, test->file->loaded);
}

static void conclude(const Case *sought, Mutant *mutant, gboolean doubted)
{
    gboolean heard = TRUE;

    mutant->held = doubted && mutant->fate == FATE_PENDING ? 0 : mutant->held;
    for (guint i = 0; doubted && mutant->fate == FATE_PENDING && i < sought->pools->len; i++)
        heard &= !budget_spent(&sought->budget) && judge_alone(sought, i, mutant);
    if (mutant->fate == FATE_PENDING && heard)
        mutant->fate = FATE_SURVIVED;
    hits_add(&mutant->reached, mutant->gate);
    if (mutant->killer != NULL)
        add_reach_of(mutant, mutant->killer);
    else
        EACH (const TestFile, file, sought->scope)
            EACH (const Test, test, file->tests)
                if (bears_on(mutant, test))
                    add_reach_of(mutant, test);
    mutant_remember(sought, mutant);
}

static void judge_batch(const Case *sought, Entrant *batch, guint count)
{
    for (guint project = 0; project < sought->pools->len; project++)
        sweep(sought, project, batch, count);
    for (guint i = 0; i < count; i++)
        batch[i].doubted |= runs_at_load(sought, batch[i].mutant);
    for (guint project = 0; project < sought->pools->len; project++)
        replay_doubt(sought, project, batch, count);
    for (guint i = 0; i < count; i++)
        conclude(sought, batch[i].mutant, batch[i].doubted);
}

static void judge_batches(guint index G_GNUC_UNUSED, gpointer data)
{
    Court *court = data;
    guint first;

    while ((first = g_atomic_int_add(&court->taken, (gint)court->batch)) < court->entrants->len &&
           !budget_spent(&court->sought->budget))
        judge_batch(court->sought, &g_array_index(court->entrants, Entrant, first),
                    MIN(court->batch, court->entrants->len - first));
}

static gboolean is_covered(const Case *sought, const Mutant *mutant)
{
    EACH (const TestFile, file, sought->scope)
        EACH (const Test, test, file->tests)
            if (test->status == STATUS_PASSED && test_is_oracle(test) &&
                (hits_meet(test->hits, mutant->gate) || mutant_loads_with(mutant, file)))
                return TRUE;
    return FALSE;
}

void mutants_judge(const Case *sought, GPtrArray *mutants)
{
    g_autoptr(GArray) entrants = g_array_new(FALSE, FALSE, sizeof(Entrant));

    EACH (Mutant, mutant, mutants) {
        Entrant entrant = {mutant, FALSE};

        if (mutant->fate == FATE_PENDING && !is_covered(sought, mutant))
            mutant->fate = FATE_UNCOVERED;
        else if (mutant->fate == FATE_PENDING)
            g_array_append_val(entrants, entrant);
    }
    if (entrants->len == 0)
        return;

    guint runners =
        CLAMP(entrants->len / LEAST_FOR_A_RUNNER, 1, pool_width(sought->pools->pdata[0]));
    Court court = {sought, entrants, MIN(BATCH, (entrants->len + runners - 1) / runners), 0};

    parallel(runners, judge_batches, &court);
}
