#include "workspace/pipeline.h"

#include "behavior/changes.h"
#include "behavior/timeline.h"
#include "explore/repertoire.h"
#include "explore/stage.h"
#include "model/each.h"
#include "model/error.h"
#include "repair/repair.h"
#include "repair/technique.h"
#include "workspace/equip.h"
#include "workspace/exam.h"
#include "workspace/history.h"
#include "workspace/models.h"
#include "workspace/order.h"
#include "workspace/power.h"
#include "workspace/properties.h"
#include "workspace/summary.h"
#include "workspace/types.h"

struct Pipeline {
    Lab *lab;
    History *history;
    Models *models;
    Hash answered;     /* the conditions of the last report that still stands; 0 if none does */
    gboolean loads;    /* whether the project last loaded without trouble */
    gboolean prepared; /* for the next save, and no job has done anything since */
};

/* One job under way. */
typedef struct {
    Pipeline *pipeline;
    Lab *lab;
    const Job *job;
    Budget budget;
    Bulletin *bulletin;
    Exam exam;
    gboolean unsearched; /* it has left failures for the next job to search on */
    gboolean uncompared; /* and likewise the comparison with the last save */
    gboolean attacked;
    gboolean builds;       /* all its tests have a verdict, and the timeline has yet to hear */
    const Report *outcome; /* while changes are added to it */
    GHashTable *green;     /* see Case; NULL until it is needed */
    gboolean green_is_commit;
} Run;

Pipeline *pipeline_new(const char *root, Cache *cache, const char *data_dir, const char *cache_dir)
{
    Pipeline *pipeline = g_atomic_rc_box_new0(Pipeline);

    pipeline->lab = lab_new(root, cache, data_dir, cache_dir);
    pipeline->history = history_new();
    pipeline->models = models_new();
    return pipeline;
}

void pipeline_rehearse(Pipeline *pipeline)
{
    pipeline->lab->rehearses = TRUE;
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
    models_free(pipeline->models);
}

void pipeline_unref(Pipeline *pipeline)
{
    g_atomic_rc_box_release_full(pipeline, pipeline_clear);
}

static void publish(const Run *run, Report *report, Phase phase)
{
    bulletin_post(run->bulletin, report, phase);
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
    g_autoptr(GBytes) bytes = cache_recall(run->lab->cache, SHELF_REPORTS, report_key(run));

    return bytes != NULL ? report_deserialize(bytes) : NULL;
}

static void publish_search(Report *report, gpointer data)
{
    publish(data, report, PHASE_SEARCHING);
}

static void note_confirming(const Progress *progress, gpointer data)
{
    bulletin_note_confirming(((Run *)data)->bulletin, progress);
}

static void withdraw(const char *id, gpointer data)
{
    bulletin_withdraw(((Run *)data)->bulletin, id);
}

