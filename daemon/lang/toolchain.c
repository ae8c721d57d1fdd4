#include "lang/toolchain.h"

#include <stdlib.h>
#include <string.h>

char *toolchain_find(const char *const *env, const char *name)
{
    const char *path = g_environ_getenv((GStrv)env, "PATH");
    g_auto(GStrv) folders = g_strsplit(path != NULL ? path : "", ":", -1);

    for (GStrv folder = folders; *folder != NULL; folder++) {
        g_autofree char *program = g_build_filename(*folder, name, NULL);

        if (g_path_is_absolute(program) && g_file_test(program, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&program);
    }
    return NULL;
}

/* One step along a chain of links. NULL if `path` is no link. */
static char *follow_link(const char *path)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = target != NULL ? realpath(folder, NULL) : NULL;

    return real_folder != NULL ? g_canonicalize_filename(target, real_folder) : NULL;
}

void toolchain_show(GPtrArray *visible, const char *path, const char *root)
{
    const gsize length = strlen(root);
    const gboolean inside = g_str_has_prefix(path, root) && strchr("/", path[length]) != NULL;
    const gboolean above = g_str_has_prefix(root, path) && root[strlen(path)] == '/';

    if (!g_file_test(path, G_FILE_TEST_IS_DIR) ||
        g_ptr_array_find_with_equal_func(visible, path, g_str_equal, NULL))
        return;
    if (!inside && !above && strlen(path) > 1)
        g_ptr_array_add(visible, g_strdup(path));

    g_autofree char *next = follow_link(path);

    if (next != NULL)
        toolchain_show(visible, next, root);
}

void toolchain_show_program(GPtrArray *visible, const char *program, const char *root)
{
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *real = realpath(program, NULL);
    g_autofree char *prefix = g_canonicalize_filename("../..", real != NULL ? real : program);

    toolchain_show(visible, prefix, root);
    toolchain_show(visible, bin, root);
}
