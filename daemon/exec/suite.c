#include "exec/suite.h"

#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"

enum {
    /* A framework cannot interrupt a test that never yields, so the daemon waits a little longer
     * than the framework would and then ends the runner. */
    GRACE_MS = 500,
    FILES_FOR_EACH_RUNNER = 4,
};

#define SETTING "`[tests] timeout` in darn.conf"

/* What the threads of one run share. */
typedef struct {
    const SuiteRun *run;
    const GPtrArray *picks;
    GMutex lock;
    guint next; /* pick */
    gboolean enough;
    Ledger *ledger;
    GError *error;
} Shared;

/* One thread's part. */
typedef struct {
    Shared *shared;
    Runner *runner;
    GHashTable *listed; /* from a path to the JSON list of its tests */
    char *file, *test;  /* what the runner is at */
    guint limit_ms;
    gboolean unlimited; /* the framework would let that test run for ever */
    GPtrArray *lists;   /* the messages that `listed` points into */
} Shift;

static void pick_free(gpointer data)
{
    Pick *pick = data;

    g_clear_pointer(&pick->names, g_ptr_array_unref);
    g_free(pick);
}

GPtrArray *picks_new(void)
{
    return g_ptr_array_new_with_free_func(pick_free);
}

Pick *picks_begin(GPtrArray *picks, const char *path)
{
    Pick *pick = g_new(Pick, 1);

    *pick = (Pick){path, g_ptr_array_new()};
    g_ptr_array_add(picks, pick);
    return pick;
}

Pick *picks_add_load(GPtrArray *picks, const char *path)
{
    for (guint i = picks->len; i-- > 0;)
        if (g_str_equal(((Pick *)picks->pdata[i])->path, path))
            return picks->pdata[i];
    return picks_begin(picks, path);
}

void pick_whole(Pick *pick)
{
    g_clear_pointer(&pick->names, g_ptr_array_unref);
}

void picks_add_file(GPtrArray *picks, const char *path)
{
    pick_whole(picks_add_load(picks, path));
}

void picks_add_test(GPtrArray *picks, const char *path, const char *name)
{
    Pick *pick = picks_add_load(picks, path);

    if (*name == '\0')
        picks_add_file(picks, path);
    else if (pick->names != NULL)
        g_ptr_array_add(pick->names, (gpointer)name);
}

void picks_complete(GPtrArray *picks, const Ledger *ledger, guint project, gboolean all)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);

    while (picks->len > 0) {
        Pick *pick = g_ptr_array_steal_index_fast(picks, 0);

        g_hash_table_insert(by_path, (gpointer)pick->path, pick);
    }
    EACH (TestFile, file, ledger->files) {
        Pick *pick = g_hash_table_lookup(by_path, file->path);

        if (file->project == project && pick != NULL)
            g_ptr_array_add(picks, pick);
        else if (file->project == project && (all || file->support))
            picks_begin(picks, file->path);
    }
}

double picks_measure(const GPtrArray *picks, const Ledger *ledger, guint project,
                     Progress *progress)
{
    gboolean known = progress->all_files == 0 || progress->all_tests > 0;
    double ms = 0;

    EACH (const Pick, pick, picks) {
        const TestFile *file = ledger_find(ledger, project, pick->path);
        guint count = pick->names != NULL ? pick->names->len : file->tests->len;
        double whole = 0;

        if (pick->names != NULL && count == 0)
            continue;
        EACH (const Test, test, file->tests)
            whole += test->ms;
        ms += whole * count / MAX(file->tests->len, 1);
        known &= count > 0 || file->hash != 0;
        progress->all_tests += count;
        progress->all_files++;
    }
    progress->all_tests = known ? progress->all_tests : 0;
    return ms;
}

void progress_count(Progress *progress, const Test *test)
{
    progress->tests++;
    progress->files = MIN(progress->files + (test->file->tests->len == 1), progress->all_files);
}

static json_t *request_for(const char *op, const GPtrArray *picks)
{
    json_t *files = json_array();

    EACH (const Pick, pick, picks) {
        json_t *tests = pick->names != NULL ? json_array() : NULL;

        if (tests != NULL)
            EACH (const char, name, pick->names)
                json_array_append_new(tests, runner_string(name));
        json_array_append_new(
            files, json_pack("{s:o,s:o*}", "file", runner_string(pick->path), "tests", tests));
    }
    return json_pack("{s:s,s:o,s:i}", "op", op, "files", files, "fuel", 0);
}

json_t *suite_warm_up(const GPtrArray *picks)
{
    return request_for("warm", picks);
}