/* The report of an earlier search of this very version, if that one left nothing undone. */
static Report *recall_search(const Run *run, const Report *verdict)
{
    const Job *job = run->job;
    g_autoptr(Report) earlier = run->exam.ran == 0 && job->paths == NULL ? recall(run) : NULL;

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

static Hash context_of(const Lab *lab)
{
    return hash_add(hash_add(lab_key(lab, "verdicts"), lab->context), lab->environment);
}

static Case case_of(Run *run)
{
    const Lab *lab = run->lab;

    return (Case){
        .codebase = lab->codebase,
        .ledger = lab->ledger,
        .scope = run->exam.scope,
        .pools = lab->pools,
        .cache = lab->cache,
        .key = lab_inputs_key(lab),
        .context = context_of(lab),
        .dismissed = (const char *const *)run->job->dismissed,
        .budget = run->budget,
        .started = run->job->started,
        .publish = publish_search,
        .data = run,
    };
}

static Case case_for_fixes(gpointer data)
{
    Run *run = data;
    const Job *job = run->job;
    Case sought = case_of(run);

    if (run->green == NULL)
        run->green = history_green_texts(run->pipeline->history, run->lab, job->cancel,
                                         &run->green_is_commit);
    sought.green = run->green;
    sought.green_is_commit = run->green_is_commit;
    sought.undoing_suffices =
        !run->green_is_commit && history_is_one_file_off(run->pipeline->history, run->lab);
    sought.localize_only =
        job->kind == JOB_ERRAND ||
        (job->kind == JOB_SAVE && job->rerun == NULL && !run->lab->settings->background);
    sought.forget = job->rerun != NULL;
    sought.first = job->first;
    sought.reruns = run->lab->reruns;
    sought.confirming = note_confirming;
    sought.refuted = withdraw;
    return sought;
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

    Case sought = case_for_fixes(run);

    /* The budget is for searching, and a slow suite could spend it all on one confirmation. */
    sought.overtime = job->kind == JOB_SAVE;
    if (job->kind == JOB_SAVE)
        sought.budget.deadline = g_get_monotonic_time() + power_budget(lab->settings);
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
        whole && run->exam.ran == 0 ? cache_get(lab->cache, SHELF_PAST, key) : NULL;
    g_autoptr(GError) error = NULL;

    if (bytes != NULL)
        return report_deserialize(bytes);
    publish(run, report_copy(verdict), PHASE_SEARCHING);

    Report *found = lab_equip(lab, run->job, &run->budget, &error)
                        ? types_check(lab, run->exam.scope, &run->budget, &error)
                        : NULL;

    if (found == NULL) {
        g_debug("could not check types: %s", error->message);
    } else if (whole) {
        bytes = report_serialize(found);
        cache_put(lab->cache, SHELF_PAST, key, bytes);
    }
    return found;
}

/* The work that a green verdict does not wait for. It is published first. */
static Report *follow_green(Run *run, Report *verdict, GError **error)
{
    if (types_are_enforced(run->exam.scope)) {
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
    if (run->job->kind == JOB_SAVE && run->exam.ran > 0 && order_is_unknown(run->lab)) {
        publish(run, report_copy(verdict), PHASE_SEARCHING);
        order_learn(run->lab, &run->budget);
    }
    return report_ref(verdict);
}

static void note_save(Run *run, State state)
{
    Case sought = case_of(run);
    Grounds grounds = case_grounds(&sought);

    if (run->builds && state != STATE_BROKEN && !run->lab->rehearses)
        timeline_note(&grounds, state == STATE_GREEN, state == STATE_RED);
    run->builds = FALSE;
}

static gboolean compares_saves(const Lab *lab)
{
    return lab->settings->changes && !lab->rehearses && technique_is_on("changes");
}

static Report *with_changes(const Report *report, const json_t *changes)
{
    Report *copy = report_copy(report);

    g_free(copy->changes);
    copy->changes = json_array_size(changes) > 0 ? json_dumps(changes, JSON_COMPACT) : NULL;
    return copy;
}

static void publish_changes(json_t *changes, gpointer data)
{
    const Run *run = data;

    publish(run, with_changes(run->outcome, changes), PHASE_SEARCHING);
}

/* The last of a save's work, since neither the verdict nor a fix may wait for it. */
static Report *add_changes(Run *run, const Report *report)
{
    Case sought = case_of(run);
    Grounds grounds = case_grounds(&sought);
    Comparison comparison = {&grounds, g_get_monotonic_time() + power_budget(run->lab->settings),
                             .recalling = run->job->kind != JOB_SAVE, .found = publish_changes,
                             .data = run};

    run->outcome = report;
    if (run->job->kind == JOB_SAVE)
        publish_changes(NULL, run);
    note_save(run, report->state);
    if (!comparison.recalling && !lab_equip(run->lab, run->job, &run->budget, NULL))
        return report_copy(report);
    grounds.pools = run->lab->pools;

    json_auto_t *changes = changes_of_save(&comparison);

    run->uncompared = changes == NULL;
    return with_changes(report, changes);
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
    note_save(run, report->state);

    Case sought = case_of(run);

    errand_run(run->job->errand, &sought);
    return g_steal_pointer(&report);
}

static void settle(Lab *lab, const Version *version)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);

    lab->settled = version_digest(version);
}

/* The verdict is published first. */
static gboolean is_refuted(Run *run, const Report *verdict)
{
    if (verdict->state != STATE_GREEN || run->job->kind == JOB_ERRAND || run->attacked ||
        !properties_are_due(run->lab))
        return FALSE;
    publish(run, report_copy(verdict), PHASE_SEARCHING);
    run->attacked = TRUE;
    if (!lab_equip(run->lab, run->job, &run->budget, NULL))
        return FALSE;

    Case sought = case_of(run);

    return properties_refute(run->lab, &sought,
                             g_get_monotonic_time() + power_budget(run->lab->settings));
}

static Report *answer(Run *run, GError **error)
{
    if (!exam_take(&run->exam, error))
        return NULL;

    g_autoptr(Report) verdict = exam_verdict(&run->exam);

    run->pipeline->loads = verdict->state == STATE_GREEN || verdict->state == STATE_RED;
    run->builds = verdict->state != STATE_BROKEN && run->job->paths == NULL;
    if (run->builds)
        settle(run->lab, run->job->version);
    if (is_refuted(run, verdict)) {
        g_clear_pointer(&run->exam.scope, g_ptr_array_unref);
        return answer(run, error);
    }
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
    lab_keep_report(run->lab, run->job, report_key(run), report);
    if (run->job->paths == NULL)
        run->pipeline->answered = run->uncompared ? 0 : conditions(run);
}

static void give_up(const Run *run, const GError *error)
{
    const Job *job = run->job;

    if (cancel_requested(job->cancel))
        return;

    gboolean late = !run->exam.cut_short && budget_spent(&run->budget);
    Report *report = late || run->exam.cut_short ? bulletin_so_far(run->bulletin) : NULL;

    if (report == NULL)
        report = late ? report_new() : summary_of_error(error);
    if (late)
        report_add_problem(report, NULL, 0, 0,
                           "the tests did not finish in time; give a longer --timeout");
    publish(run, report, PHASE_IDLE);
}

