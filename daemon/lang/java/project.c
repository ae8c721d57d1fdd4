/* Turns a workspace's Java modules into projects: one for each that has tests. */
#include <string.h>

#include "exec/runner.h"
#include "lang/java/java.h"
#include "lang/java/launch.h"
#include "lang/java/layout.h"
#include "model/each.h"
#include "model/error.h"
#include "model/glob.h"
#include "model/path.h"

#define REGEX_PREFIX "regex:"

static gboolean matches(const char *pattern, const char *source)
{
    if (!g_str_has_prefix(pattern, REGEX_PREFIX))
        return glob_match(pattern, source);

    g_autofree char *whole = g_strdup_printf("^(?:%s)$", pattern + strlen(REGEX_PREFIX));
    g_autofree char *compiled =
        g_strdup_printf("%.*sclass", (int)(strlen(source) - strlen("java")), source);

    return g_regex_match_simple(whole, compiled, G_REGEX_RAW, 0);
}

static gboolean matches_any(GStrv patterns, const char *source)
{
    while (*patterns != NULL && !matches(*patterns, source))
        patterns++;
    return *patterns != NULL;
}

typedef struct {
    const JavaModule *module;
    const Settings *settings;
    GPtrArray *files;
} Listing;

static void note_test_file(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    const Listing *listing = data;
    const JavaModule *module = listing->module;
    const char *source = path_under(file->path, module->tests);

    if (source != NULL && g_str_has_suffix(source, ".java") &&
        !g_str_has_suffix(source, "-info.java") &&
        (*module->includes == NULL || matches_any(module->includes, source)) &&
        !matches_any(module->excludes, source) && !matches_any(module->uncompiled, source) &&
        settings_selects(listing->settings, file->path))
        g_ptr_array_add(listing->files, (gpointer)file->path);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static json_t *test_files_of(const JavaModule *module, const Survey *survey)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    json_t *listed = json_array();

    version_diff(NULL, survey->version, note_test_file,
                 &(Listing){module, survey->settings, files});
    g_ptr_array_sort(files, by_path);
    EACH (const char, path, files)
        json_array_append_new(listed, runner_string(path));
    return listed;
}

/* A module, and then those that it depends on. */
static GPtrArray *with_dependencies(JavaModule *tested, const GPtrArray *all)
{
    GPtrArray *modules = g_ptr_array_new();

    g_ptr_array_add(modules, tested);
    EACH (JavaModule, other, all)
        if (other != tested && g_strv_contains((const char *const *)tested->depends, other->folder))
            g_ptr_array_add(modules, other);
    return modules;
}

/* For a first test, which has none to take after. */
static const char *framework_of(const JavaModule *module)
{
    for (GStrv path = module->classpath; *path != NULL; path++)
        if (strstr(*path, "junit-jupiter") != NULL)
            return "junit5";
    return "junit4";
}

static char *start_message(const GPtrArray *modules, json_t *files, const Settings *settings)
{
    const JavaModule *tested = modules->pdata[0];
    json_t *described = json_array();
    gboolean narrowed = *settings->include != NULL || *settings->exclude != NULL;

    EACH (const JavaModule, module, modules)
        narrowed |= *module->uncompiled != NULL;

    json_auto_t *start =
        json_pack("{s:s,s:s,s:o,s:O,s:b}", "op", "start", "framework", framework_of(tested),
                  "modules", described, "files", files, "narrowed", narrowed);

    if (*tested->tests != NULL)
        json_object_set_new(start, "test_folder", runner_string(*tested->tests));
    EACH (const JavaModule, module, modules)
        json_array_append_new(described, java_module_to_json(module));
    return json_dumps(start, JSON_COMPACT);
}

static GStrv frozen_roots(const GPtrArray *modules)
{
    g_autoptr(GStrvBuilder) roots = g_strv_builder_new();

    EACH (const JavaModule, module, modules) {
        g_strv_builder_addv(roots, (const char **)module->generated);
        /* Where code and tests share a root, only the files that run as tests are known to be. */
        for (GStrv root = module->tests; *root != NULL; root++)
            if (!g_strv_contains((const char *const *)module->sources, *root))
                g_strv_builder_add(roots, *root);
    }
    return g_strv_builder_end(roots);
}

typedef struct {
    const GPtrArray *all, *used; /* of JavaModule */
    GStrvBuilder *paths;
} Inputs;

/* A source under no root is compiled by nobody, but may be a resource or a generator's template. */
static void note_input(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    const Inputs *inputs = data;
    gboolean is_read = FALSE;

    if (!g_str_has_suffix(file->path, ".java"))
        return;
    EACH (const JavaModule, module, inputs->all)
        if (path_under(file->path, module->sources) || path_under(file->path, module->tests))
            return;
    EACH (const JavaModule, module, inputs->used)
        is_read |= path_under(file->path, module->resources) ||
                   path_under(file->path, module->test_resources) ||
                   (*module->generated != NULL && path_within(module->folder, file->path));
    if (is_read)
        g_strv_builder_add(inputs->paths, file->path);
}

static GStrv inputs_of(const GPtrArray *used, const GPtrArray *all, const Survey *survey)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    version_diff(NULL, survey->version, note_input, &(Inputs){all, used, paths});
    return g_strv_builder_end(paths);
}

static gboolean add_project(JavaModule *module, const GPtrArray *all, const Survey *survey,
                            GPtrArray *projects, GError **error)
{
    json_auto_t *files = test_files_of(module, survey);

    if (json_array_size(files) == 0 && !survey->testless)
        return TRUE;

    g_autoptr(GPtrArray) modules = with_dependencies(module, all);
    g_autoptr(Project) project = g_new0(Project, 1);
    g_autofree char *roots = g_strjoinv(", ", module->tests);

    project->folder = g_strdup(module->folder);
    project->summary =
        g_strdup_printf("%s in %s, going by %s", survey->testless ? "no tests yet" : "JUnit", roots,
                        module->origin);
    project->start = start_message(modules, files, survey->settings);
    project->frozen = frozen_roots(modules);
    project->inputs = inputs_of(modules, all, survey);
    project->isolated = project->compiles = TRUE;
    if (!java_launch_prepare(project, modules, survey, error))
        return FALSE;
    g_ptr_array_add(projects, g_steal_pointer(&project));
    return TRUE;
}

gboolean java_knows_command(const char *command)
{
    return g_regex_match_simple("^(\\./)?(mvn|gradle)w?( +-[qoB])* +test( +-[qoB])* *$", command, 0,
                                0);
}

gboolean java_detect(const Survey *survey, GPtrArray *projects, GError **error)
{
    g_autoptr(GPtrArray) modules = java_layout(survey, error);

    if (modules == NULL)
        return FALSE;
    EACH (JavaModule, module, modules)
        if (!add_project(module, modules, survey, projects, error))
            return FALSE;
    return TRUE;
}
