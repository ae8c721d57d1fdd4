/* Runs drafts as the tests that they will be, by the project's own framework. */
#include <string.h>

#include "amplify/desk.h"
#include "amplify/quest.h"
#include "amplify/target.h"
#include "exec/suite.h"
#include "model/each.h"
#include "model/error.h"

enum {
    PLAIN_RUNS = 3,
    QUICK_SUITE_MS = 1000, /* one that shares a process runs whole, to show what a test disturbs */
    MOST_TEST_MS = 10 * 1000,
};

/* Some drafts of one file, in it together. */
typedef struct {
    const Case *sought;
    const char *root;
    guint project;
    Draft **drafts;
    guint count;
    Page page;
    GPtrArray *names; /* the runner's; NULL for a draft that has failed */
} Proof;

static Pool *pool_of(const Proof *proof)
{
    return proof->sought->pools->pdata[proof->project];
}

/* On to its next sketch, if it has one. */
static void object(const Proof *proof, guint index, const char *objection)
{
    Draft *draft = proof->drafts[index];
    g_autofree char *brief = target_excerpt(text_of(objection));

    g_debug("amplify: refused a test for %s: %s\n%s", draft->quest->goal->name, objection,
            index < proof->page.tests->len ? g_array_index(proof->page.tests, Penned, index).code
                                           : "");
    g_clear_pointer(&proof->names->pdata[index], g_free);
    json_array_remove(draft->sketches, 0);
    if (json_array_size(draft->sketches) > 0)
        return;
    draft->state = DRAFT_REFUTED;
    quest_excuse(draft->quest,
                 g_strdup_printf("an input gets there, but its test did not hold: %s", brief));
}

static Scene *scene_with(const Proof *proof, const Scene *base)
{
    Scene *scene = scene_over(base);

    scene_put(scene, proof->page.path, proof->page.after);
    return scene;
}

/* Takes the picks of other files. A draft's own file goes last if the ledger does not have it. */
static Ledger *run(const Proof *proof, Use use, const Scene *scene, GPtrArray *others,
                   gboolean whole_file, GError **error)
{
    const Case *sought = proof->sought;
    g_autoptr(GPtrArray) picks = others != NULL ? others : picks_new();
    SuiteRun suite = {pool_of(proof), proof->project,  use,
                      scene,          &sought->budget, .patience = {.unlimited = MOST_TEST_MS}};

    if (proof->page.before != NULL)
        picks_add_load(picks, proof->page.path);
    if (!pool_project(suite.pool)->isolated)
        picks_complete(picks, sought->ledger, proof->project, FALSE);
    for (guint i = 0; i < proof->count; i++)
        if (whole_file || proof->names->pdata[i] != NULL)
            picks_add_test(picks, proof->page.path, whole_file ? "" : proof->names->pdata[i]);
    return suite_run(&suite, picks, error);
}

static GPtrArray *pick_neighbours(const Proof *proof)
{
    g_autoptr(GPtrArray) picks = picks_new();
    Progress progress = {0};

    EACH (const TestFile, file, proof->sought->ledger->files)
        if (file->project == proof->project && !pool_project(pool_of(proof))->isolated)
            picks_add_file(picks, file->path);
    return picks_measure(picks, proof->sought->ledger, proof->project, &progress) < QUICK_SUITE_MS
               ? g_steal_pointer(&picks)
               : NULL;
}

/* Fails if the file did not load, or a test that passed before no longer does. */
static gboolean is_undisturbed(const Proof *proof, const Ledger *results, GError **error)
{
    EACH (const TestFile, file, results->files) {
        const TestFile *before = ledger_find(proof->sought->ledger, proof->project, file->path);

        EACH (const Test, test, file->tests) {
            if (test->status != STATUS_FAILED)
                continue;

            const Test *original = before != NULL ? test_file_find(before, test->name) : NULL;

            if (*test->name == '\0' && g_str_equal(file->path, proof->page.path))
                return fail(error, DARN_ERROR_BROKEN, "%s", test->message);
            if (original != NULL && original->status == STATUS_PASSED && test_is_oracle(original) &&
                !(original->flags & TEST_UNPROBED) &&
                (before->order != ORDER_SUITE || results->files->len > 1))
                return fail(error, DARN_ERROR_FAILED, "it makes `%s` fail", test->name);
        }
    }
    return TRUE;
}

