#include "workspace/models.h"

#include <string.h>

#include "alloy/alloy.h"
#include "lang/languages.h"
#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"
#include "model/path.h"
#include "workspace/environment.h"
#include "workspace/power.h"

enum { PART_CODE, PART_MODELS, PARTS };

struct Models {
    Alloy *alloy;
    Settings *settings; /* which the Analyzer's pool borrows */
    Version *version;
    GHashTable *paths;     /* of the models in that */
    Report *latest[PARTS]; /* for that version; NULL where there is nothing to say yet */
    Hash answered;         /* the digest that the models' latest report is final for */
    gboolean narrowed;     /* the latest reports are about some of the tests only */
};

/* One job under way. */
typedef struct {
    Models *models;
    const Job *job;
    Commission commission;
    RunCode run_code;
    gpointer data;
    GMutex lock;
    gboolean waiting[PARTS]; /* for its first word */
    gboolean published;
} Duet;

Models *models_new(void)
{
    Models *models = g_new0(Models, 1);

    models->alloy = alloy_new();
    models->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return models;
}

void models_free(Models *models)
{
    alloy_free(models->alloy);
    g_clear_pointer(&models->settings, settings_free);
    g_clear_pointer(&models->version, version_unref);
    g_hash_table_unref(models->paths);
    for (int part = 0; part < PARTS; part++)
        g_clear_pointer(&models->latest[part], report_unref);
    g_free(models);
}

static void note_file(const File *before, const File *after, gpointer paths)
{
    if (after != NULL && !after->is_link && alloy_is_model(after->path))
        g_hash_table_add(paths, g_strdup(after->path));
    else if (before != NULL)
        g_hash_table_remove(paths, before->path);
}

static void follow(Models *models, Version *version)
{
    if (models->version == NULL || version_digest(models->version) != version_digest(version))
        g_clear_pointer(&models->latest[PART_CODE], report_unref);
    version_diff(models->version, version, note_file, models->paths);
    g_clear_pointer(&models->version, version_unref);
    models->version = version_ref(version);
}

/* The code's part reports settings that are wrong. */
static gboolean update_settings(Models *models, const char *root)
{
    g_autoptr(Settings) settings = languages_load_settings(root, NULL);

    if (settings == NULL)
        return FALSE;
    if (models->settings == NULL || models->settings->digest != settings->digest) {
        alloy_rest(models->alloy);
        g_clear_pointer(&models->settings, settings_free);
        models->settings = g_steal_pointer(&settings);
    }
    return TRUE;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static gboolean is_named(const Job *job, const char *path)
{
    for (GStrv named = job->paths; named != NULL && *named != NULL; named++)
        if (path_within(*named, path) != NULL)
            return TRUE;
    return job->paths == NULL;
}

static GPtrArray *select_paths(const Models *models, const Job *job)
{
    GPtrArray *paths = g_ptr_array_new();
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, models->paths);
    while (g_hash_table_iter_next(&iter, &path, NULL))
        if (settings_selects(models->settings, path) && is_named(job, path))
            g_ptr_array_add(paths, path);
    g_ptr_array_sort(paths, by_path);
    return paths;
}

/* Where there are models, to have no other tests is no problem. */
static gboolean finds_no_tests(const Report *report)
{
    const Problem *problem = each_at(report->problems, 0);

    return report->state == STATE_UNKNOWN && problem != NULL &&
           g_str_has_prefix(problem->message, "no test");
}

static Report *compose(const Duet *duet, gboolean final)
{
    Report *const *latest = duet->models->latest;
    gboolean has_code = latest[PART_CODE] != NULL &&
                        (latest[PART_MODELS] == NULL || !finds_no_tests(latest[PART_CODE]));
    Report *report = has_code ? report_copy(latest[PART_CODE]) : report_new();

    if (latest[PART_MODELS] != NULL)
        report_merge(report, latest[PART_MODELS]);
    if (duet->waiting[PART_CODE] || duet->waiting[PART_MODELS])
        report->phase = PHASE_TESTING;
    else if (final || report->phase != PHASE_TESTING)
        report->phase = final ? PHASE_IDLE : PHASE_SEARCHING;
    /* Half a verdict may say that something fails, but not that all is well. */
    if (report->phase == PHASE_TESTING && report->state == STATE_GREEN)
        report->state = STATE_UNKNOWN;
    return report;
}

static void hear(Duet *duet, int part, Report *report)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&duet->lock);

    g_clear_pointer(&duet->models->latest[part], report_unref);
    duet->models->latest[part] = report;
    duet->waiting[part] = FALSE;
    duet->published = TRUE;
    if (!duet->waiting[PART_MODELS] || (report != NULL && !finds_no_tests(report)))
        duet->job->publish(compose(duet, FALSE), duet->job->data);
}

static void hear_code(Report *report, gpointer duet)
{
    hear(duet, PART_CODE, report);
}

static void hear_models(Report *report, gpointer duet)
{
    hear(duet, PART_MODELS, report);
}

