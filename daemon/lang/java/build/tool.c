#include "lang/java/build/tool.h"

#include <glob.h>
#include <string.h>

#include "lang/toolchain.h"
#include "model/each.h"
#include "model/error.h"
#include "model/glob.h"
#include "model/path.h"
#include "syntax/text.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Where a folder has both, the quicker to ask comes first. */
static const BuildTool tools[] = {
    {
        .name = "Maven",
        .program = "mvn",
        .package = "maven",
        .markers = LIST("pom.xml"),
        .outputs = "target",
        .home_variable = "MAVEN_USER_HOME",
        .home = ".m2",
        .wrapper = "mvnw",
        .wrapper_settings = ".mvn/wrapper/maven-wrapper.properties",
        .variables = LIST("JAVA_HOME=", "MAVEN_"),
        .settings = LIST("settings.xml"),
        /* Maven 4 would lock files in a repository that is read-only here. */
        .arguments =
            LIST("--offline", "--batch-mode", "--quiet", "-Dmaven.ext.class.path=%s/maven.jar",
                 "-Daether.syncContext.named.factory=noop", "process-test-resources"),
        .complaint =
            "(?:.*^\\[ERROR\\] +The project [^\\n]*\\n|.*?)(^\\[ERROR\\] .*?)(?: -> \\[Help|\\z)",
        .noise = "^\\[ERROR\\] +",
    },
    {
        .name = "Gradle",
        .program = "gradle",
        .package = "gradle",
        .markers =
            LIST("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"),
        .whole_marker = "settings.",
        .outputs = "build .gradle .kotlin",
        .home_variable = "GRADLE_USER_HOME",
        .home = ".gradle",
        .wrapper = "gradlew",
        .wrapper_settings = "gradle/wrapper/gradle-wrapper.properties",
        .variables = LIST("JAVA_HOME=", "GRADLE_", "ORG_GRADLE_PROJECT_"),
        .settings = LIST("gradle.properties", "init.gradle", "init.gradle.kts", "init.d"),
        /* As properties, which the versions that lack these features pass over. */
        .arguments = LIST("--offline", "--no-daemon", "--quiet", "--console=plain",
                          "-Dorg.gradle.configuration-cache=false",
                          "-Dorg.gradle.unsafe.isolated-projects=false",
                          "-Dorg.gradle.warning.mode=none", "-Dorg.gradle.vfs.watch=false",
                          "--init-script", "%s/describe.gradle", "darnDescribe"),
        .complaint = "^(\\* Wh(?:ere|at went wrong):.*?)^\\* Try:",
        .noise = "^\\* Wh.*\\n|^\\n|^Execution failed for task \\S*darnDescribe.*\\n|"
                 "^Initialization script .*\\n",
    },
    {0},
};

static const char *marker_in(const char *folder, const BuildTool *tool)
{
    for (const char *const *marker = tool->markers; *marker != NULL; marker++)
        if (path_exists(folder, *marker))
            return *marker;
    return NULL;
}

/* Gradle's modules lie at any depth under the settings, and Maven's right under their parent. */
static char *top_of(const char *folder, const BuildTool *tool)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    const char *marker = marker_in(folder, tool);

    if (tool->whole_marker != NULL ? marker != NULL && g_str_has_prefix(marker, tool->whole_marker)
                                   : marker_in(parent, tool) == NULL)
        return g_strdup(folder);
    if (path_exists(folder, ".git") || path_exists(folder, "darn.conf") ||
        g_str_equal(parent, folder))
        return tool->whole_marker == NULL ? g_strdup(folder) : NULL;
    return top_of(parent, tool);
}

char *builds_find_root(const char *folder)
{
    for (const BuildTool *tool = tools; tool->name != NULL; tool++) {
        if (marker_in(folder, tool) == NULL)
            continue;

        char *top = top_of(folder, tool);

        return top != NULL ? top : g_strdup(folder);
    }
    return NULL;
}

gboolean builds_write(const char *folder, const char *name)
{
    for (const BuildTool *tool = tools; tool->name != NULL; tool++)
        if (text_among(text_of(name), tool->outputs) && marker_in(folder, tool) != NULL)
            return TRUE;
    return FALSE;
}

static void build_free(gpointer data)
{
    g_free(((Build *)data)->folder);
    g_free(data);
}

static const BuildTool *tool_at(const Version *version, const char *folder)
{
    for (const BuildTool *tool = tools; tool->name != NULL; tool++)
        for (const char *const *marker = tool->markers; *marker != NULL; marker++) {
            g_autofree char *path = g_build_filename(folder, *marker, NULL);

            if (version_find(version, path) != NULL)
                return tool;
        }
    return NULL;
}

typedef struct {
    const Version *version;
    GPtrArray *builds;
    GHashTable *seen; /* folders */
} Finder;