/* The new test with the shortest name that ends in this way. */
static const Test *find_test(const Proof *proof, const TestFile *file, const char *ending)
{
    const TestFile *before = ledger_find(proof->sought->ledger, proof->project, file->path);
    const Test *best = NULL;

    EACH (const Test, test, file->tests)
        if (g_str_has_suffix(test->name, ending) &&
            (before == NULL || test_file_find(before, test->name) == NULL) &&
            (best == NULL || strlen(test->name) < strlen(best->name)))
            best = test;
    return best;
}

static const char *objection_to(const Test *test)
{
    if (test == NULL || test->status == STATUS_SKIPPED)
        return "the framework did not run it";
    return test->status != STATUS_PASSED ? test->message : NULL;
}

static gboolean would_be_run(const Proof *proof, const Scene *scene, GError **error)
{
    SuiteRun suite = {pool_of(proof), proof->project, USE_SCREEN, scene,
                      .budget = &proof->sought->budget};
    gboolean typed;
    g_autoptr(GPtrArray) paths = suite_discover(&suite, &typed, error);

    return paths != NULL &&
           (g_ptr_array_find_with_equal_func(paths, proof->page.path, g_str_equal, NULL) ||
            fail(error, DARN_ERROR_FAILED,
                 "the test command would not run a new %s; add a first test by hand",
                 proof->page.path));
}

/* With probes, to see what each test reaches, and among the others, to see what it disturbs. */
static gboolean run_probed(const Proof *proof, GError **error)
{
    g_autoptr(Scene) scene = scene_with(proof, codebase_probed_scene(proof->sought->codebase));
    GPtrArray *neighbours = pick_neighbours(proof);
    gboolean whole_file =
        neighbours != NULL || !g_array_index(proof->page.tests, Penned, 0).whole_name;
    g_autoptr(Ledger) results = run(proof, USE_SCREEN, scene, neighbours, whole_file, error);

    if (results == NULL || !is_undisturbed(proof, results, error) ||
        (proof->page.before == NULL && !would_be_run(proof, scene, error)))
        return FALSE;

    const TestFile *file = ledger_find(results, proof->project, proof->page.path);

    for (guint i = 0; i < proof->count; i++) {
        Draft *draft = proof->drafts[i];
        const Test *test = find_test(proof, file, proof->names->pdata[i]);

        if (objection_to(test) != NULL) {
            object(proof, i, objection_to(test));
        } else if (goal_shortfall(draft->quest->goal, test->hits) > 0) {
            object(proof, i, "it takes another way inside its file");
        } else {
            g_free(proof->names->pdata[i]);
            proof->names->pdata[i] = g_strdup(test->name);
            g_bytes_unref(draft->hits);
            draft->hits = g_bytes_ref(test->hits);
            hits_add(&draft->loaded, file->loaded);
        }
    }
    return TRUE;
}

static gboolean has_survivors(const Proof *proof)
{
    for (guint i = 0; i < proof->count; i++)
        if (proof->names->pdata[i] != NULL)
            return TRUE;
    return FALSE;
}

/* By themselves, on the user's own code, in a process that has run nothing else. */
static gboolean run_plain(const Proof *proof, GError **error)
{
    g_autoptr(Scene) scene = scene_with(proof, codebase_plain_scene(proof->sought->codebase));

    for (guint round = 1; round <= PLAIN_RUNS && has_survivors(proof); round++) {
        g_autoptr(Ledger) results =
            run(proof, round < PLAIN_RUNS ? USE_RECHECK : USE_CONFIRM, scene, NULL, FALSE, error);

        if (results == NULL)
            return FALSE;

        const TestFile *file = ledger_find(results, proof->project, proof->page.path);

        for (guint i = 0; i < proof->count; i++) {
            const char *name = proof->names->pdata[i];

            if (name != NULL && objection_to(test_file_find(file, name)) != NULL)
                object(proof, i, objection_to(test_file_find(file, name)));
        }
    }
    return TRUE;
}

static void run_on_mutant(const Proof *proof, guint index)
{
    const Goal *goal = proof->drafts[index]->quest->goal;
    g_autoptr(Scene) scene = scene_with(proof, codebase_probed_scene(proof->sought->codebase));
    g_autoptr(GBytes) text = mutant_text(goal->mutant);

    scene_put(scene, goal->unit->source->path, text);

    g_autoptr(Ledger) results = run(proof, USE_SCREEN, scene, NULL, FALSE, NULL);
    const Test *test = results != NULL
                           ? test_file_find(ledger_find(results, proof->project, proof->page.path),
                                            proof->names->pdata[index])
                           : NULL;

    if (test == NULL || test->status != STATUS_FAILED)
        object(proof, index, "it does not fail on the mutant");
}

