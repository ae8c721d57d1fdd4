#include "lang/java/build/describe.h"

#include <string.h>

#include "exec/runner.h"
#include "lang/java/build/question.h"
#include "model/each.h"
#include "model/path.h"
#include "syntax/codebase.h"

/* The members of an answer that list paths. */
static const struct {
    const char *name;
    gboolean is_root, feeds_generators;
} path_lists[] = {
    {"sources", TRUE, FALSE},       {"tests", TRUE, FALSE},      {"resources", TRUE, TRUE},
    {"test_resources", TRUE, TRUE}, {"generated", FALSE, FALSE}, {"depends", FALSE, FALSE},
    {"borrows", FALSE, FALSE},      {"classpath", FALSE, FALSE}, {"processor_path", FALSE, FALSE},
};

static void make_relative(json_t *path, const char *root)
{
    g_autofree char *whole = g_canonicalize_filename(json_string_value(path), root);
    gsize size = strlen(root);

    if (g_str_has_prefix(whole, root) && (whole[size] == '/' || whole[size] == '\0'))
        json_string_set(path, whole + size + (whole[size] == '/'));
}

static gboolean is_gone(const json_t *path)
{
    const char *text = json_string_value(path);

    return text == NULL || (g_path_is_absolute(text) && !g_file_test(text, G_FILE_TEST_EXISTS));
}

/* Outside the workspace it keeps only what exists, so that whatever goes later is a sign. */
static void tidy(json_t *module, const char *root)
{
    if (json_is_string(json_object_get(module, "folder")))
        make_relative(json_object_get(module, "folder"), root);
    for (gsize list = 0; list < G_N_ELEMENTS(path_lists); list++) {
        json_t *paths = json_object_get(module, path_lists[list].name);

        for (size_t i = json_array_size(paths); i-- > 0;) {
            json_t *path = json_array_get(paths, i);

            if (json_is_string(path))
                make_relative(path, root);
            if (is_gone(path))
                json_array_remove(paths, i);
        }
    }
}

typedef struct {
    const char *folder;
    GHashTable *roots; /* whose files are not read by the build tool */
    gboolean lacks_path;
    Hash sum;
} Inputs;

static void note_paths(Inputs *inputs, const json_t *module)
{
    gboolean generates = json_object_get(module, "generates") != NULL;

    for (gsize list = 0; list < G_N_ELEMENTS(path_lists); list++) {
        gboolean unread =
            path_lists[list].is_root && !(generates && path_lists[list].feeds_generators);
        size_t i;
        json_t *path;

        json_array_foreach (json_object_get(module, path_lists[list].name), i, path) {
            inputs->lacks_path |= is_gone(path);
            /* A root may be the module's own folder, with its build file. */
            if (unread && json_is_string(path) &&
                !json_equal(path, json_object_get(module, "folder")))
                g_hash_table_add(inputs->roots, (gpointer)json_string_value(path));
        }
    }
}

static void add_input(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    Inputs *inputs = data;
    g_autofree char *folder = g_strdup(file->path);

    if (path_under(file->path, (char *[]){(char *)inputs->folder, NULL}) == NULL ||
        codebase_is_document(file->path) || g_str_equal(file->path, "darn.conf"))
        return;
    for (char *slash; (slash = strrchr(folder, '/')) != NULL;) {
        *slash = '\0';
        if (g_hash_table_contains(inputs->roots, folder))
            return;
    }
    inputs->sum += hash_add_string(file->hash, file->path);
}

static Hash toolchain_hash(const Build *build, const char *program, const Survey *survey)
{
    g_autofree char *home = build_home(build, survey);
    g_autofree char *real = realpath(program, NULL);
    Hash hash = hash_add_string(file_stamp(real != NULL ? real : program), home);

    for (const char *const *name = build->tool->settings; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(home, *name, NULL);

        hash = hash_add(hash, file_stamp_of_target(path, G_MAXINT64));
    }
    for (const char *const *entry = survey->env; *entry != NULL; entry++)
        for (const char *const *start = build->tool->variables; *start != NULL; start++)
            hash += g_str_has_prefix(*entry, *start) ? hash_add_string(0, *entry) : 0;
    return hash;
}

/* Of all that these answers rest on; 0 if they name something that is gone. */
static json_int_t conditions(const Build *build, const char *program, const Survey *survey,
                             const json_t *modules)
{
    g_autoptr(GHashTable) roots = g_hash_table_new(g_str_hash, g_str_equal);
    Inputs inputs = {build->folder, roots, FALSE, toolchain_hash(build, program, survey)};
    size_t i;
    json_t *module;

    json_array_foreach (modules, i, module)
        note_paths(&inputs, module);
    version_diff(NULL, survey->version, add_input, &inputs);
    return inputs.lacks_path ? 0 : (json_int_t)(inputs.sum | 1);
}

static json_t *recall(const Build *build, const char *program, const Survey *survey, Hash key)
{
    g_autoptr(GBytes) bytes = cache_get(survey->cache, SHELF_BUILDS, key);
    json_auto_t *saved =
        bytes != NULL ? json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL)
                      : NULL;
    json_int_t then;
    json_t *modules;

    if (json_unpack(saved, "[Io]", &then, &modules) != 0 || then == 0 ||
        then != conditions(build, program, survey, modules))
        return NULL;
    return json_incref(modules);
}

static void remember(const Survey *survey, Hash key, json_t *taken)
{
    json_auto_t *saved = taken;
    char *text = json_dumps(saved, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(text, strlen(text), free, text);

    cache_put(survey->cache, SHELF_BUILDS, key, bytes);
}

static json_t *answer_for(const Build *build, const char *program, const Survey *survey,
                          GError **error)
{
    Hash key = hash_add_string(hash_add_string(hash_add_string(0, PACKAGE_VERSION), survey->root),
                               build->folder);
    json_t *modules = survey->afresh ? NULL : recall(build, program, survey, key);
    size_t i;
    json_t *module;

    if (modules != NULL)
        return modules;
    modules = question_ask(build, program, survey, error);
    if (modules == NULL)
        return NULL;
    json_array_foreach (modules, i, module)
        tidy(module, survey->root);
    remember(survey, key, json_pack("[IO]", conditions(build, program, survey, modules), modules));
    return modules;
}

static json_t *usual_layout(const Build *build)
{
    g_autofree char *sources = g_build_filename(build->folder, "src/main/java", NULL);
    g_autofree char *tests = g_build_filename(build->folder, "src/test/java", NULL);

    return json_pack("[{so s[o] s[o]}]", "folder", runner_string(build->folder), "sources",
                     runner_string(sources), "tests", runner_string(tests));
}

static int by_folder(const void *a, const void *b)
{
    return strcmp((*(const JavaModule *const *)a)->folder, (*(const JavaModule *const *)b)->folder);
}

gboolean builds_describe(const Survey *survey, GPtrArray *modules, GError **error)
{
    g_autoptr(GPtrArray) builds = builds_find(survey);

    EACH (const Build, build, builds) {
        g_autofree char *program = build_program(build, survey, error);

        if (program == NULL)
            return FALSE;

        json_auto_t *answer = survey->budget != NULL ? answer_for(build, program, survey, error)
                                                     : usual_layout(build);
        size_t i;
        json_t *module;

        if (answer == NULL)
            return FALSE;
        json_array_foreach (answer, i, module) {
            json_object_set_new(module, "origin", json_string(build->tool->name));
            g_ptr_array_add(modules, java_module_from_json(module));
        }
    }
    /* A ledger knows projects by their number, and Gradle may answer in any order. */
    g_ptr_array_sort(modules, by_folder);
    return TRUE;
}