static void run_job(Run *run)
{
    const Job *job = run->job;
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = NULL;

    g_mutex_lock(&run->lab->lock);

    gboolean updated = lab_update(run->lab, job, &error);
    gboolean stands = updated && job_may_stand(job) && run->pipeline->answered == conditions(run);

    if (!stands)
        run->lab->settled = 0;
    g_mutex_unlock(&run->lab->lock);
    if (stands)
        return;
    run->pipeline->prepared = FALSE;
    if (updated) {
        run->pipeline->answered = 0;
        report = answer(run, &error);
    }
    if (report != NULL && report->state != STATE_BROKEN && job->paths == NULL &&
        compares_saves(run->lab) && !cancel_requested(job->cancel)) {
        g_autoptr(Report) bare = report;

        report = add_changes(run, bare);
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
    if (report != NULL)
        note_save(run, report->state);
    /* Also if a save has cut the job short: the user saw green, and may have just broken it. */
    if (report != NULL && report->state == STATE_GREEN && job->paths == NULL &&
        !run->lab->rehearses)
        history_note_green(run->pipeline->history, run->lab);
    if (run->exam.ran > 0)
        lab_save(run->lab);
}

static void run_code(const Job *job, gpointer data)
{
    Pipeline *pipeline = data;
    g_autoptr(Bulletin) bulletin = bulletin_new(pipeline->lab, job);
    Run run = {pipeline, pipeline->lab, job, {job->cancel, job->deadline}, .bulletin = bulletin};

    run.exam.mission =
        (Mission){run.lab, job, bulletin, &run.budget, .case_of = case_for_fixes, .data = &run};
    if (job->kind == JOB_RECALL) {
        Report *report = recall(&run);

        pipeline->answered = 0;
        if (report != NULL)
            publish(&run, report, PHASE_IDLE);
        return;
    }
    run_job(&run);
    g_clear_pointer(&run.exam.scope, g_ptr_array_unref);
    g_clear_pointer(&run.green, g_hash_table_unref);
    if (pipeline->lab->pools != NULL)
        EACH (Pool, pool, pipeline->lab->pools)
            pool_tidy(pool);
}

void pipeline_run(Pipeline *pipeline, const Job *job)
{
    models_run(pipeline->models, pipeline->lab, job, run_code, pipeline);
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
                               .cache = lab->cache,
                               .context = context_of(lab)});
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
        if (test_file_is_unloaded(file))
            return NULL;
        if (!isolated || picks->len < MOST_ISOLATED)
            picks_begin(picks, file->path);
    }
    return picks->len > 0 ? suite_warm_up(picks) : NULL;
}

/* The calls that tests make are the best inputs for the next save's comparison. */
static void prepare_comparison(const Lab *lab, Cancel *cancel)
{
    Grounds grounds = {lab->codebase, lab->ledger,         lab->pools,
                       lab->cache,    lab_inputs_key(lab), {cancel, 0}};

    for (guint i = 0; i < lab->pools->len && !cancel_requested(cancel); i++) {
        json_auto_t *warm_up = warm_up_request(lab, i);

        if (grounds_can_explore(&grounds, i))
            stage_prepare(lab->pools->pdata[i], lab->codebase, warm_up, &grounds.budget);
    }
    grounds.budget.deadline = g_get_monotonic_time() + power_budget(lab->settings);
    repertoire_record(&grounds);
}

void pipeline_prepare(Pipeline *pipeline, Cancel *cancel)
{
    enum { MOST_WARM_PROJECTS = 4 };
    const Lab *lab = pipeline->lab;
    Budget budget = {cancel, 0};

    models_prepare(pipeline->models, cancel);
    if (lab->pools == NULL || lab->pools->len > MOST_WARM_PROJECTS || lab->context == 0 ||
        pipeline->prepared)
        return;
    for (guint i = 0; i < lab->pools->len && !cancel_requested(cancel); i++) {
        Pool *pool = lab->pools->pdata[i];
        json_auto_t *warm_up =
            pipeline->loads && !pool_project(pool)->slow ? warm_up_request(lab, i) : NULL;

        turn_rank(pool_turn(pool), RANK_PREPARING);
        turn_take(pool_turn(pool), &budget);
        pool_stock(pool, USE_VERDICT, codebase_probed_scene(lab->codebase), warm_up);
        pool_stock(pool, USE_RECHECK, codebase_plain_scene(lab->codebase), warm_up);
        pool_settle(pool, &budget);
        turn_give(pool_turn(pool));
    }
    if (compares_saves(lab))
        prepare_comparison(lab, cancel);
    pipeline->prepared = !cancel_requested(cancel);
}

void pipeline_rest(Pipeline *pipeline)
{
    g_clear_pointer(&pipeline->lab->pools, g_ptr_array_unref);
    models_rest(pipeline->models);
    scratch_release(pipeline->lab->scratch);
}