static TestFile *file_named(const Shift *shift, const char *path)
{
    return ledger_add(shift->shared->ledger, shift->shared->run->project, path);
}

static void finish_test(Shift *shift, const Test *test)
{
    const SuiteRun *run = shift->shared->run;

    if (run->progress != NULL)
        run->progress(test, run->data);
    if (test->status == STATUS_FAILED && run->is_enough != NULL && run->is_enough(test, run->data))
        shift->shared->enough = TRUE;
    g_clear_pointer(&shift->test, g_free);
}

static void read_failure(const Shift *shift, Test *test, const json_t *message)
{
    gsize i;
    json_t *item;

    test->status = STATUS_FAILED;
    test->flags |= json_is_true(json_object_get(message, "syntax")) ? TEST_SYNTAX : 0;
    test_set_message(test, runner_text(message, "message"));
    g_free(test->expected);
    g_free(test->actual);
    test->flags |= *runner_text(message, "missing") != '\0' ? TEST_MISSING : 0;
    test->expected =
        g_strdup(runner_text(message, test->flags & TEST_MISSING ? "missing" : "expected"));
    test->actual = g_strdup(runner_text(message, "actual"));
    json_array_foreach (json_object_get(message, "frames"), i, item)
        test_add_frame(test, runner_text(item, "file"), runner_number(item, "line"),
                       runner_number(item, "column"));

    /* A blocked test's `actual` is the kind of access, and its `expected` the target. */
    json_array_foreach (json_object_get(message, "denied"), i, item) {
        const char *kind = runner_text(item, "kind");
        const char *target = runner_text(item, "target");

        if (test->status != STATUS_BLOCKED &&
            sandbox_denied(runner_sandbox(shift->runner), kind, target)) {
            test->status = STATUS_BLOCKED;
            g_free(test->expected);
            g_free(test->actual);
            test->actual = g_strdup(kind);
            test->expected = g_strdup(target);
        }
    }
}

static void hear_test(Shift *shift, json_t *message)
{
    const char *status = runner_text(message, "status");
    Test *test = test_file_add(file_named(shift, runner_text(message, "file")),
                               runner_text(message, "test"));

    test->ms = json_number_value(json_object_get(message, "ms"));
    test->fuel = runner_number(message, "fuel");
    test->hits = hits_decode(runner_text(message, "hits"));
    test->flags = (json_is_true(json_object_get(message, "opaque")) ? TEST_OPAQUE : 0) |
                  (json_is_true(json_object_get(message, "founding")) ? TEST_FOUNDING : 0) |
                  (json_is_true(json_object_get(message, "property")) ? TEST_PROPERTY : 0) |
                  (g_str_equal(status, "looped") ? TEST_LOOPED : 0);
    if (g_str_equal(status, "skipped"))
        test->status = STATUS_SKIPPED;
    else if (!g_str_equal(status, "passed"))
        read_failure(shift, test, message);
    if ((test->flags & TEST_LOOPED) && shift->unlimited) {
        test->flags |= TEST_UNTIMED;
        test_advise(test, "\ndarn stopped it; if it is only slow, give it longer with " SETTING);
    }
    counterexamples_add(pool_counterexamples(shift->shared->run->pool), test->file->path,
                        test->name, message);
    finish_test(shift, test);
}

/* 0 if the user has set none. */
static guint allowance_ms(const SuiteRun *run)
{
    return pool_settings(run->pool)->test_seconds * 1000;
}

static guint wait_for_test(const SuiteRun *run, guint limit_ms)
{
    const Patience *patience = &run->patience;
    guint ms = limit_ms != 0              ? limit_ms + GRACE_MS
               : patience->unlimited != 0 ? patience->unlimited
               : allowance_ms(run) != 0   ? allowance_ms(run)
                                          : UNLIMITED_TEST_MS;

    return patience->most != 0 ? MIN(ms, patience->most) : ms;
}

static void hear_start(Shift *shift, json_t *message)
{
    const SuiteRun *run = shift->shared->run;
    guint limit_ms = runner_number(message, "limit");

    g_free(shift->file);
    g_free(shift->test);
    shift->file = g_strdup(runner_text(message, "file"));
    shift->test = g_strdup(runner_text(message, "test"));
    shift->unlimited = *shift->test != '\0' && limit_ms == 0;
    /* A file may do as much while it loads as a test does. */
    shift->limit_ms = *shift->test != '\0' ? wait_for_test(run, limit_ms)
                                           : MAX(allowance_ms(run), RUNNER_PATIENCE_MS);
}

