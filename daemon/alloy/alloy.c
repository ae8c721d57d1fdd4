#include "alloy/alloy.h"

#include <stdlib.h>
#include <string.h>

#include "alloy/examine.h"
#include "lang/java/launch.h"
#include "model/checks.h"
#include "model/each.h"
#include "store/json.h"

struct Alloy {
    Analyzer *analyzer; /* may be NULL */
    Hash conditions;    /* that it was made for */
    gboolean warm;
};

/* One commission under way. */
typedef struct {
    Alloy *alloy;
    const Commission *commission;
    Hash context;
    GPtrArray *examinations;
} Sitting;

Alloy *alloy_new(void)
{
    return g_new0(Alloy, 1);
}

void alloy_rest(Alloy *alloy)
{
    g_clear_pointer(&alloy->analyzer, analyzer_free);
    alloy->warm = FALSE;
}

void alloy_free(Alloy *alloy)
{
    alloy_rest(alloy);
    g_free(alloy);
}

gboolean alloy_is_model(const char *path)
{
    return g_str_has_suffix(path, ".als");
}

/* The cache */

static Hash context_of(const Commission *commission)
{
    g_autofree char *jar = analyzer_find_jar(&commission->survey, NULL);

    return hash_add(commission->key, jar != NULL ? file_stamp(jar) : 0);
}

static Hash file_key(const Commission *commission, Hash context, const char *path)
{
    const File *file = version_find(commission->survey.version, path);
    g_autofree char *whole = g_canonicalize_filename(path, commission->survey.root);

    return hash_add(hash_add_string(context, path), file != NULL && !file->is_link
                                                        ? file->hash
                                                        : file_stamp_of_target(whole, G_MAXINT64));
}

static json_t *recall_opens(const Commission *commission, Hash key)
{
    return cache_get_json(commission->survey.cache, SHELF_SYNTAX, key);
}

static Hash report_key(const Commission *commission, Hash context, const char *path,
                       const json_t *opens)
{
    Hash key = hash_add(hash_add(file_key(commission, context, path), commission->hint),
                        commission->survey.settings->digest);

    for (gsize i = 0; i < json_array_size(opens); i++)
        key = file_key(commission, key, json_string_value(json_array_get(opens, i)));
    return key;
}

Hash alloy_digest(const Commission *commission)
{
    Hash context = context_of(commission), digest = commission->environment;

    EACH (const char, path, commission->paths) {
        json_auto_t *opens = recall_opens(commission, file_key(commission, context, path));

        digest = hash_add(digest, report_key(commission, context, path, opens));
    }
    return digest;
}

static gboolean still_answers(const Commission *commission, const Report *report)
{
    EACH (const Fix, fix, report->fixes)
        if (commission->dismissed != NULL && g_strv_contains(commission->dismissed, fix->id))
            return FALSE;
    return !commission->thorough || report->state != STATE_RED || report->search.complete;
}

static void recall(Examination *examination)
{
    const Commission *commission = examination->commission;
    json_auto_t *opens =
        recall_opens(commission, file_key(commission, examination->context, examination->path));
    g_autoptr(GBytes) bytes =
        opens != NULL
            ? cache_get(commission->survey.cache, SHELF_REPORTS,
                        report_key(commission, examination->context, examination->path, opens))
            : NULL;
    g_autoptr(Report) report = bytes != NULL ? report_deserialize(bytes) : NULL;

    if (report == NULL || !still_answers(commission, report))
        return;
    report->tests.ran = 0;
    report->search.cached = report->search.candidates;
    examination->has_commands = report->state != STATE_UNKNOWN || report->failures->len > 0;
    examination->report = g_steal_pointer(&report);
    examination->opens = g_steal_pointer(&opens);
}

static void remember(const Examination *examination)
{
    const Commission *commission = examination->commission;
    const Report *report = examination->report;

    if (examination->inquiry == NULL || cancel_requested(commission->budget.cancel) ||
        (report->state == STATE_RED && !commission->searches) || report->state == STATE_BROKEN ||
        (report->tests.blocked > 0 && budget_spent(&commission->budget)))
        return;

    g_autoptr(GBytes) bytes = report_serialize(report);

    cache_put_json(commission->survey.cache, SHELF_SYNTAX,
                   file_key(commission, examination->context, examination->path),
                   examination->opens);
    cache_put(commission->survey.cache, SHELF_REPORTS,
              report_key(commission, examination->context, examination->path, examination->opens),
              bytes);
}

/* Reports */

static gboolean is_opened(const Sitting *sitting, const char *path)
{
    EACH (const Examination, other, sitting->examinations)
        for (gsize i = 0; i < json_array_size(other->opens); i++)
            if (g_str_equal(json_string_value(json_array_get(other->opens, i)), path))
                return TRUE;
    return FALSE;
}

static int by_score(const void *a, const void *b)
{
    double first = (*(const Suspect *const *)a)->score,
           second = (*(const Suspect *const *)b)->score;

    return (first < second) - (first > second);
}

