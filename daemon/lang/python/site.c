#include "lang/python/site.h"

#include <glob.h>
#include <stdlib.h>

#include "model/each.h"
#include "model/path.h"

/* Those of other versions under the same prefix count too, which errs towards silence. */
#define SITES "{,local/}lib{,64}/{python,pypy}*/{site,dist}-packages"

/* Adds the paths under a folder that match a pattern of the shell's. */
static void add_matches(GPtrArray *paths, const char *folder, const char *pattern)
{
    g_autofree char *escaped = g_regex_escape_string(folder, -1);
    g_autofree char *whole = g_strconcat(escaped, "/", pattern, NULL);
    glob_t found = {0};

    if (glob(whole, GLOB_BRACE, NULL, &found) == 0)
        for (gsize i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
}

static gboolean has_match(const char *folder, const char *pattern)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    add_matches(paths, folder, pattern);
    return paths->len > 0;
}

/* NULL if it is not a file that can be read. */
static char *read_text(const char *path)
{
    char *text = NULL;

    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void add_listed(GPtrArray *folders, const char *list, const char *separators,
                       const char *base)
{
    g_auto(GStrv) entries = g_strsplit_set(list != NULL ? list : "", separators, -1);

    for (GStrv entry = entries; *entry != NULL; entry++)
        g_ptr_array_add(folders, g_canonicalize_filename(*entry, base));
}

/* Adds the folders of packages under a prefix, and those that their .pth files name. */
static void add_sites(GPtrArray *folders, const char *prefix)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(g_free);

    add_matches(folders, prefix, SITES);
    add_matches(lists, prefix, SITES "/*.pth");
    EACH (const char, list, lists) {
        g_autofree char *text = read_text(list);
        g_autofree char *site = g_path_get_dirname(list);

        add_listed(folders, text, "\r\n", site);
    }
}

/* Adds what lies outside any virtual environment. FALSE if the program is no plain installation. */
static gboolean add_system(GPtrArray *folders, const char *python, GStrv env)
{
    g_autofree char *real = realpath(python, NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", real != NULL ? real : python);
    const char *home = g_environ_getenv(env, "HOME");
    const char *base = g_environ_getenv(env, "PYTHONUSERBASE");
    g_autofree char *users =
        base != NULL ? g_strdup(base) : g_strconcat(home != NULL ? home : "", "/.local", NULL);

    add_sites(folders, prefix);
    add_sites(folders, users);
    return has_match(prefix, "lib{,64}/{python,pypy}*/os.py");
}

gboolean site_lacks(const Project *project, const char *root, const char *package)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *here = g_build_filename(root, project->folder, NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", project->argv[0]);
    g_autofree char *marker = g_build_filename(prefix, "pyvenv.cfg", NULL);
    g_autofree char *environment = read_text(marker);
    g_autofree char *record = g_strconcat(package, "-[0-9]*-info", NULL);
    gboolean isolated =
        environment != NULL && g_regex_match_simple("include-system-site-packages *= *false",
                                                    environment, G_REGEX_RAW | G_REGEX_CASELESS, 0);

    if (g_environ_getenv(project->env, "PYTHONHOME") != NULL ||
        (!isolated && !add_system(folders, project->argv[0], project->env)))
        return FALSE;
    if (environment != NULL)
        add_sites(folders, prefix);
    add_listed(folders, ".:src", ":", here);
    add_listed(folders, g_environ_getenv(project->env, "PYTHONPATH"), ":", here);
    EACH (const char, folder, folders)
        if (path_exists(folder, package) || has_match(folder, record))
            return FALSE;
    return TRUE;
}