static void hear_listed(Shift *shift, json_t *message)
{
    g_ptr_array_add(shift->lists, json_incref(message));
    g_hash_table_insert(shift->listed, (gpointer)runner_text(message, "file"),
                        json_object_get(message, "tests"));
}

static void hear_alone(Shift *shift, json_t *message)
{
    Test *test = test_file_find(file_named(shift, runner_text(message, "file")),
                                runner_text(message, "test"));

    if (test != NULL)
        test->flags |= (runner_number(message, "passes") > 0 ? TEST_PASSED_ALONE : 0) |
                       (runner_number(message, "failures") > 0 ? TEST_FAILED_ALONE : 0);
}

static void hear_loaded(Shift *shift, json_t *message)
{
    g_autoptr(GBytes) hits = hits_decode(runner_text(message, "hits"));
    gsize i;
    json_t *path;

    json_array_foreach (json_object_get(message, "files"), i, path)
        if (json_is_string(path))
            hits_add(&file_named(shift, json_string_value(path))->loaded, hits);
    json_array_foreach (json_object_get(message, "support"), i, path)
        if (json_is_string(path))
            file_named(shift, json_string_value(path))->support = TRUE;
}

static guint hear(const char *event, json_t *message, gpointer data)
{
    static const struct {
        const char *event;
        void (*hear)(Shift *shift, json_t *message);
    } events[] = {
        {"test", hear_test},     {"begin", hear_start}, {"loading", hear_start},
        {"listed", hear_listed}, {"alone", hear_alone}, {"loaded", hear_loaded},
    };
    Shift *shift = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->shared->lock);

    for (gsize i = 0; i < G_N_ELEMENTS(events); i++)
        if (g_str_equal(event, events[i].event))
            events[i].hear(shift, message);
    return shift->shared->enough ? RUNNER_GIVE_UP : shift->limit_ms;
}

/* The picks' tests that have no result yet. */
static GPtrArray *left_over(const Shift *shift, const GPtrArray *picks)
{
    GPtrArray *left = picks_new();
    gboolean any = FALSE;

    EACH (const Pick, pick, picks) {
        const TestFile *file = file_named(shift, pick->path);
        json_t *listed = g_hash_table_lookup(shift->listed, pick->path);
        guint count = pick->names != NULL ? pick->names->len : json_array_size(listed);

        if (test_file_find(file, "") != NULL)
            continue;
        picks_begin(left, pick->path);
        if (pick->names == NULL && listed == NULL) {
            picks_add_file(left, pick->path);
            any = TRUE;
        }
        for (guint i = 0; i < count; i++) {
            const char *name = pick->names != NULL ? pick->names->pdata[i]
                                                   : json_string_value(json_array_get(listed, i));

            if (name != NULL && test_file_find(file, name) == NULL) {
                picks_add_test(left, pick->path, name);
                any = TRUE;
            }
        }
    }
    if (!any)
        g_ptr_array_set_size(left, 0);
    return left;
}

/* Fails the test that the runner was at when it was lost. FALSE if it was at none. */
static gboolean blame(Shift *shift, const GError *error)
{
    if (shift->test == NULL || *shift->file == '\0' ||
        test_file_find(file_named(shift, shift->file), shift->test) != NULL)
        return FALSE;

    Test *test = test_file_add(file_named(shift, shift->file), shift->test);

    test->status = STATUS_FAILED;
    test->flags = TEST_OPAQUE | TEST_LOOPED;
    test_set_message(test, error->message);
    if (g_error_matches(error, DARN_ERROR, DARN_ERROR_TIMEOUT))
        test_advise(test,
                    shift->unlimited || *shift->test == '\0'
                        ? ", so darn stopped it; give it longer with " SETTING
                        : ", so darn stopped it; give it longer with its framework's time limit");
    finish_test(shift, test);
    return TRUE;
}

static void note_reads(Ledger *ledger, const json_t *done)
{
    gsize i;
    json_t *path;

    json_array_foreach (json_object_get(done, "reads"), i, path)
        if (json_is_string(path))
            g_hash_table_insert(ledger->reads, g_strdup(json_string_value(path)), NULL);
}

