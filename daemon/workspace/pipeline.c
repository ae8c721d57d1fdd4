#include "workspace/pipeline.h"

#include <string.h>

#include "model/each.h"
#include "model/error.h"
#include "repair/repair.h"
#include "workspace/history.h"
#include "workspace/order.h"
#include "workspace/selection.h"
#include "workspace/summary.h"
#include "workspace/types.h"
#include "workspace/verdict.h"

#define PROGRESS_EVERY (100 * G_TIME_SPAN_MILLISECOND)

struct Pipeline {
    Lab *lab;
    History *history;
    Hash answered;  /* the conditions of the last report that still stands; 0 if none does */
    gboolean loads; /* whether the project last loaded without trouble */
};

/* One job under way. */
typedef struct {
    Pipeline *pipeline;
    Lab *lab;
    const Job *job;
    Budget budget;
    GPtrArray *scope; /* of TestFile */
    guint ran;
    gboolean unsearched; /* it has left failures for the next job to search on */
    Report *progress;
    gint64 progress_shown;
} Run;

Pipeline *pipeline_new(const char *root, Cache *cache, const char *data_dir, const char *cache_dir)
{
    Pipeline *pipeline = g_atomic_rc_box_new0(Pipeline);

    pipeline->lab = lab_new(root, cache, data_dir, cache_dir);
    pipeline->history = history_new();
    return pipeline;
}

Pipeline *pipeline_ref(Pipeline *pipeline)
{
    return g_atomic_rc_box_acquire(pipeline);
}

static void pipeline_clear(gpointer data)
{
    Pipeline *pipeline = data;

    lab_free(pipeline->lab);
    history_free(pipeline->history);
}

void pipeline_unref(Pipeline *pipeline)
{
    g_atomic_rc_box_release_full(pipeline, pipeline_clear);
}

static void publish(const Run *run, Report *report, Phase phase)
{
    report->phase = phase;
    run->job->publish(report, run->job->data);
}

/* All that a finished report depends on, but for the files that tests read. */
static Hash conditions(const Run *run)
{
    Hash hash = hash_add(version_digest(run->job->version), run->lab->context);

    return hash_add(hash_add(hash, run->lab->environment), run->job->lost_env != NULL);
}

static Hash report_key(const Run *run)
{
    return hash_add(lab_key(run->lab, "report"), version_digest(run->job->version));
}

static Report *recall(const Run *run)
{
    g_autoptr(GBytes) bytes = cache_get(run->lab->cache, SHELF_REPORTS, report_key(run));

    return bytes != NULL ? report_deserialize(bytes) : NULL;
}

static void show_progress(const Test *test, gpointer data)
{
    Run *run = data;
    gint64 now = g_get_monotonic_time();

    run->progress->tests.ran++;
    run->progress->tests.passed += test->status == STATUS_PASSED;
    run->progress->tests.failed += test->status == STATUS_FAILED;
    if (now - run->progress_shown >= PROGRESS_EVERY) {
        run->progress_shown = now;
        publish(run, report_copy(run->progress), PHASE_TESTING);
    }
}

static guint count_projects(const Ledger *ledger)
{
    guint count = 0;

    EACH (TestFile, file, ledger->files)
        count = MAX(count, file->project + 1);
    return count;
}

typedef GPtrArray *(*Selector)(const Lab *lab, const GPtrArray *scope, guint project);

static gboolean run_selected(Run *run, Selector select, GError **error)
{
    Lab *lab = run->lab;

    for (guint project = 0; project < count_projects(lab->ledger); project++) {
        g_autoptr(GPtrArray) picks = select(lab, run->scope, project);
        Hearing hearing = {lab, project, &run->budget, .progress = show_progress, .data = run};

        if (picks->len == 0)
            continue;
        if (!lab_equip(lab, run->job, &run->budget, error) ||
            !verdict_reach(&hearing, picks, &run->ran, error))
            return FALSE;
        /* These results were got without some variables, and must not outlive their return. */
        if (run->job->lost_env != NULL)
            lab->environment = 0;
    }
    return TRUE;
}

