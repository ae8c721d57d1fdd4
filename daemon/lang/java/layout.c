#include "lang/java/layout.h"

#include <glob.h>
#include <string.h>

#include "lang/java/build/describe.h"
#include "model/error.h"
#include "model/glob.h"
#include "model/path.h"

/* The roots of sources and of tests that a folder without a build file commonly has. */
static const char *const conventions[][2] = {
    {"src/main/java", "src/test/java"},
    {"src", "test"},
    {"src", "tests"},
};

/* What a folder gets whose settings name no libraries: its own, and then the system's JUnit. */
static const char *const usual_libraries[] = {
    "{lib,libs}/{,*/}*.jar",
    "/usr/share/java/{junit4,hamcrest,opentest4j,apiguardian-api,univocity-parsers}.jar",
    "/usr/share/java/junit-{jupiter-{api,engine,params},platform-{commons,engine,launcher}}.jar",
};

typedef struct {
    const char *folder;
    gboolean found;
} Sighting;

static void sight_java(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    Sighting *sighting = data;

    sighting->found |= g_str_has_suffix(file->path, ".java") &&
                       path_under(file->path, (char *[]){(char *)sighting->folder, NULL}) != NULL;
}

static gboolean holds_java(const Survey *survey, const char *folder)
{
    Sighting sighting = {folder, FALSE};

    version_diff(NULL, survey->version, sight_java, &sighting);
    return sighting.found;
}

/* As a JavaModule has paths: relative to the root if they lie in it. */
static void add_path(GStrvBuilder *paths, const char *path, const char *root)
{
    g_autofree char *whole = g_canonicalize_filename(path, root);
    const char *inside = path_under(whole, (char *[]){(char *)root, NULL});

    g_strv_builder_add(paths, g_str_equal(whole, root) ? "" : inside != NULL ? inside : whole);
}

/* Adds the files that a pattern of the shell's matches. Returns whether there are any. */
static gboolean add_matches(GStrvBuilder *paths, const char *pattern, const char *root)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    glob_t found;

    for (const char *at = root; *at != '\0' && !g_path_is_absolute(pattern); at++)
        g_string_append_printf(whole, *at == '/' ? "%c" : "\\%c", *at);
    g_string_append_printf(whole, g_path_is_absolute(pattern) ? "%s" : "/%s", pattern);

    gboolean any = glob(whole->str, GLOB_BRACE, NULL, &found) == 0;

    for (gsize i = 0; any && i < found.gl_pathc; i++)
        add_path(paths, found.gl_pathv[i], root);
    globfree(&found);
    return any;
}

static void replace_list(GStrv *list, GStrvBuilder *with)
{
    g_strfreev(*list);
    *list = g_strv_builder_end(with);
}

static void set_only(GStrv *list, const char *path)
{
    g_strfreev(*list);
    *list = g_strdupv((char *[]){(char *)path, NULL});
}

static JavaModule *conventional_module(const Survey *survey)
{
    for (gsize i = 0; i < G_N_ELEMENTS(conventions); i++) {
        if (!holds_java(survey, conventions[i][0]) ||
            (!survey->testless && !holds_java(survey, conventions[i][1])))
            continue;

        JavaModule *module = java_module_new("", "the names of its folders");

        set_only(&module->sources, conventions[i][0]);
        set_only(&module->tests, conventions[i][1]);
        set_only(&module->resources, "src/main/resources");
        set_only(&module->test_resources, "src/test/resources");
        return module;
    }
    return NULL;
}

/* A module that no build tool describes; NULL if the workspace has none. */
static JavaModule *plain_module(const Survey *survey, gboolean is_named)
{
    JavaModule *module = is_named ? java_module_new("", "darn.conf") : conventional_module(survey);
    g_autoptr(GStrvBuilder) libraries = g_strv_builder_new();

    if (module == NULL)
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(usual_libraries); i++)
        add_matches(libraries, usual_libraries[i], survey->root);
    replace_list(&module->classpath, libraries);
    return module;
}

static void normalize(GStrv *list, const char *root)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (GStrv path = *list; *path != NULL; path++)
        add_path(paths, *path, root);
    replace_list(list, paths);
}

/* A star alone at the end stands for a folder's jars, as it does for `java`. */
static gboolean find_libraries(GStrv *list, const char *key, const Survey *survey, GError **error)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    if (settings_list(survey->settings, JAVA_SECTION, key) == NULL)
        return TRUE;
    for (GStrv entry = *list; *entry != NULL; entry++) {
        g_autofree char *whole = g_canonicalize_filename(*entry, survey->root);
        g_autofree char *pattern =
            g_strconcat(*entry, g_str_has_suffix(*entry, "/*") ? ".jar" : "", NULL);

        if (g_file_test(whole, G_FILE_TEST_EXISTS))
            add_path(paths, whole, survey->root);
        else if (!add_matches(paths, pattern, survey->root))
            return fail(error, DARN_ERROR_NOT_FOUND,
                        "%s, which `[java] %s` in darn.conf names, does not exist; %s", *entry, key,
                        g_str_has_prefix(*entry, "/usr/share/java/")
                            ? "`apt-file search` with that path finds the package to install"
                            : "put it there, or correct the setting");
    }
    replace_list(list, paths);
    return TRUE;
}

static gboolean apply_settings(JavaModule *module, const Survey *survey, GError **error)
{
    java_module_override(module, survey->settings);
    normalize(&module->sources, survey->root);
    normalize(&module->tests, survey->root);
    normalize(&module->resources, survey->root);
    return find_libraries(&module->classpath, "classpath", survey, error) &&
           find_libraries(&module->processor_path, "processor_path", survey, error);
}

GPtrArray *java_layout(const Survey *survey, GError **error)
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func((GDestroyNotify)java_module_free);
    gboolean is_named = settings_list(survey->settings, JAVA_SECTION, "sources") != NULL ||
                        settings_list(survey->settings, JAVA_SECTION, "tests") != NULL;

    if (!is_named && !builds_describe(survey, modules, error))
        return NULL;

    JavaModule *plain = modules->len == 0 ? plain_module(survey, is_named) : NULL;

    if (plain != NULL)
        g_ptr_array_add(modules, plain);
    for (guint i = 0; i < modules->len; i++)
        if (!apply_settings(modules->pdata[i], survey, error))
            return NULL;
    return g_steal_pointer(&modules);
}