static Report *compose(const Sitting *sitting)
{
    g_autoptr(Report) whole = report_new();
    json_auto_t *models = json_array();

    EACH (const Examination, examination, sitting->examinations) {
        const Report *report = examination->report;
        gboolean bare = report != NULL && !examination->has_commands && report->problems->len == 0;

        if (report == NULL || (bare && is_opened(sitting, examination->path)))
            continue;
        report_merge(whole, report);
        if (bare)
            report_add_problem(whole, examination->path, 0, 0,
                               "this model has no commands, so there is nothing to test; add a "
                               "`check` or a `run`");
        json_array_append_new(
            models,
            json_pack("{so ss si si si}", "file", runner_string(examination->path), "state",
                      state_names[report->state], "passed", report->tests.passed, "failed",
                      report->tests.failed, "fixes", report->fixes->len + report->withheld));
    }
    g_ptr_array_sort(whole->suspects, by_score);
    whole->models = json_dumps(models, JSON_COMPACT);
    return json_array_size(models) > 0 ? g_steal_pointer(&whole) : NULL;
}

static void publish(gpointer data)
{
    const Sitting *sitting = data;
    Report *report = compose(sitting);

    if (report == NULL)
        return;
    report->phase = PHASE_SEARCHING;
    sitting->commission->publish(report, sitting->commission->data);
}

/* Work */

static gboolean equip(Sitting *sitting, GError **error)
{
    Alloy *alloy = sitting->alloy;
    const Commission *commission = sitting->commission;
    Hash conditions = hash_add(hash_add(sitting->context, commission->environment),
                               commission->survey.settings->digest);

    if (alloy->conditions != conditions)
        alloy_rest(alloy);
    alloy->conditions = conditions;
    if (alloy->analyzer == NULL)
        alloy->analyzer = analyzer_new(&commission->survey, error);
    else
        analyzer_follow(alloy->analyzer, (Version *)commission->survey.version);
    return alloy->analyzer != NULL;
}

static gboolean is_due_for_search(const Examination *examination)
{
    return examination->inquiry != NULL && examination->report->state == STATE_RED;
}

/* Each model may take a share of the time that is left, which is generous since most need little.
 */
static void search(Sitting *sitting)
{
    const Commission *commission = sitting->commission;
    gint64 deadline = commission->search_time != 0
                          ? g_get_monotonic_time() + commission->search_time
                          : commission->budget.deadline;
    guint waiting = 0;

    EACH (const Examination, examination, sitting->examinations)
        waiting += is_due_for_search(examination);
    EACH (Examination, examination, sitting->examinations) {
        gint64 now = g_get_monotonic_time();

        if (is_due_for_search(examination))
            examine_failures(examination,
                             deadline != 0 ? now + (deadline - now) * 2 / (1 + waiting--) : 0);
        if (examination->report != NULL && examination->report->tests.blocked == 0) {
            remember(examination);
            examination_close(examination);
        }
    }
}

/* Last, so that a command which is too large holds up nothing else. */
static void try_longer(Sitting *sitting)
{
    const Commission *commission = sitting->commission;
    guint limit_ms = commission->survey.settings->budget_seconds * 1000;

    EACH (Examination, examination, sitting->examinations) {
        if (examination->inquiry == NULL)
            continue;
        publish(sitting);
        if (limit_ms > SOLVE_LIMIT_MS && examine_longer(examination, limit_ms))
            examine_failures(examination, commission->search_time != 0
                                              ? g_get_monotonic_time() + commission->search_time
                                              : commission->budget.deadline);
        remember(examination);
    }
}

Report *alloy_examine(Alloy *alloy, const Commission *commission)
{
    g_autoptr(GPtrArray) examinations =
        g_ptr_array_new_with_free_func((GDestroyNotify)examination_free);
    Sitting sitting = {alloy, commission, context_of(commission), examinations};
    g_autoptr(GError) error = NULL;

    if (!equip(&sitting, &error)) {
        Report *report = report_new();

        report_add_problem(report, commission->paths->pdata[0], 0, 0, error->message);
        return report;
    }
    EACH (const char, path, commission->paths) {
        Examination *examination = g_new0(Examination, 1);

        *examination =
            (Examination){commission, path, sitting.context, .progress = publish, .data = &sitting};
        g_ptr_array_add(examinations, examination);
        if (!commission->forget)
            recall(examination);
        if (examination->report == NULL && !cancel_requested(commission->budget.cancel))
            examine_commands(examination, alloy->analyzer);
        alloy->warm |= examination->inquiry != NULL;
    }
    search(&sitting);
    try_longer(&sitting);
    return compose(&sitting);
}

void alloy_prepare(Alloy *alloy, Cancel *cancel)
{
    static const char exercise[] = "sig A { f: set A } check { all a: A | a in a.^f }";
    Budget budget = {cancel, 0};

    if (alloy->analyzer == NULL || alloy->warm)
        return;
    alloy->warm = TRUE;
    json_decref(analyzer_call(alloy->analyzer, "exercise.als", exercise,
                              json_pack("{ss}", "op", "describe"), &budget, NULL));
    json_decref(analyzer_call(alloy->analyzer, "exercise.als", exercise,
                              json_pack("{ss}", "op", "solve"), &budget, NULL));
}

void alloy_diagnose(const Survey *survey, GPtrArray *checks)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *java = java_find_program(survey->env, &error);
    g_autofree char *jar = java != NULL ? analyzer_find_jar(survey, &error) : NULL;

    if (java != NULL)
        checks_add(checks, CHECK_OK, "toolchain", java, NULL);
    checks_add(checks, jar != NULL ? CHECK_OK : CHECK_MISSING, "Alloy Analyzer",
               jar != NULL ? jar : error->message, NULL);
}