/* The messages of the file's own type errors. None where the project does not check types. */
static json_t *type_errors(const Proof *proof, const Scene *scene)
{
    json_t *request = json_pack("{ss s[s]}", "op", "check", "files", proof->page.path);
    json_auto_t *done = pool_call(pool_of(proof), USE_TYPES, scene, request, NULL, NULL,
                                  &proof->sought->budget, NULL);
    json_t *messages = json_array();

    EACH_JSON (error, json_object_get(done, "errors"))
        if (g_str_equal(runner_text(error, "file"), proof->page.path))
            json_array_append(messages, json_object_get(error, "message"));
    return messages;
}

static gboolean check_types(const Proof *proof, GError **error)
{
    const Scene *plain = codebase_plain_scene(proof->sought->codebase);
    const Language *language = proof->drafts[0]->quest->goal->unit->source->language;
    g_autoptr(Scene) scene = scene_with(proof, plain);
    json_auto_t *after =
        language_dialect(language, proof->page.path)->typed ? type_errors(proof, scene) : NULL;
    json_auto_t *before =
        json_array_size(after) > 0 && proof->page.before != NULL ? type_errors(proof, plain) : NULL;

    return json_array_size(after) <= json_array_size(before) ||
           fail(error, DARN_ERROR_BROKEN, "%s",
                json_string_value(json_array_get(after, json_array_size(after) - 1)));
}

/* FALSE for a failure that cannot be laid to one draft. */
static gboolean try_together(Proof *proof, GError **error)
{
    json_auto_t *entries = json_array();

    for (guint i = 0; i < proof->count; i++) {
        json_object_set(proof->drafts[i]->entry, "sketch",
                        json_array_get(proof->drafts[i]->sketches, 0));
        json_array_append(entries, proof->drafts[i]->entry);
    }
    if (!desk_write(&proof->page, proof->root,
                    scene_version(codebase_plain_scene(proof->sought->codebase)), entries, error))
        return FALSE;
    for (guint i = 0; i < proof->count; i++)
        proof->names->pdata[i] = g_strdup(g_array_index(proof->page.tests, Penned, i).name);
    pool_stock(pool_of(proof), USE_RECHECK, codebase_plain_scene(proof->sought->codebase), NULL);
    if (!check_types(proof, error) || !run_probed(proof, error) || !run_plain(proof, error))
        return FALSE;
    for (guint i = 0; i < proof->count; i++) {
        if (proof->names->pdata[i] != NULL && proof->drafts[i]->quest->goal->mutant != NULL)
            run_on_mutant(proof, i);
        if (proof->names->pdata[i] != NULL)
            proof->drafts[i]->state = DRAFT_PROVED;
    }
    return TRUE;
}

static void prove_some(const Case *sought, const char *root, Draft **drafts, guint count)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    Proof proof = {sought, root, drafts[0]->quest->project, drafts, count, .names = names};

    g_ptr_array_set_size(names, (int)count);
    if (!try_together(&proof, &error) && count == 1)
        object(&proof, 0, error->message);
    page_clear(&proof.page);
    if (error == NULL || count == 1 || budget_spent(&sought->budget))
        return;

    /* Some may have run out of sketches before the failure. */
    g_autoptr(GPtrArray) left = g_ptr_array_new();

    for (guint i = 0; i < count; i++)
        if (drafts[i]->state == DRAFT_UNTRIED)
            g_ptr_array_add(left, drafts[i]);
    if (left->len / 2 > 0)
        prove_some(sought, root, (Draft **)left->pdata, left->len / 2);
    if (left->len > 0)
        prove_some(sought, root, (Draft **)left->pdata + left->len / 2, left->len - left->len / 2);
}

void drafts_prove(const Case *sought, const char *root, const GPtrArray *drafts)
{
    EACH (const Draft, first, drafts) {
        while (first->state == DRAFT_UNTRIED && !budget_spent(&sought->budget)) {
            g_autoptr(GPtrArray) fellows = g_ptr_array_new();

            EACH (Draft, draft, drafts)
                if (draft->state == DRAFT_UNTRIED &&
                    json_equal(json_object_get(draft->entry, "file"),
                               json_object_get(first->entry, "file")))
                    g_ptr_array_add(fellows, draft);
            prove_some(sought, root, (Draft **)fellows->pdata, fellows->len);
        }
    }
}
