#include "workspace/verdict.h"

#include <string.h>

#include "model/each.h"
#include "model/error.h"
#include "workspace/recheck.h"
#include "workspace/selection.h"

/* A test that spends this much fuel is taken to loop, and is then rechecked by the clock. */
enum { LEAST_FUEL = 5 * 1000 * 1000, FUEL_MARGIN = 10 };

guint verdict_fuel(const Ledger *ledger)
{
    guint64 most = 0;

    EACH (TestFile, file, ledger->files)
        EACH (Test, test, file->tests)
            if (test->status == STATUS_PASSED)
                most = MAX(most, test->fuel);
    return CLAMP(most * FUEL_MARGIN, LEAST_FUEL, G_MAXINT32);
}

static gboolean is_isolated(const Hearing *hearing)
{
    return pool_project(hearing->lab->pools->pdata[hearing->project])->isolated;
}

static gboolean run_into(const Hearing *hearing, Use use, GPtrArray *picks, gboolean load_all,
                         Ledger *ledger, GError **error)
{
    const Lab *lab = hearing->lab;
    gboolean probed = use == USE_VERDICT;
    SuiteRun run = {
        .pool = lab->pools->pdata[hearing->project],
        .project = hearing->project,
        .use = use,
        .scene =
            probed ? codebase_probed_scene(lab->codebase) : codebase_plain_scene(lab->codebase),
        .budget = hearing->budget,
        .fuel = probed && !hearing->unlimited ? verdict_fuel(lab->ledger) : 0,
        .lifted = hearing->doubt != NULL ? doubt_lifted(hearing->doubt) : NULL,
        .patience = hearing->patience,
        .repeat = probed,
        .progress = hearing->progress,
        .finished = hearing->finished,
        .data = hearing->data,
    };

    if (!pool_project(run.pool)->isolated)
        picks_complete(picks, lab->ledger, hearing->project, load_all);
    return suite_run_into(&run, picks, ledger, error);
}

Ledger *verdict_run(const Hearing *hearing, Use use, GPtrArray *picks, gboolean load_all,
                    GError **error)
{
    g_autoptr(Ledger) run = ledger_new();

    return run_into(hearing, use, picks, load_all, run, error) ? g_steal_pointer(&run) : NULL;
}

/* Whether a failure could be for want of something that another test file sets up. */
static gboolean seems_unprepared(const Test *test)
{
    return *test->expected == '\0' && *test->actual == '\0' && !(test->flags & TEST_LOOPED) &&
           (test->frames->len == 0 ||
            g_str_equal(g_array_index(test->frames, Place, 0).file, test->file->path));
}

typedef gboolean (*PickTest)(const Hearing *hearing, const Pick *pick, const TestFile *file);

/* The array borrows them. */
static GPtrArray *picks_where(const Hearing *hearing, const GPtrArray *picks, const Ledger *run,
                              PickTest wanted)
{
    GPtrArray *chosen = g_ptr_array_new();

    EACH (Pick, pick, picks)
        if (wanted(hearing, pick, ledger_find(run, hearing->project, pick->path)))
            g_ptr_array_add(chosen, pick);
    return chosen;
}

/* A test's result may depend on the tests before it. So when one that ran apart from the rest of
 * its file has a new outcome, the whole file is run. Likewise if its name is no longer there, or
 * the file then fails itself. */
