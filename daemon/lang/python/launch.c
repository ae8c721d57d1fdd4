#include "lang/python/launch.h"

#include <string.h>

#include "lang/toolchain.h"
#include "model/environ.h"
#include "model/error.h"

/* NULL unless the prefix holds an interpreter. */
static char *interpreter_in(const char *prefix)
{
    g_autofree char *program =
        prefix != NULL ? g_build_filename(prefix, "bin", "python", NULL) : NULL;

    return program != NULL && g_file_test(program, G_FILE_TEST_IS_EXECUTABLE)
               ? g_steal_pointer(&program)
               : NULL;
}

/* The project's own environment, then the workspace's, then the one that is activated. */
static char *find_environment(const Project *project, const Survey *survey)
{
    static const char *const names[] = {".venv", "venv", "env"};
    const char *const folders[] = {project->folder, ""};
    char *found = NULL;

    for (gsize i = 0; found == NULL && i < G_N_ELEMENTS(folders) * G_N_ELEMENTS(names); i++) {
        g_autofree char *prefix = g_build_filename(survey->root, folders[i / G_N_ELEMENTS(names)],
                                                   names[i % G_N_ELEMENTS(names)], NULL);

        found = interpreter_in(prefix);
    }
    return found != NULL ? found
                         : interpreter_in(g_environ_getenv((GStrv)survey->env, "VIRTUAL_ENV"));
}

static char *find_interpreter(const Project *project, const char *named, const Survey *survey,
                              GError **error)
{
    const char *const *set = settings_list(survey->settings, "python", "interpreter");
    char *found = NULL;

    if (set != NULL && *set != NULL)
        named = *set;
    else if (named == NULL || g_str_equal(named, "python") || g_str_equal(named, "python3"))
        found = find_environment(project, survey);

    if (found == NULL && named != NULL && strchr(named, '/') != NULL)
        found = g_canonicalize_filename(named, survey->root);
    if (found == NULL)
        found = toolchain_find(survey->env, named != NULL ? named : "python3");
    if (found != NULL && g_file_test(found, G_FILE_TEST_IS_EXECUTABLE))
        return found;
    g_free(found);
    fail(error, DARN_ERROR_NOT_FOUND,
         "%s was not found; install Python 3.8 or later and run darn again from a shell that "
         "finds it, or set `[python] interpreter` in darn.conf",
         named != NULL ? named : "python3");
    return NULL;
}

static void prepend(GStrv *env, const char *name, const char *folder)
{
    const char *rest = g_environ_getenv(*env, name);
    g_autofree char *list = g_strjoin(":", folder, rest != NULL && *rest ? rest : NULL, NULL);

    *env = g_environ_setenv(*env, name, list, TRUE);
}

static GStrv env_for(const char *python, const char *const *variables, const Survey *survey)
{
    GStrv env = environ_overlay(g_strdupv((GStrv)survey->env), (GStrv)variables);
    g_autofree char *bin = g_path_get_dirname(python);
    g_autofree char *runner = g_build_filename(survey->data_dir, "python", NULL);

    if (g_str_has_prefix(bin, survey->root))
        prepend(&env, "PATH", bin);
    prepend(&env, "PYTHONPATH", runner);
    env = g_environ_setenv(env, "PYTHONDONTWRITEBYTECODE", "1", TRUE);
    /* Sets keep one order in all runners, and so do the names of the tests made from them. */
    return g_environ_setenv(env, "PYTHONHASHSEED", "0", FALSE);
}

static GStrv visible_for(const char *python, const Survey *survey)
{
    GPtrArray *visible = g_ptr_array_new_null_terminated(4, NULL, TRUE);
    g_autofree char *prefix = g_canonicalize_filename("../..", python);
    const char *path = g_environ_getenv((GStrv)survey->env, "PYTHONPATH");
    g_auto(GStrv) folders = g_strsplit(path != NULL ? path : "", ":", -1);

    toolchain_show(visible, survey->data_dir, survey->root);
    toolchain_show(visible, prefix, survey->root);
    toolchain_show_program(visible, python, survey->root);
    for (GStrv folder = folders; *folder != NULL; folder++)
        if (g_path_is_absolute(*folder))
            toolchain_show(visible, *folder, survey->root);
    return (GStrv)g_ptr_array_free(visible, FALSE);
}

gboolean python_launch(Project *project, const char *named, const char *const *flags,
                       const char *const *variables, const Survey *survey, GError **error)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *python = find_interpreter(project, named, survey, error);

    if (python == NULL)
        return FALSE;
    g_strv_builder_add(argv, python);
    g_strv_builder_addv(argv, (const char **)flags);
    g_strv_builder_add_many(argv, "-m", "darn_runner", NULL);
    project->argv = g_strv_builder_end(argv);
    project->env = env_for(python, variables, survey);
    project->visible = visible_for(python, survey);
    return TRUE;
}