static gboolean run_together(Shift *shift, const GPtrArray *picks, GError **error)
{
    const SuiteRun *run = shift->shared->run;
    g_autoptr(GError) lost = NULL;

    if (shift->runner != NULL && runner_is_spent(shift->runner))
        pool_give(run->pool, g_steal_pointer(&shift->runner));
    if (shift->runner == NULL)
        shift->runner = pool_take(run->pool, run->use, run->scene, run->budget, error);
    if (shift->runner == NULL)
        return FALSE;

    json_t *request = request_for("run", picks);
    gboolean is_lifted = run->lifted != NULL && g_atomic_int_get(run->lifted);

    json_object_set_new(request, "fuel", json_integer(is_lifted ? 0 : run->fuel));
    json_object_set_new(request, "repeat", json_boolean(run->repeat));

    json_auto_t *done = runner_call(shift->runner, request, hear, shift, run->budget, &lost);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shift->shared->lock);

    note_reads(shift->shared->ledger, done);
    if (done != NULL || shift->shared->enough)
        return TRUE;

    gboolean runner_lost = runner_is_spent(shift->runner) && !budget_spent(run->budget);
    gboolean blamed = runner_lost && blame(shift, lost);
    g_autoptr(GPtrArray) left = left_over(shift, picks);

    /* With no test to blame, it may still be that all had ended, and a repeat went wrong. */
    if (!blamed && (!runner_lost || left->len > 0)) {
        g_propagate_error(error, g_steal_pointer(&lost));
        return FALSE;
    }
    g_clear_pointer(&locker, g_mutex_locker_free);
    return left->len == 0 || run_together(shift, left, error);
}

/* The next picks to load together: one if the files are isolated, and otherwise all. */
static GPtrArray *take_picks(Shared *shared)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared->lock);
    GPtrArray *taken = g_ptr_array_new();

    while (shared->next < shared->picks->len && !shared->enough && shared->error == NULL &&
           (taken->len == 0 || !pool_project(shared->run->pool)->isolated))
        g_ptr_array_add(taken, shared->picks->pdata[shared->next++]);
    return taken;
}

static void finish_files(Shift *shift, const GPtrArray *picks)
{
    const SuiteRun *run = shift->shared->run;

    EACH (const Pick, pick, picks) {
        g_mutex_lock(&shift->shared->lock);

        TestFile *file = file_named(shift, pick->path);

        file->unfinished = shift->shared->enough;
        g_mutex_unlock(&shift->shared->lock);
        if (!file->unfinished && run->finished != NULL)
            run->finished(file, run->data);
    }
}

static void work_shift(guint index G_GNUC_UNUSED, gpointer data)
{
    Shared *shared = data;
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    Shift shift = {.shared = shared, .listed = listed, .lists = lists};

    for (;;) {
        g_autoptr(GPtrArray) picks = take_picks(shared);
        g_autoptr(GError) error = NULL;

        if (picks->len == 0)
            break;
        if (run_together(&shift, picks, &error)) {
            finish_files(&shift, picks);
        } else {
            g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared->lock);

            if (shared->error == NULL)
                shared->error = g_steal_pointer(&error);
        }
    }
    if (shift.runner != NULL)
        pool_give(shared->run->pool, shift.runner);
    g_free(shift.file);
    g_free(shift.test);
}

gboolean suite_run_into(const SuiteRun *run, const GPtrArray *picks, Ledger *ledger, GError **error)
{
    Shared shared = {.run = run, .picks = picks, .ledger = ledger};
    guint width = 1;

    if (pool_project(run->pool)->isolated && run->use != USE_GRANTED)
        width = CLAMP(picks->len / FILES_FOR_EACH_RUNNER, 1, pool_width(run->pool));
    EACH (const Pick, pick, picks) {
        TestFile *file = ledger_add(ledger, run->project, pick->path);

        g_ptr_array_set_size(file->tests, 0);
        g_clear_pointer(&file->loaded, g_bytes_unref);
        file->unfinished = TRUE;
    }
    g_mutex_init(&shared.lock);
    parallel(width, work_shift, &shared);
    g_mutex_clear(&shared.lock);
    if (shared.error != NULL)
        g_propagate_error(error, shared.error);
    return shared.error == NULL;
}

Ledger *suite_run(const SuiteRun *run, const GPtrArray *picks, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_new();

    return suite_run_into(run, picks, ledger, error) ? g_steal_pointer(&ledger) : NULL;
}

GPtrArray *suite_discover(const SuiteRun *run, gboolean *typed, GError **error)
{
    json_auto_t *done =
        pool_call(run->pool, run->use, run->scene, json_pack("{s:s}", "op", "discover"), NULL, NULL,
                  run->budget, error);
    gsize i;
    json_t *path;

    if (done == NULL)
        return NULL;

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    *typed = json_is_true(json_object_get(done, "typed"));
    json_array_foreach (json_object_get(done, "files"), i, path)
        if (json_is_string(path))
            g_ptr_array_add(paths, g_strdup(json_string_value(path)));
    return paths;
}
