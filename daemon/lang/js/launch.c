#include "lang/js/launch.h"

#include "lang/toolchain.h"
#include "model/each.h"
#include "model/environ.h"
#include "model/error.h"
#include "model/path.h"

#include <stdlib.h>
#include <string.h>

/* Every node_modules that Node would look in from this folder, nearest first. */
static GPtrArray *module_folders(const char *path)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_strdup(path);

    for (char *slash; (slash = strrchr(folder, '/')) != NULL; *slash = '\0')
        g_ptr_array_add(folders, g_build_filename(folder, "node_modules", NULL));
    return folders;
}

/* Shows a folder, and where it leads. A package's own dependencies lie beside it. */
static void show_target(GPtrArray *visible, const char *path, const char *root)
{
    g_autofree char *real = realpath(path, NULL);
    char *modules = real != NULL ? strstr(real, "/node_modules/") : NULL;

    if (modules != NULL)
        modules[strlen("/node_modules")] = '\0';
    if (real != NULL)
        toolchain_show(visible, real, root);
}

/* Where the links among installed packages lead, as after `npm link`. */
static void show_links(GPtrArray *visible, const char *folder, const char *root)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            show_target(visible, path, root);
        else if (*name == '@')
            show_links(visible, path, root);
    }
}

static GStrv finish(GPtrArray *strings)
{
    g_ptr_array_add(strings, NULL);
    return (GStrv)g_ptr_array_free(strings, FALSE);
}

static GStrv visible_for(const char *node, const GPtrArray *modules, const Survey *survey)
{
    GPtrArray *visible = g_ptr_array_new();

    toolchain_show(visible, survey->data_dir, survey->root);
    toolchain_show_program(visible, node, survey->root);
    EACH (char, folder, modules) {
        toolchain_show(visible, folder, survey->root);
        show_target(visible, folder, survey->root);
        show_links(visible, folder, survey->root);
    }
    return finish(visible);
}

static void set(GStrv *env, const char *name, const char *value)
{
    if (value != NULL)
        *env = g_environ_setenv(*env, name, value, TRUE);
}

static char *search_path(GStrv env, const GPtrArray *modules)
{
    GString *path = g_string_new(NULL);

    EACH (char, folder, modules)
        g_string_append_printf(path, "%s/.bin:", folder);
    return g_string_free(g_string_append(path, g_environ_getenv(env, "PATH")), FALSE);
}

/* Every Node process, be it a build script or a loader, may meet instrumented code. */
static void preload_runtime(GStrv *env, const char *data_dir)
{
    g_autoptr(GString) options = g_string_new(data_dir);
    const char *given = g_environ_getenv(*env, "NODE_OPTIONS");

    g_string_replace(options, "\\", "\\\\", 0);
    g_string_replace(options, "\"", "\\\"", 0);
    g_string_append(g_string_prepend(options, "--require \""), "/js/child.js\"");
    if (given != NULL)
        g_string_append_printf(options, " %s", given);
    set(env, "NODE_OPTIONS", options->str);
}

static GStrv env_for(const Step *step, const char *node, const GPtrArray *modules,
                     const Survey *survey)
{
    const Package *package = step->package;
    GStrv env = g_strdupv((GStrv)survey->env);
    g_autofree char *path = search_path(env, modules);
    g_autofree char *manifest = g_build_filename(package->path, "package.json", NULL);
    const char *key;
    json_t *value;

    set(&env, "PATH", path);
    set(&env, "NODE", node);
    set(&env, "INIT_CWD", survey->root);
    set(&env, "npm_node_execpath", node);
    set(&env, "npm_lifecycle_event", *step->event != '\0' ? step->event : "test");
    set(&env, "npm_lifecycle_script", package_script(package, step->event));
    set(&env, "npm_package_json", manifest);
    set(&env, "npm_package_name", package_string(package, "name"));
    set(&env, "npm_package_version", package_string(package, "version"));
    json_object_foreach (json_object_get(package->manifest, "config"), key, value) {
        g_autofree char *name = g_strconcat("npm_package_config_", key, NULL);

        set(&env, g_strdelimit(name, "=", '_'), json_string_value(value));
    }
    /* Output is a pipe, so there is no colour unless it is forced. NO_COLOR would change what the
     * project's own code does. */
    env = g_environ_unsetenv(env, "FORCE_COLOR");
    /* Set when darn itself is started by a test of Node's, whose protocol it would switch on. */
    env = g_environ_unsetenv(env, "NODE_TEST_CONTEXT");
    if (step->kind == STEP_FRAMEWORK)
        env = environ_overlay(env, step->variables);
    preload_runtime(&env, survey->data_dir);
    return env;
}

gboolean launch_prepare(Project *project, const Step *step, const Survey *survey, GError **error)
{
    g_autofree char *node = toolchain_find(survey->env, "node");

    if (node == NULL)
        return fail(error, DARN_ERROR_NOT_FOUND,
                    "node is not on the PATH; install Node 18.19 or later, then run darn again "
                    "from a shell that finds it");

    g_autofree char *folder = g_build_filename(survey->root, project->folder, NULL);
    g_autoptr(GPtrArray) modules = module_folders(folder);
    GPtrArray *argv = g_ptr_array_new();

    g_ptr_array_add(argv, g_strdup(node));
    if (step->kind == STEP_FRAMEWORK)
        EACH (char, flag, step->flags)
            g_ptr_array_add(argv, g_strdup(flag));
    g_ptr_array_add(argv, g_build_filename(survey->data_dir, "js", "main.js", NULL));
    project->argv = finish(argv);
    project->env = env_for(step, node, modules, survey);
    project->visible = visible_for(node, modules, survey);
    return TRUE;
}

gboolean launch_finds(const Project *project, const char *root, const char *package)
{
    /* The last two are Debian's. */
    static const char *const of_node[] = {"lib/node", "lib/nodejs", "share/nodejs"};
    static const char *const of_user[] = {".node_modules", ".node_libraries"};
    g_autofree char *folder = g_build_filename(root, project->folder, NULL);
    g_autofree char *node = realpath(project->argv[0], NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", node ? node : project->argv[0]);
    g_autofree char *manifest = g_build_filename(package, "package.json", NULL);
    g_autoptr(GPtrArray) places = module_folders(folder);
    const char *home = g_environ_getenv(project->env, "HOME");
    const char *path = g_environ_getenv(project->env, "NODE_PATH");
    g_auto(GStrv) listed = g_strsplit(path != NULL ? path : "", ":", -1);

    g_ptr_array_add(places, g_strdup("/node_modules"));
    for (GStrv entry = listed; *entry != NULL; entry++)
        g_ptr_array_add(places, g_canonicalize_filename(*entry, folder));
    for (gsize i = 0; i < G_N_ELEMENTS(of_node); i++)
        g_ptr_array_add(places, g_build_filename(prefix, of_node[i], NULL));
    for (gsize i = 0; home != NULL && i < G_N_ELEMENTS(of_user); i++)
        g_ptr_array_add(places, g_build_filename(home, of_user[i], NULL));
    EACH (const char, place, places)
        if (path_exists(place, manifest))
            return TRUE;
    return FALSE;
}