static gboolean needs_widening(const Hearing *hearing, const Pick *pick, const TestFile *file)
{
    const TestFile *known = ledger_find(hearing->lab->ledger, hearing->project, pick->path);

    if (pick->names == NULL || test_file_is_unloaded(file))
        return FALSE;
    if (test_file_find(file, "") != NULL)
        return TRUE;
    EACH (const char, name, pick->names)
        if (test_file_find(file, name) == NULL)
            return TRUE;
    EACH (const Test, test, file->tests) {
        const Test *before = test_file_find(known, test->name);

        if (before != NULL && before->status != test->status &&
            (test->status == STATUS_FAILED || test->status == STATUS_PASSED))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_loop(const Hearing *hearing G_GNUC_UNUSED, const Pick *pick G_GNUC_UNUSED,
                         const TestFile *file)
{
    EACH (const Test, test, file->tests)
        if (test->flags & TEST_LOOPED)
            return TRUE;
    return FALSE;
}

static gboolean is_settled(const Hearing *hearing, const Pick *pick, const TestFile *file)
{
    EACH (const Test, test, file->tests)
        if (test->status != STATUS_PASSED && test->status != STATUS_SKIPPED)
            return FALSE;
    return !file->unfinished && !needs_widening(hearing, pick, file);
}

static gboolean lacks_preparation(const Ledger *run)
{
    EACH (const TestFile, file, run->files)
        EACH (const Test, test, file->tests)
            if (test->status == STATUS_FAILED && !(test->flags & TEST_SYNTAX) &&
                (seems_unprepared(test) || (test->flags & TEST_MISSING)))
                return TRUE;
    return FALSE;
}

static guint count_files(const Ledger *ledger, guint project)
{
    guint count = 0;

    EACH (TestFile, file, ledger->files)
        count += file->project == project;
    return count;
}

static gboolean run_probed(const Hearing *hearing, GPtrArray *picks, Ledger *run, GError **error)
{
    if (!run_into(hearing, USE_VERDICT, picks, FALSE, run, error))
        return FALSE;

    g_autoptr(GPtrArray) widened = picks_where(hearing, picks, run, needs_widening);
    gboolean isolated = is_isolated(hearing);
    gboolean load_all = !isolated && lacks_preparation(run) &&
                        picks->len < count_files(hearing->lab->ledger, hearing->project);
    Hearing quiet = {hearing->lab, hearing->project, hearing->budget,
                     .unlimited = hearing->unlimited};

    EACH (const Pick, pick, widened)
        picks_add_file(picks, pick->path);
    return (widened->len == 0 && !load_all) ||
           run_into(&quiet, USE_VERDICT, isolated ? widened : picks, load_all, run, error);
}

/* Top-level code runs once for all tests, even if one of them happened to load it. */
static void share_modules(const Lab *lab, Ledger *run, gboolean isolated)
{
    g_autoptr(GBytes) all = NULL;

    EACH (TestFile, file, run->files)
        EACH (Test, test, file->tests) {
            g_autoptr(GBytes) hits = hits_among(test->hits, codebase_module_probes(lab->codebase));

            hits_add(isolated ? &file->loaded : &all, hits);
        }
    EACH (TestFile, file, run->files)
        hits_add(&file->loaded, all);
}

static void record_whole(const Lab *lab, TestFile *known, TestFile *file)
{
    GPtrArray *tests = known->tests;

    known->tests = file->tests;
    file->tests = tests;
    EACH (Test, test, known->tests)
        test->file = known;
    /* While the file and all that it loads are as they were, what is known of its order holds. */
    if (selection_file_is_due(lab, known)) {
        g_clear_pointer(&known->loaded, g_bytes_unref);
        known->order = known->order == ORDER_FREE ? ORDER_UNKNOWN : known->order;
    }
    if (known->hash != lab_file_hash(lab, known->path))
        known->order = ORDER_UNKNOWN;
    known->hash = lab_file_hash(lab, known->path);
    known->support = file->support;
    known->unfinished = FALSE;
}

static void record_some(TestFile *known, const TestFile *file)
{
    EACH (Test, newer, file->tests) {
        Test *test = test_file_find(known, newer->name);

        if (test != NULL)
            test_swap_result(test, newer);
    }
}

typedef struct {
    const Codebase *codebase;
    Hits *hits;
} Loading;

static gboolean was_loaded(gpointer path, gpointer value G_GNUC_UNUSED, gpointer data)
{
    const Loading *loading = data;
    const Unit *unit = codebase_find(loading->codebase, path);

    return unit == NULL || unit->bases == NULL || hits_has(loading->hits, unit->bases[0]);
}

static guint record(Lab *lab, Ledger *run, const GPtrArray *picks, guint project)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);
    gboolean was_blind = lab_has_dormant_reads(lab, run);
    guint ran = 0;

    share_modules(lab, run, pool_project(lab->pools->pdata[project])->isolated);
    lab_note_reads(lab, run);
    EACH (const Pick, pick, picks) {
        TestFile *file = ledger_find(run, project, pick->path);
        TestFile *known = ledger_find(lab->ledger, project, pick->path);

        EACH (Test, test, file->tests)
            ran += test->status != STATUS_SKIPPED;
        if (pick->names == NULL || test_file_find(file, "") != NULL)
            record_whole(lab, known, file);
        else
            record_some(known, file);
        known->hash = was_blind ? 0 : known->hash;
        known->support |= file->support;
        hits_add(&known->loaded, file->loaded);
        g_hash_table_foreach_remove(lab->untried, was_loaded,
                                    &(Loading){lab->codebase, file->loaded});
    }
    return ran;
}