static void play(guint part, gpointer data)
{
    Duet *duet = data;
    Job job = *duet->job;

    if (part == PART_MODELS) {
        hear_models(alloy_examine(duet->models->alloy, &duet->commission), duet);
        return;
    }
    job.with_models = TRUE;
    job.publish = hear_code;
    job.data = duet;
    duet->run_code(&job, duet->data);
}

static Commission commission_for(const Models *models, const Lab *lab, const Job *job)
{
    const Settings *settings = models->settings;
    gboolean asked = job->kind == JOB_REPAIR || job->rerun != NULL;

    return (Commission){
        .survey = {lab->root, job->version, settings, (const char *const *)job->env, lab->data_dir,
                   .cache = lab->cache},
        .environment = environment_digest(job->env),
        .key = lab_key(lab, "models"),
        .dismissed = (const char *const *)job->dismissed,
        .first = job->first,
        .hint = job->hint || settings->hints,
        .forget = job->rerun != NULL,
        .searches = asked || (job->kind == JOB_SAVE && settings->background),
        .thorough = job->kind == JOB_REPAIR,
        .unsaved = lab->rehearses,
        .budget = {job->cancel, job->deadline},
        .search_time = job->kind == JOB_REPAIR ? 0 : power_budget(settings),
        .started = job->started,
        .publish = hear_models,
    };
}

static void run_both(Duet *duet, const Lab *lab, Hash key)
{
    Models *models = duet->models;
    const Job *job = duet->job;
    gboolean stands = job_may_stand(job) && models->answered == alloy_digest(&duet->commission);

    if (!job_may_stand(job) || models->narrowed)
        g_clear_pointer(&models->latest[PART_CODE], report_unref);
    models->narrowed = job->paths != NULL;
    if (!stands) {
        models->answered = 0;
        g_clear_pointer(&models->latest[PART_MODELS], report_unref);
    } else if (models->latest[PART_MODELS] != NULL) {
        models->latest[PART_MODELS]->tests.ran = 0;
    }
    duet->waiting[PART_CODE] = models->latest[PART_CODE] == NULL;
    duet->waiting[PART_MODELS] = !stands;
    parallel(stands ? 1 : PARTS, play, duet);
    if (!duet->published || cancel_requested(job->cancel))
        return;
    duet->waiting[PART_CODE] = FALSE;

    g_autoptr(Report) report = compose(duet, TRUE);

    job->publish(report_ref(report), job->data);
    lab_keep_report(lab, job, key, report);
    if (job->paths == NULL && !job->hint && job->kind != JOB_ERRAND &&
        !budget_spent(&duet->commission.budget))
        models->answered = alloy_digest(&duet->commission);
}

void models_run(Models *models, const Lab *lab, const Job *job, RunCode run_code, gpointer data)
{
    follow(models, job->version);

    gboolean any = g_hash_table_size(models->paths) > 0 && update_settings(models, lab->root);
    g_autoptr(GPtrArray) paths = any ? select_paths(models, job) : NULL;
    Hash key = hash_add(lab_key(lab, "report with models"), version_digest(job->version));
    g_autoptr(GBytes) recalled =
        any && job->kind == JOB_RECALL ? cache_recall(lab->cache, SHELF_REPORTS, key) : NULL;
    Report *report = recalled != NULL ? report_deserialize(recalled) : NULL;

    if (!any || paths->len == 0 || job->kind == JOB_RECALL) {
        models->answered = 0;
        g_clear_pointer(&models->latest[PART_CODE], report_unref);
        if (report != NULL)
            job->publish(report, job->data);
        else if (!any || paths->len == 0)
            run_code(job, data);
        return;
    }

    Duet duet = {models, job, commission_for(models, lab, job), run_code, .data = data};

    duet.commission.paths = paths;
    duet.commission.data = &duet;
    g_mutex_init(&duet.lock);
    run_both(&duet, lab, key);
    g_mutex_clear(&duet.lock);
}

void models_prepare(Models *models, Cancel *cancel)
{
    if (models->latest[PART_MODELS] != NULL)
        alloy_prepare(models->alloy, cancel);
}

void models_rest(Models *models)
{
    alloy_rest(models->alloy);
}

Patch *models_mark(const Report *report, const char *id, gboolean wanted, GError **error)
{
    GError *refusal = NULL;

    fail(&refusal, DARN_ERROR_NOT_FOUND,
         "there is no fix, and so no instance to mark; run `darn repair` first");
    EACH (const Fix, fix, report->fixes) {
        g_clear_error(&refusal);

        Patch *patch = alloy_mark(fix, id, wanted, &refusal);

        if (patch != NULL)
            return patch;
        if (!g_error_matches(refusal, DARN_ERROR, DARN_ERROR_NOT_FOUND))
            break;
    }
    g_propagate_error(error, refusal);
    return NULL;
}

gboolean models_diagnose(const Survey *survey, GPtrArray *checks)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    version_diff(NULL, survey->version, note_file, paths);
    if (g_hash_table_size(paths) > 0)
        alloy_diagnose(survey, checks);
    return g_hash_table_size(paths) > 0;
}