static gboolean test(Run *run, GError **error)
{
    Lab *lab = run->lab;
    const Job *job = run->job;
    Hash digest = version_digest(job->version);
    gboolean fresh = lab->context == 0;

    if (fresh && !lab_equip(lab, job, &run->budget, error))
        return FALSE;
    run->scope = selection_scope(lab, job);
    if (job->paths != NULL && run->scope->len == 0)
        return fail(error, DARN_ERROR_NOT_FOUND,
                    "no test file lies in %s; name a test file or a "
                    "folder of them",
                    job->paths[0]);
    if (job->rerun != NULL && selection_force(run->scope, job->rerun) == 0 && !fresh &&
        *job->rerun != '\0')
        return fail(error, DARN_ERROR_NOT_FOUND,
                    "no test's name contains `%s`; `darn rerun` runs "
                    "them all",
                    job->rerun);
    if (lab->tested != digest)
        selection_force_opaque(lab);
    lab->tested = digest;
    if (!run_selected(run, selection_due, error) || !run_selected(run, selection_untried, error))
        return FALSE;
    if (job->paths == NULL)
        g_hash_table_remove_all(lab->untried);
    return TRUE;
}

static void publish_search(Report *report, gpointer data)
{
    publish(data, report, PHASE_SEARCHING);
}

/* The report of an earlier search of this very version, if that one left nothing undone. */
static Report *recall_search(const Run *run, const Report *verdict)
{
    const Job *job = run->job;
    g_autoptr(Report) earlier = run->ran == 0 && job->paths == NULL ? recall(run) : NULL;

    if (earlier == NULL || earlier->state != STATE_RED ||
        earlier->failures->len != verdict->failures->len ||
        earlier->tests.passed != verdict->tests.passed ||
        (job->kind == JOB_REPAIR && !earlier->search.complete))
        return NULL;
    EACH (Fix, fix, earlier->fixes)
        if (job->dismissed != NULL && g_strv_contains((const char *const *)job->dismissed, fix->id))
            return NULL;
    earlier->tests.ran = 0;
    earlier->search.cached = earlier->search.candidates;
    return g_steal_pointer(&earlier);
}

static Case case_of(Run *run)
{
    const Lab *lab = run->lab;

    return (Case){
        .codebase = lab->codebase,
        .ledger = lab->ledger,
        .scope = run->scope,
        .pools = lab->pools,
        .cache = lab->cache,
        .context = hash_add(hash_add(lab_key(lab, "verdicts"), lab->context), lab->environment),
        .dismissed = (const char *const *)run->job->dismissed,
        .budget = run->budget,
        .started = run->job->started,
        .publish = publish_search,
        .data = run,
    };
}

static Report *search(Run *run, const Report *verdict, GError **error)
{
    Lab *lab = run->lab;
    const Job *job = run->job;
    Report *earlier = recall_search(run, verdict);

    if (earlier != NULL)
        return earlier;
    if (!lab_equip(lab, job, &run->budget, error))
        return NULL;

    gboolean committed;
    g_autoptr(GHashTable) green =
        history_green_texts(run->pipeline->history, lab, job->cancel, &committed);
    Case sought = case_of(run);

    sought.green = green;
    sought.green_is_commit = committed;
    sought.localize_only =
        job->kind == JOB_SAVE && job->rerun == NULL && !lab->settings->background;
    sought.forget = job->rerun != NULL;
    sought.first = job->first;
    if (job->kind == JOB_SAVE)
        sought.budget.deadline =
            g_get_monotonic_time() + lab->settings->budget_seconds * G_TIME_SPAN_SECOND;
    return repair(&sought, verdict);
}

static void note_lost_variables(const Run *run, Report *report)
{
    g_autofree char *names = g_strjoinv(", ", run->job->lost_env);
    g_autofree char *message =
        g_strdup_printf("these tests ran without %s, which a restart lost, so darn is not looking "
                        "for a fix; run `darn watch` again from your shell",
                        names);

    report_add_problem(report, NULL, 0, 0, message);
}

