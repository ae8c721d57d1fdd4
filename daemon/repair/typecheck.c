#include "repair/typecheck.h"

#include "exec/pool.h"
#include "model/each.h"
#include "model/error.h"
#include "repair/confirm.h"

struct Typechecker {
    const Case *sought;
    GHashTable *saved; /* from a hash of a request to its answer for the saved version */
};

Typechecker *typechecker_new(const Case *sought)
{
    Typechecker *checker = g_new(Typechecker, 1);

    *checker =
        (Typechecker){sought, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref)};
    return checker;
}

void typechecker_free(Typechecker *checker)
{
    g_hash_table_unref(checker->saved);
    g_free(checker);
}

Types typecheck_due(const Case *sought, const Patch *patch)
{
    EACH (const Change, change, patch)
        if (codebase_find(sought->codebase, change->path)->source->dialect->typed)
            return TYPES_UNCHECKED;
    return TYPES_IRRELEVANT;
}

static json_t *trial_of(const TestFile *file, double ms)
{
    return json_pack("{s:o,s:i}", "file", runner_string(file->path), "ms", (int)ms);
}

void typecheck_warm_up(const Case *sought, guint project, const char *path)
{
    json_t *trials = json_array();
    json_auto_t *request = json_pack("{s:s,s:[o],s:o,s:b}", "op", "check", "files",
                                     runner_string(path), "trials", trials, "warm", TRUE);

    EACH (const TestFile, file, sought->scope)
        EACH (const Test, test, file->tests)
            if (file->project == project && test->status == STATUS_FAILED &&
                json_array_size(trials) == 0)
                json_array_append_new(trials, trial_of(file, 0));
    pool_stock(sought->pools->pdata[project], USE_TYPES, codebase_plain_scene(sought->codebase),
               request);
}

static json_t *request_for(const Case *sought, guint project, const Candidate *candidate,
                           const Patch *patch)
{
    json_t *files = json_array();
    json_t *trials = json_array();

    EACH (const Change, change, patch)
        json_array_append_new(files, runner_string(change->path));
    EACH (const TestFile, file, sought->scope) {
        gboolean reaches = FALSE;
        double ms = 1;

        EACH (const Test, test, file->tests) {
            reaches |= candidate_is_reached(candidate, test);
            ms += test->flags & TEST_LOOPED ? 0 : test->ms;
        }
        if (reaches && file->project == project &&
            candidate->suspicion->unit->source->language->sanitizes)
            json_array_append_new(trials, trial_of(file, ms));
    }
    return json_pack("{s:s,s:o,s:o}", "op", "check", "files", files, "trials", trials);
}

static json_t *ask(const Case *sought, guint project, const Scene *scene, json_t *request,
                   const Budget *budget, GError **error)
{
    return pool_call(sought->pools->pdata[project], USE_TYPES, scene, json_copy(request), NULL,
                     NULL, budget, error);
}

/* Lines move, so an error is known by its file and its message. */
static guint count_like(const json_t *errors, const json_t *error)
{
    guint count = 0;
    gsize i;
    json_t *other;

    json_array_foreach (errors, i, other)
        count += g_str_equal(runner_text(other, "file"), runner_text(error, "file")) &&
                 g_str_equal(runner_text(other, "message"), runner_text(error, "message"));
    return count;
}

static json_t *saved_errors(Typechecker *checker, guint project, json_t *request,
                            const Budget *budget, GError **error)
{
    g_autofree char *asked = json_dumps(request, JSON_COMPACT);
    gpointer key = HASH_KEY(hash_add_string(project, asked));
    json_t *done = g_hash_table_lookup(checker->saved, key);

    if (done == NULL) {
        json_object_set_new(request, "saved", json_true());
        done = ask(checker->sought, project, codebase_plain_scene(checker->sought->codebase),
                   request, budget, error);
        g_hash_table_insert(checker->saved, key, done);
    }
    return json_object_get(done, "errors");
}

Types typecheck(Typechecker *checker, guint project, const Candidate *candidate, const Patch *patch,
                const Budget *budget)
{
    g_autoptr(Scene) scene = confirm_scene(checker->sought, patch);
    g_autoptr(GError) failure = NULL;
    json_auto_t *request = request_for(checker->sought, project, candidate, patch);
    json_auto_t *done = ask(checker->sought, project, scene, request, budget, &failure);
    const json_t *after = json_object_get(done, "errors");
    const json_t *before = json_array_size(after) > 0
                               ? saved_errors(checker, project, request, budget, &failure)
                               : NULL;
    gsize i;
    json_t *error;

    if (failure != NULL) {
        g_debug("could not check types: %s", failure->message);
        return g_error_matches(failure, DARN_ERROR, DARN_ERROR_NOT_FOUND) ? TYPES_IRRELEVANT
                                                                          : TYPES_UNCHECKED;
    }
    json_array_foreach (after, i, error) {
        if (count_like(after, error) > count_like(before, error)) {
            g_debug("a fix adds a type error: %s", runner_text(error, "message"));
            return TYPES_BROKEN;
        }
    }
    return json_is_true(json_object_get(done, "sanitized")) ? TYPES_SANITIZED : TYPES_HOLD;
}
