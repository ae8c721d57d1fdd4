#include "alloy/analyzer.h"

#include <stdlib.h>

#include "lang/java/launch.h"
#include "model/error.h"

struct Analyzer {
    Pool *pool;
    Scene *scene;
};

char *analyzer_find_jar(const Survey *survey, GError **error)
{
    const char *const *setting = settings_list(survey->settings, "alloy", "jar");
    const char *variable = g_environ_getenv((GStrv)survey->env, "ALLOY_JAR");
    const char *source = setting != NULL && *setting != NULL     ? "`[alloy] jar`"
                         : variable != NULL && *variable != '\0' ? "ALLOY_JAR"
                                                                 : NULL;
    g_autofree char *path =
        source == NULL
            ? g_build_filename(survey->data_dir, "alloy", "analyzer.jar", NULL)
            : g_canonicalize_filename(*source == '`' ? *setting : variable, survey->root);

    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return realpath(path, NULL);
    fail(error, DARN_ERROR_NOT_FOUND,
         "there is no Alloy Analyzer at %s; set %s to the path of its jar, version 6.2", path,
         source != NULL ? source : "ALLOY_JAR or `[alloy] jar`");
    return NULL;
}

static Project *project_for(const char *java, const char *jar, const Survey *survey)
{
    Project *project = g_new0(Project, 1);
    g_autofree char *home = g_canonicalize_filename("../..", java);
    g_autofree char *class_path = g_strconcat(survey->data_dir, "/alloy/runner.jar:", jar, NULL);
    g_autofree char *heap = g_strdup_printf("-Xmx%um", survey->settings->sandbox.memory_mb / 2);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    const char *visible[] = {home, survey->data_dir, jar, NULL};

    g_strv_builder_add(argv, java);
    g_strv_builder_addv(argv, (const char **)java_quick_options);
    g_strv_builder_add_many(argv, "-XX:+UseSerialGC", "-Xss16m", heap, "-Djava.awt.headless=true",
                            "-Dorg.slf4j.simpleLogger.defaultLogLevel=off", "-cp", class_path,
                            "darn.AlloyMain", NULL);
    if (g_str_has_prefix(jar, survey->root) && jar[strlen(survey->root)] == '/')
        visible[2] = NULL;
    project->folder = g_strdup("");
    project->summary = g_strdup("the Alloy Analyzer");
    project->argv = g_strv_builder_end(argv);
    project->env = g_environ_setenv(g_strdupv((GStrv)survey->env), "LC_ALL", "C.UTF-8", TRUE);
    project->visible = g_strdupv((GStrv)visible);
    project->start = g_strdup("{\"op\": \"start\"}");
    return project;
}

Analyzer *analyzer_new(const Survey *survey, GError **error)
{
    g_autofree char *java = java_find_program(survey->env, error);
    g_autofree char *jar = java != NULL ? analyzer_find_jar(survey, error) : NULL;

    if (jar == NULL)
        return NULL;

    Analyzer *analyzer = g_new0(Analyzer, 1);
    PoolSpec spec = {.root = survey->root, .settings = survey->settings, .cache = survey->cache};
    Version *version = (Version *)survey->version;

    analyzer->pool = pool_new(&spec, project_for(java, jar, survey), version);
    analyzer->scene = scene_new(version);
    return analyzer;
}

void analyzer_free(Analyzer *analyzer)
{
    pool_free(analyzer->pool);
    scene_free(analyzer->scene);
    g_free(analyzer);
}

void analyzer_follow(Analyzer *analyzer, Version *version)
{
    pool_follow(analyzer->pool, version);
    scene_free(analyzer->scene);
    analyzer->scene = scene_new(version);
}

json_t *analyzer_call(Analyzer *analyzer, const char *path, const char *text, json_t *request,
                      const Budget *budget, GError **error)
{
    json_object_set_new(request, "file", runner_string(path));
    json_object_set_new(request, "text", runner_string(text));
    return pool_call(analyzer->pool, USE_TYPES, analyzer->scene, request, NULL, NULL, budget,
                     error);
}