/* An earlier check's findings stand if no test has had to run since. NULL if there are none. */
static Report *type_errors(Run *run, const Report *verdict)
{
    Lab *lab = run->lab;
    Hash key = hash_add(lab_key(lab, "types"), conditions(run));
    gboolean whole = run->job->paths == NULL;
    g_autoptr(GBytes) bytes =
        whole && run->ran == 0 ? cache_get(lab->cache, SHELF_REPORTS, key) : NULL;
    g_autoptr(GError) error = NULL;

    if (bytes != NULL)
        return report_deserialize(bytes);
    publish(run, report_copy(verdict), PHASE_SEARCHING);

    Report *found = lab_equip(lab, run->job, &run->budget, &error)
                        ? types_check(lab, run->scope, &run->budget, &error)
                        : NULL;

    if (found == NULL) {
        g_debug("could not check types: %s", error->message);
    } else if (whole) {
        bytes = report_serialize(found);
        cache_put(lab->cache, SHELF_REPORTS, key, bytes);
    }
    return found;
}

/* The work that a green verdict does not wait for. It is published first. */
static Report *follow_green(Run *run, Report *verdict, GError **error)
{
    if (types_are_enforced(run->scope)) {
        g_autoptr(Report) found = type_errors(run, verdict);

        if (found == NULL && budget_spent(&run->budget)) {
            fail(error, DARN_ERROR_CANCELLED, "stopped");
            return NULL;
        }
        if (found != NULL && found->problems->len > 0) {
            found->state = STATE_BROKEN;
            found->tests = verdict->tests;
            return g_steal_pointer(&found);
        }
    }
    if (run->job->kind == JOB_SAVE && run->ran > 0 && order_is_unknown(run->lab)) {
        publish(run, report_copy(verdict), PHASE_SEARCHING);
        order_learn(run->lab, &run->budget);
    }
    return report_ref(verdict);
}

/* The verdict is published first, with the fixes that an earlier search found. */
static Report *run_errand(Run *run, Report *verdict, GError **error)
{
    g_autoptr(Report) report = verdict->state == STATE_GREEN ? follow_green(run, verdict, error)
                               : verdict->state == STATE_RED ? recall_search(run, verdict)
                                                             : report_ref(verdict);

    run->unsearched = report == NULL && verdict->state == STATE_RED;
    if (run->unsearched)
        report = report_ref(verdict);
    if (report == NULL || !lab_equip(run->lab, run->job, &run->budget, error))
        return NULL;
    publish(run, report_copy(report), PHASE_SEARCHING);

    Case sought = case_of(run);

    errand_run(run->job->errand, &sought);
    return g_steal_pointer(&report);
}

static void settle(Lab *lab, const Version *version)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);

    lab->settled = version_digest(version);
}

static Report *answer(Run *run, GError **error)
{
    if (!test(run, error))
        return NULL;

    g_autoptr(Report) verdict = summary_of(run->lab, run->scope);

    verdict->tests.ran = run->ran;
    run->pipeline->loads = verdict->state == STATE_GREEN || verdict->state == STATE_RED;
    if (verdict->state != STATE_BROKEN && run->job->paths == NULL)
        settle(run->lab, run->job->version);
    if (verdict->state != STATE_BROKEN && run->job->kind == JOB_ERRAND)
        return run_errand(run, verdict, error);
    if (verdict->state == STATE_GREEN)
        return follow_green(run, verdict, error);
    if (verdict->state != STATE_RED)
        return g_steal_pointer(&verdict);
    if (run->job->lost_env == NULL)
        return search(run, verdict, error);

    Report *earlier = recall_search(run, verdict);

    if (earlier != NULL)
        return earlier;
    note_lost_variables(run, verdict);
    return g_steal_pointer(&verdict);
}

/* After the answer is out, so that nobody waits for it. */
static void remember(Run *run, const Report *report)
{
    g_autoptr(GBytes) bytes = report_serialize(report);

    cache_put(run->lab->cache, SHELF_REPORTS, report_key(run), bytes);
    if (run->job->paths != NULL)
        return;
    run->pipeline->answered = conditions(run);
    if (report->state == STATE_GREEN)
        history_note_green(run->pipeline->history, run->lab);
}

