#include "repair/typecheck.h"

#include "exec/pool.h"
#include "model/each.h"
#include "model/error.h"
#include "repair/confirm.h"

struct Typechecker {
    const Case *sought;
    GHashTable *saved; /* from a hash of the files asked about to the errors that they have now */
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

void typecheck_warm_up(const Case *sought, guint project, const char *path)
{
    json_auto_t *request = json_pack("{s:s,s:[o]}", "op", "check", "files", runner_string(path));

    pool_stock(sought->pools->pdata[project], USE_TYPES, codebase_plain_scene(sought->codebase),
               request);
}

static json_t *errors_in(const Case *sought, guint project, const Scene *scene, const Patch *patch,
                         GError **error)
{
    json_t *files = json_array();

    EACH (const Change, change, patch)
        json_array_append_new(files, runner_string(change->path));

    json_auto_t *done = pool_call(sought->pools->pdata[project], USE_TYPES, scene,
                                  json_pack("{s:s,s:o}", "op", "check", "files", files), NULL, NULL,
                                  &sought->budget, error);

    return json_incref(json_object_get(done, "errors"));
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

static json_t *saved_errors(Typechecker *checker, guint project, const Patch *patch, GError **error)
{
    Hash key = project;

    EACH (const Change, change, patch)
        key = hash_add_string(key, change->path);

    json_t *errors = g_hash_table_lookup(checker->saved, HASH_KEY(key));

    if (errors == NULL) {
        errors = errors_in(checker->sought, project,
                           codebase_plain_scene(checker->sought->codebase), patch, error);
        g_hash_table_insert(checker->saved, HASH_KEY(key), errors);
    }
    return errors;
}

Types typecheck(Typechecker *checker, guint project, const Patch *patch)
{
    g_autoptr(Scene) scene = confirm_scene(checker->sought, patch);
    g_autoptr(GError) failure = NULL;
    json_auto_t *after = errors_in(checker->sought, project, scene, patch, &failure);
    const json_t *before =
        json_array_size(after) > 0 ? saved_errors(checker, project, patch, &failure) : NULL;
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
    return TYPES_HOLD;
}
