#include "model/path.h"

#include <string.h>

const char *path_within(const char *folder, const char *path)
{
    if (*folder == '\0' || g_str_equal(folder, "."))
        return path;
    if (strncmp(path, folder, strlen(folder)) != 0)
        return NULL;
    path += strlen(folder);
    if (*path == '/')
        return path + 1;
    return *path == '\0' ? path : NULL;
}

const char *path_under(const char *path, GStrv folders)
{
    for (; *folders != NULL; folders++) {
        const char *rest = path_within(*folders, path);

        if (rest != NULL && *rest != '\0')
            return rest;
    }
    return NULL;
}

gboolean path_is_plain(const char *path)
{
    g_autofree char *canonical = g_canonicalize_filename(path, "/");

    return *path != '\0' && g_str_equal(canonical + 1, path);
}

gboolean path_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}