static void name_culprit(const Hearing *hearing, const GError *refusal)
{
    g_autofree char *path = g_strndup(refusal->message, strcspn(refusal->message, ":"));
    const Unit *unit = codebase_find(hearing->lab->codebase, path);

    g_debug("the build fails only with probes: %s", refusal->message);
    if (hearing->culprit != NULL && *hearing->culprit == NULL && unit != NULL &&
        unit->bases != NULL)
        *hearing->culprit = g_steal_pointer(&path);
}

/* For a project that does not build with probes: results without coverage. */
static Ledger *run_blind(const Hearing *hearing, GPtrArray *picks, GError **error)
{
    Ledger *run = verdict_run(hearing, USE_RECHECK, picks, FALSE, error);

    if (run != NULL)
        EACH (TestFile, file, run->files)
            EACH (Test, test, file->tests)
                test->flags |= TEST_OPAQUE | TEST_UNPROBED;
    return run;
}

gboolean verdict_reach(const Hearing *hearing, GPtrArray *picks, guint *ran, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Ledger) run = ledger_new();
    Hearing quiet = {hearing->lab, hearing->project, hearing->budget, .doubt = hearing->doubt,
                     .hasty = hearing->hasty};

    if (run_probed(hearing, picks, run, &failure) && recheck_loop_is_false(&quiet, run)) {
        g_autoptr(GPtrArray) looped = picks_where(hearing, picks, run, has_loop);

        quiet.unlimited = TRUE;
        if (hearing->doubt != NULL)
            g_atomic_int_set(doubt_lifted(hearing->doubt), TRUE);
        run_probed(&quiet, is_isolated(hearing) ? looped : picks, run, &failure);
    }
    if (g_error_matches(failure, DARN_ERROR, DARN_ERROR_BROKEN)) {
        g_autoptr(GError) refusal = g_steal_pointer(&failure);

        ledger_free(run);
        run = run_blind(&quiet, picks, &failure);
        if (run != NULL)
            name_culprit(hearing, refusal);
    } else if (failure == NULL) {
        recheck_failures(&quiet, run, &failure);
    }
    if (failure == NULL && budget_spent(hearing->budget))
        fail(&failure, DARN_ERROR_CANCELLED, "stopped");
    if (failure == NULL) {
        *ran += record(hearing->lab, run, picks, hearing->project);
        return TRUE;
    }
    /* A suite that takes longer than the time between saves must still get to its end. */
    if (run != NULL && budget_spent(hearing->budget) && is_isolated(hearing)) {
        g_autoptr(GPtrArray) settled = picks_where(hearing, picks, run, is_settled);

        *ran += record(hearing->lab, run, settled, hearing->project);
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
