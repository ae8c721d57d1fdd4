#include "repair/confirm.h"

#include "exec/suite.h"
#include "model/each.h"

typedef struct {
    const Case *sought;
    const Candidate *candidate;
    const Test *lead;
    Confirmation found;
    gboolean refuted;
    Ledger *kept; /* the whole files that have run on this patch, now or before */
    Progress progress;
} Hearing;

Scene *confirm_scene(const Case *sought, const Patch *patch)
{
    Scene *scene = scene_over(codebase_plain_scene(sought->codebase));

    EACH (const Change, change, patch)
        scene_put(scene, change->path, change->after);
    return scene;
}

static gboolean is_confined(const Test *test)
{
    return test->status == STATUS_BLOCKED || (test->flags & TEST_GRANTED);
}

static gboolean reaches_file(const Candidate *candidate, const TestFile *file)
{
    EACH (const Test, test, file->tests)
        if (candidate_is_reached(candidate, test))
            return TRUE;
    return FALSE;
}

/* Whole files, because one test can leave state for the next. `failing` picks which go first. */
static void pick_files(const Case *sought, const Candidate *candidate, guint project,
                       gboolean failing, GPtrArray *picks)
{
    gboolean entangled = test_files_are_entangled(sought->scope, project);

    EACH (const TestFile, file, sought->scope) {
        gboolean fails = FALSE;
        gboolean confined = FALSE;

        EACH (const Test, test, file->tests) {
            fails |= test->status == STATUS_FAILED;
            confined |= is_confined(test);
        }
        if (file->project != project || fails != failing)
            continue;

        if (file->unfinished) {
            if (!sought->foray->defers)
                pick_whole(picks_begin(picks, file->path));
            continue;
        }

        gboolean reached = entangled || reaches_file(candidate, file);

        if (reached && !confined)
            pick_whole(picks_begin(picks, file->path));
        EACH (const Test, test, file->tests)
            if (test_is_oracle(test) && (reached || (test->flags & TEST_OPAQUE)))
                picks_add_test(picks, file->path, test->name);
    }
}

static GPtrArray *pick(const Case *sought, const Candidate *candidate, guint project)
{
    GPtrArray *picks = picks_new();

    pick_files(sought, candidate, project, TRUE, picks);
    pick_files(sought, candidate, project, FALSE, picks);
    return picks;
}

gint64 confirm_estimate(const Case *sought, const Candidate *candidate)
{
    enum { START_MS = 400, ISOLATED_START_MS = 1200, ISOLATED_FILE_MS = 60 };
    double ms = 0;

    for (guint project = 0; project < sought->pools->len; project++) {
        g_autoptr(GPtrArray) picks = pick(sought, candidate, project);
        gboolean isolated = pool_project(sought->pools->pdata[project])->isolated;

        ms += picks->len == 0 ? 0
              : isolated      ? ISOLATED_START_MS + ISOLATED_FILE_MS * picks->len
                              : START_MS;
        EACH (const Pick, picked, picks)
            EACH (const Test, test, ledger_find(sought->ledger, project, picked->path)->tests)
                ms +=
                    picked->names == NULL || (test->flags & TEST_OPAQUE) ? MIN(test->ms, 1000) : 0;
    }
    return (gint64)ms * G_TIME_SPAN_MILLISECOND;
}

static gboolean refutes(const Test *failed, gpointer data)
{
    Hearing *hearing = data;
    const TestFile *file =
        ledger_find(hearing->sought->ledger, failed->file->project, failed->file->path);
    const Test *before = file != NULL ? test_file_find(file, failed->name) : NULL;

    if (file != NULL && file->unfinished && (before == NULL || before->status == STATUS_SKIPPED)) {
        hearing->sought->foray->stranger = file;
        hearing->found.undecided = hearing->refuted = TRUE;
    }
    if (before != NULL && before->status == STATUS_PASSED && test_is_oracle(before))
        hearing->found.killer = before;
    /* A failure that is new refutes it too: a file that no longer loads, or a subtest now reached.
     */
    hearing->refuted |= hearing->found.killer != NULL || before == hearing->lead || before == NULL;
    return hearing->refuted;
}

static gboolean fails_alike(const Test *before, const Test *after)
{
    if ((before->flags | after->flags) & TEST_LOOPED)
        return (before->flags & after->flags & TEST_LOOPED) != 0;
    /* A tainted test's message ends in darn's advice. */
    return before->flags & TEST_TAINTED ? g_str_has_prefix(before->message, after->message)
                                        : g_str_equal(before->message, after->message);
}

static void compare_test(Hearing *hearing, const Test *before, const Test *after,
                         const TestFile *rerun)
{
    Confirmation *found = &hearing->found;
    gboolean passes = *before->name == '\0' ? after == NULL && rerun->tests->len > 0
                                            : after != NULL && after->status == STATUS_PASSED;

    if (before->status == STATUS_PASSED && !passes) {
        hearing->refuted = TRUE;
    } else if (before->status == STATUS_FAILED && passes) {
        g_ptr_array_add(found->repairs, (gpointer)before);
    } else if (before->status == STATUS_FAILED &&
               candidate_is_reached(hearing->candidate, before)) {
        found->unrepaired = before;
        /* A failure that the patch changes without mending is not unrelated to it. */
        hearing->refuted |= after == NULL || !fails_alike(before, after);
    }
}

