#include "lang/java/launch.h"

#include <stdlib.h>
#include <string.h>

#include "lang/toolchain.h"
#include "model/each.h"
#include "model/environ.h"
#include "model/error.h"

#define GET_A_JDK "install a JDK, version 17 or later (apt install default-jdk-headless)"

/* Most of a runner's life is its first seconds, which the quick compiler and the simplest collector
 * serve best. Its classes come straight from javac, and need no verifying. The module's own options
 * come later, and so prevail. */
const char *const java_quick_options[] = {
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:-DontCompileHugeMethods",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-UsePerfData",
    "-XX:ReservedCodeCacheSize=128m",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    NULL,
};

char *java_find_program(const char *const *env, GError **error)
{
    const char *home = g_environ_getenv((GStrv)env, "JAVA_HOME");
    gboolean has_home = home != NULL && *home != '\0';
    g_autofree char *search = g_strconcat("PATH=", home, "/bin", NULL);
    g_autofree char *found =
        toolchain_find(has_home ? (const char *[]){search, NULL} : env, "java");
    char *java = found != NULL ? realpath(found, NULL) : NULL;

    if (java == NULL && has_home)
        fail(error, DARN_ERROR_NOT_FOUND,
             "JAVA_HOME is %s, which has no bin/java; correct it, or " GET_A_JDK, home);
    else if (java == NULL)
        fail(error, DARN_ERROR_NOT_FOUND,
             "java is not on the PATH; " GET_A_JDK ", then run darn again");
    return java;
}

/* The text in which a JDK describes itself, or NULL. A version manager's launcher script has none.
 */
static char *read_release(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GBytes *text = file_contents(path, TRUE);

    return text != NULL ? g_bytes_unref_to_data(text, &(gsize){0}) : NULL;
}

static gboolean check_version(const char *home, GError **error)
{
    enum { OLDEST = 17 };
    static const char key[] = "JAVA_VERSION=\"";
    g_autofree char *release = read_release(home, "release");
    const char *line = release != NULL ? strstr(release, key) : NULL;
    const char *version = line != NULL ? line + strlen(key) : NULL;

    return version == NULL || g_ascii_strtoll(version, NULL, 10) >= OLDEST ||
           fail(error, DARN_ERROR_NOT_FOUND, "%s is Java %.*s; " GET_A_JDK ", and set JAVA_HOME",
                home, (int)strcspn(version, "\"\n"), version);
}

/* The view may lie elsewhere than the workspace, so its paths are given from the module's folder.
 */
static void add_to_class_path(GString *class_path, const char *folder, GStrv paths)
{
    for (; *paths != NULL; paths++) {
        g_string_append_c(class_path, ':');
        for (const char *at = folder; at != NULL && *at != '\0' && **paths != '/';
             at = strchr(at + 1, '/'))
            g_string_append(class_path, "../");
        g_string_append(class_path, **paths != '\0' ? *paths : ".");
    }
}

static char *class_path_for(const char *jar, const GPtrArray *modules)
{
    const JavaModule *tested = modules->pdata[0];
    GString *class_path = g_string_new(jar);

    EACH (const JavaModule, module, modules)
        if (module == tested ||
            g_strv_contains((const char *const *)tested->borrows, module->folder))
            add_to_class_path(class_path, tested->folder, module->test_resources);
    EACH (const JavaModule, module, modules)
        add_to_class_path(class_path, tested->folder, module->resources);
    EACH (const JavaModule, module, modules)
        add_to_class_path(class_path, tested->folder, module->classpath);
    return g_string_free(class_path, FALSE);
}

static void add_formatted(GStrvBuilder *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_formatted(GStrvBuilder *list, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *text = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    g_strv_builder_add(list, text);
}

static gboolean chooses_collector(GStrv options)
{
    while (*options != NULL && !g_pattern_match_simple("-XX:+Use*GC", *options))
        options++;
    return *options != NULL;
}

/* Another JDK would refuse the archive, and then go without its own too. */
static gboolean suits_archive(const char *java, const char *data_dir)
{
    g_autofree char *home = g_canonicalize_filename("../..", java);
    g_autofree char *ours = read_release(data_dir, "java/compiler.release");
    g_autofree char *theirs = read_release(home, "release");

    return ours != NULL && g_strcmp0(ours, theirs) == 0;
}

static GStrv argv_for(const char *java, const char *jar, const GPtrArray *modules,
                      const Survey *survey)
{
    const JavaModule *tested = modules->pdata[0];
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *class_path = class_path_for(jar, modules);

    g_strv_builder_add(argv, java);
    g_strv_builder_addv(argv, (const char **)java_quick_options);
    if (!chooses_collector(tested->jvm_options))
        g_strv_builder_add(argv, "-XX:+UseSerialGC");
    if (suits_archive(java, survey->data_dir))
        add_formatted(argv, "-XX:SharedArchiveFile=%s/java/compiler.jsa", survey->data_dir);
    /* A test that fills the heap gets an error of its own, before the sandbox ends the runner. */
    add_formatted(argv, "-Xmx%um", survey->settings->sandbox.memory_mb / 2);
    g_strv_builder_addv(argv, (const char **)tested->jvm_options);
    for (GStrv property = tested->properties; *property != NULL; property++)
        add_formatted(argv, "-D%s", *property);
    g_strv_builder_add_many(argv, "-cp", class_path, "darn.Main", NULL);
    return g_strv_builder_end(argv);
}

/* Those outside the workspace, and where their links lead. */
static void show_libraries(GHashTable *visible, GStrv paths, const char *root)
{
    for (; *paths != NULL; paths++) {
        g_autofree char *whole = g_canonicalize_filename(*paths, root);
        g_autofree char *real = realpath(whole, NULL);

        if (real != NULL && !g_str_has_prefix(real, root))
            g_hash_table_add(visible, g_steal_pointer(&real));
        if (!g_str_has_prefix(whole, root) && g_file_test(whole, G_FILE_TEST_EXISTS))
            g_hash_table_add(visible, g_steal_pointer(&whole));
    }
}

static GStrv visible_for(const char *home, const GPtrArray *modules, const Survey *survey)
{
    g_autoptr(GHashTable) visible = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *root = g_strconcat(survey->root, "/", NULL);

    g_hash_table_add(visible, g_strdup(home));
    g_hash_table_add(visible, g_strdup(survey->data_dir));
    EACH (const JavaModule, module, modules) {
        show_libraries(visible, module->classpath, root);
        show_libraries(visible, module->processor_path, root);
    }

    g_autofree GStrv paths = (GStrv)g_hash_table_get_keys_as_array(visible, NULL);

    return g_strdupv(paths);
}

gboolean java_launch_prepare(Project *project, const GPtrArray *modules, const Survey *survey,
                             GError **error)
{
    g_autofree char *java = java_find_program(survey->env, error);
    g_autofree char *home = java != NULL ? g_canonicalize_filename("../..", java) : NULL;
    g_autofree char *jar = g_build_filename(survey->data_dir, "java", "runner.jar", NULL);

    if (java == NULL || !check_version(home, error))
        return FALSE;
    project->argv = argv_for(java, jar, modules, survey);
    project->env = environ_overlay(g_strdupv((GStrv)survey->env),
                                   ((const JavaModule *)modules->pdata[0])->environment);
    project->visible = visible_for(home, modules, survey);
    return TRUE;
}