static void give_up(const Run *run, const GError *error)
{
    const Job *job = run->job;

    if (cancel_requested(job->cancel))
        return;

    g_autoptr(GError) late =
        g_error_new_literal(DARN_ERROR, DARN_ERROR_TIMEOUT,
                            "the tests did not finish in time; give a longer --timeout");

    publish(run, summary_of_error(budget_spent(&run->budget) ? late : error), PHASE_IDLE);
}

static void run_job(Run *run)
{
    const Job *job = run->job;
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = NULL;

    g_mutex_lock(&run->lab->lock);

    gboolean updated = lab_update(run->lab, job, &error);
    gboolean stands = updated && job->kind == JOB_SAVE && job->rerun == NULL && !job->search_on &&
                      run->pipeline->answered == conditions(run);

    if (!stands)
        run->lab->settled = 0;
    g_mutex_unlock(&run->lab->lock);
    if (stands)
        return;
    if (updated) {
        run->pipeline->answered = 0;
        report = answer(run, &error);
    }
    if (report == NULL) {
        run->pipeline->answered = 0;
        run->pipeline->loads = FALSE;
        give_up(run, error);
    } else if (!cancel_requested(job->cancel)) {
        publish(run, report_ref(report), PHASE_IDLE);
        if (!run->unsearched)
            remember(run, report);
    }
    if (run->ran > 0)
        lab_save(run->lab);
}

void pipeline_run(Pipeline *pipeline, const Job *job)
{
    g_autoptr(Report) progress = report_new();
    Run run = {pipeline,
               pipeline->lab,
               job,
               {job->cancel, job->deadline},
               .progress = progress,
               .progress_shown = g_get_monotonic_time()};

    if (job->kind == JOB_RECALL) {
        Report *report = recall(&run);

        pipeline->answered = 0;
        if (report != NULL)
            publish(&run, report, PHASE_IDLE);
        return;
    }
    run_job(&run);
    g_clear_pointer(&run.scope, g_ptr_array_unref);
    if (pipeline->lab->pools != NULL)
        EACH (Pool, pool, pipeline->lab->pools)
            pool_tidy(pool);
}

void pipeline_consult(Pipeline *pipeline, const Version *version, Errand *errand)
{
    Lab *lab = pipeline->lab;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);

    if (lab->settled == 0 || lab->settled != version_digest(version))
        return;
    errand_run(errand, &(Case){.codebase = lab->codebase,
                               .ledger = lab->ledger,
                               .scope = lab->ledger->files,
                               .cache = lab->cache});
}

/* Loading the tests once brings in their packages and fills the loaders' caches. */
static json_t *warm_up_request(const Lab *lab, guint project)
{
    enum { MOST_ISOLATED = 3 };
    gboolean isolated = pool_project(lab->pools->pdata[project])->isolated;
    g_autoptr(GPtrArray) picks = picks_new();

    EACH (TestFile, file, lab->ledger->files) {
        if (file->project != project)
            continue;
        if (test_file_find(file, "") != NULL)
            return NULL;
        if (!isolated || picks->len < MOST_ISOLATED)
            picks_add_load(picks, file->path);
    }
    return picks->len > 0 ? suite_warm_up(picks) : NULL;
}

void pipeline_prepare(Pipeline *pipeline, Cancel *cancel)
{
    enum { MOST_WARM_PROJECTS = 4 };
    const Lab *lab = pipeline->lab;
    Budget budget = {cancel, 0};

    if (lab->pools == NULL || lab->pools->len > MOST_WARM_PROJECTS || lab->context == 0)
        return;
    for (guint i = 0; i < lab->pools->len && !cancel_requested(cancel); i++) {
        Pool *pool = lab->pools->pdata[i];
        json_auto_t *warm_up =
            pipeline->loads && !pool_project(pool)->slow ? warm_up_request(lab, i) : NULL;

        pool_stock(pool, USE_VERDICT, codebase_probed_scene(lab->codebase), warm_up);
        pool_stock(pool, USE_RECHECK, codebase_plain_scene(lab->codebase), warm_up);
        pool_settle(pool, &budget);
    }
}

void pipeline_rest(Pipeline *pipeline)
{
    g_clear_pointer(&pipeline->lab->pools, g_ptr_array_unref);
    scratch_release(pipeline->lab->scratch);
}