static void compare_file(Hearing *hearing, const Pick *picked, const TestFile *rerun)
{
    const TestFile *known = ledger_find(hearing->sought->ledger, rerun->project, rerun->path);
    g_autoptr(GHashTable) results = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    gboolean loaded_before = !test_file_is_unloaded(known);

    EACH (Test, test, rerun->tests) {
        g_hash_table_insert(results, test->name, test);
        hearing->found.passed += test->status == STATUS_PASSED;
        hearing->refuted |= !loaded_before && test->status == STATUS_FAILED && *test->name != '\0';
        /* Whether the sandbox stops it without the patch too, nobody knows yet. */
        if (known->unfinished && test->status == STATUS_BLOCKED) {
            hearing->sought->foray->stranger = known;
            hearing->found.undecided = hearing->refuted = TRUE;
        }
    }
    if (picked->names != NULL)
        EACH (char, name, picked->names)
            g_hash_table_add(named, name);
    EACH (const Test, test, known->tests)
        if (test_is_oracle(test) &&
            (picked->names == NULL || g_hash_table_contains(named, test->name)))
            compare_test(hearing, test, g_hash_table_lookup(results, test->name), rerun);
}

static void tell_progress(const Hearing *hearing)
{
    if (hearing->sought->confirming != NULL)
        hearing->sought->confirming(&hearing->progress, hearing->sought->data);
}

static void count_test(const Test *test, gpointer data)
{
    Hearing *hearing = data;

    progress_count(&hearing->progress, test);
    tell_progress(hearing);
}

/* Judges the picks that have run on this patch before, and leaves the others. */
static void hear_kept(Hearing *hearing, GPtrArray *picks, guint project)
{
    for (guint i = picks->len; i-- > 0;) {
        const Pick *picked = picks->pdata[i];
        const TestFile *rerun = ledger_find(hearing->kept, project, picked->path);

        if (rerun == NULL)
            continue;
        EACH (const Test, test, rerun->tests)
            if (test->status == STATUS_FAILED)
                refutes(test, hearing);
        compare_file(hearing, picked, rerun);
        g_ptr_array_remove_index(picks, i);
    }
}

static void hear_project(Hearing *hearing, const Scene *scene, guint project, GPtrArray *picks)
{
    const Case *sought = hearing->sought;
    SuiteRun run = {sought->pools->pdata[project],
                    project,
                    USE_CONFIRM,
                    scene,
                    &sought->budget,
                    .progress = count_test,
                    .is_enough = refutes,
                    .data = hearing};
    g_autoptr(GError) error = NULL;
    g_autoptr(Ledger) rerun = ledger_new();

    if (!pool_project(run.pool)->isolated)
        picks_complete(picks, sought->ledger, project, TRUE);
    if (!suite_run_into(&run, picks, rerun, &error)) {
        g_debug("could not confirm: %s", error->message);
        hearing->refuted = TRUE;
    }
    EACH (const Pick, picked, picks) {
        TestFile *file = ledger_find(rerun, project, picked->path);

        if (!hearing->refuted)
            compare_file(hearing, picked, file);
        if (picked->names == NULL && !file->unfinished)
            ledger_move(rerun, file, hearing->kept);
    }
}

static void hear_all(Hearing *hearing, const Scene *scene)
{
    const Case *sought = hearing->sought;
    g_autoptr(GPtrArray) by_project =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (guint project = 0; project < sought->pools->len; project++) {
        GPtrArray *picks = pick(sought, hearing->candidate, project);

        hear_kept(hearing, picks, project);
        picks_measure(picks, sought->ledger, project, &hearing->progress);
        g_ptr_array_add(by_project, picks);
    }
    tell_progress(hearing);
    for (guint i = 0; i < by_project->len && !hearing->refuted; i++) {
        guint project = (hearing->lead->file->project + i) % by_project->len;
        GPtrArray *picks = by_project->pdata[project];

        if (picks->len > 0)
            hear_project(hearing, scene, project, picks);
    }
    hearing->progress = (Progress){0};
    tell_progress(hearing);
}

/* NULL if the case keeps none. */
static Ledger *reruns_of(const Case *sought, const Patch *patch)
{
    Hash hash = 0;

    if (sought->reruns == NULL)
        return NULL;
    EACH (const Change, change, patch)
        hash = hash_add(hash_add_string(hash, change->path), hash_bytes(change->after));
    if (!g_hash_table_contains(sought->reruns, HASH_KEY(hash)))
        g_hash_table_insert(sought->reruns, HASH_KEY(hash), ledger_new());
    return g_hash_table_lookup(sought->reruns, HASH_KEY(hash));
}

Confirmation confirm(const Case *sought, const Candidate *candidate, const Patch *patch,
                     const Test *lead)
{
    g_autoptr(Scene) scene = confirm_scene(sought, patch);
    g_autoptr(Ledger) fleeting = ledger_new();
    Ledger *lasting = reruns_of(sought, patch);
    Hearing hearing = {sought,
                       candidate,
                       lead,
                       {.repairs = g_ptr_array_new()},
                       .kept = lasting != NULL ? lasting : fleeting};

    hear_all(&hearing, scene);
    if (sought->foray != NULL) {
        hearing.found.undecided |= sought->foray->defers && !hearing.refuted;
        hearing.refuted |= hearing.found.undecided;
        sought->foray->undecided = hearing.found.undecided;
    }
    if (hearing.refuted || !g_ptr_array_find(hearing.found.repairs, lead, NULL)) {
        g_clear_pointer(&hearing.found.repairs, g_ptr_array_unref);
        return hearing.found;
    }
    hearing.found.repaired = g_hash_table_new(NULL, NULL);
    EACH (Test, test, hearing.found.repairs)
        g_hash_table_add(hearing.found.repaired, test);
    EACH (const TestFile, file, sought->scope)
        EACH (const Test, test, file->tests) {
            hearing.found.still_failing += test->status == STATUS_FAILED;
            hearing.found.unheard += is_confined(test) && candidate_is_reached(candidate, test);
        }
    hearing.found.still_failing -= hearing.found.repairs->len;
    return hearing.found;
}