/* An app's Android part needs the Android SDK, and must not keep its other tests from running. */
static void add_build_above(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    Finder *finder = data;
    const char *path = file->path;

    if (!g_str_has_suffix(path, ".java") ||
        !g_hash_table_add(finder->seen, g_path_get_dirname(path)) ||
        glob_match("**/android/**", path))
        return;
    for (const char *end = path; end != NULL; end = strchr(end + 1, '/')) {
        g_autofree char *folder = g_strndup(path, end - path);
        Build build = {tool_at(finder->version, folder), NULL};

        if (build.tool == NULL)
            continue;
        EACH (const Build, known, finder->builds)
            if (g_str_equal(known->folder, folder))
                return;
        /* Below the root, a build that seems to have no tests is more likely a sample. */
        if (*folder != '\0' && strcasestr(end, "test") == NULL)
            return;
        build.folder = g_steal_pointer(&folder);
        g_ptr_array_add(finder->builds, g_memdup2(&build, sizeof build));
        return;
    }
}

static int by_folder(const void *a, const void *b)
{
    return strcmp((*(const Build *const *)a)->folder, (*(const Build *const *)b)->folder);
}

GPtrArray *builds_find(const Survey *survey)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Finder finder = {survey->version, g_ptr_array_new_with_free_func(build_free), seen};

    version_diff(NULL, survey->version, add_build_above, &finder);
    g_ptr_array_sort(finder.builds, by_folder);
    return finder.builds;
}

char *build_home(const Build *build, const Survey *survey)
{
    const char *given = g_environ_getenv((GStrv)survey->env, build->tool->home_variable);
    const char *home = g_environ_getenv((GStrv)survey->env, "HOME");

    if (given != NULL && g_path_is_absolute(given))
        return g_strdup(given);
    return g_build_filename(home != NULL ? home : g_get_home_dir(), build->tool->home, NULL);
}

/* The name of the archive that the wrapper installs, without -bin or -all; NULL without a wrapper.
 */
static char *wrapped_version(const Build *build, const Survey *survey)
{
    g_autofree char *path =
        g_build_filename(survey->root, build->folder, build->tool->wrapper_settings, NULL);
    g_autoptr(GBytes) bytes = file_contents(path, TRUE);
    g_autoptr(GRegex) url =
        g_regex_new("^\\s*distributionUrl\\s*[=:].*/([\\w.+-]+?)(-bin|-all)?\\.(zip|tar\\.gz)\\s*$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (bytes == NULL || g_bytes_get_size(bytes) == 0 ||
        !g_regex_match_full(url, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), 0,
                            0, &match, NULL))
        return NULL;
    return g_match_info_fetch(match, 1);
}

/* The wrapper itself is never run: where it lacks its version, it tries to download that. */
static char *find_wrapped(const Build *build, const Survey *survey, const char *version)
{
    g_autofree char *home = build_home(build, survey);
    g_autofree char *literal = g_regex_escape_string(home, -1); /* glob() takes the same escapes */
    g_autofree char *pattern = g_strdup_printf("%s/wrapper/dists/%s{,-bin,-all}/*/{,*/}bin/%s",
                                               literal, version, build->tool->program);
    glob_t found;
    char *program = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? g_strdup(*found.gl_pathv) : NULL;

    globfree(&found);
    return program;
}

char *build_program(const Build *build, const Survey *survey, GError **error)
{
    const BuildTool *tool = build->tool;
    g_autofree char *version = wrapped_version(build, survey);
    char *program = version != NULL ? find_wrapped(build, survey, version) : NULL;

    if (program == NULL)
        program = toolchain_find(survey->env, tool->program);
    if (program != NULL)
        return program;

    g_autofree char *fetch = build_fetch_command(build, survey);

    if (version != NULL)
        fail(error, DARN_ERROR_NOT_FOUND,
             "%s is not installed, and darn stays offline; run `%s` once", version, fetch);
    else
        fail(error, DARN_ERROR_NOT_FOUND,
             "%s is not on the PATH; install %s (`apt install %s`), then run darn again from a "
             "shell that finds it",
             tool->program, tool->name, tool->package);
    return NULL;
}

char *build_fetch_command(const Build *build, const Survey *survey)
{
    const BuildTool *tool = build->tool;
    g_autofree char *folder = g_build_filename(survey->root, build->folder, NULL);
    g_autofree char *quoted = g_shell_quote(build->folder);
    g_autofree char *enter =
        *build->folder != '\0' ? g_strdup_printf("cd %s && ", quoted) : g_strdup("");
    gboolean wrapped = path_exists(folder, tool->wrapper);

    return g_strdup_printf("%s%s%s test", enter, wrapped ? "./" : "",
                           wrapped ? tool->wrapper : tool->program);
}
