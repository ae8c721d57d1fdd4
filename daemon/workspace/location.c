#include "workspace/location.h"

#include "lang/languages.h"
#include "model/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static gboolean is_too_wide(const char *folder)
{
    g_autofree char *home = realpath(g_get_home_dir(), NULL);

    return g_str_equal(folder, "/") || g_str_equal(folder, home ? home : g_get_home_dir());
}

/* A folder with nothing to mark it as a project is noted in the cache when it is claimed, so that
 * its report can be found for as long as the cache holds it. */
static Hash bare_root_key(const char *folder)
{
    return hash_add_string(hash_add_string(0, "bare root"), folder);
}

static char *find_bare_root(const char *folder, Cache *cache)
{
    g_autofree char *path = g_strdup(folder);

    for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
        g_autoptr(GBytes) note = cache_get(cache, SHELF_VERSIONS, bare_root_key(path));

        if (note)
            return g_steal_pointer(&path);
    }
    return NULL;
}

void location_find(Location *location, const char *folder, Find find, Cache *cache)
{
    g_autofree char *as_folder = g_strconcat(folder, "/", NULL);

    location->folder = realpath(as_folder, NULL);
    if (!location->folder) {
        fail(&location->error, DARN_ERROR_NOT_FOUND, "cannot use the folder %s: %s", folder,
             g_strerror(errno));
        location->folder = g_canonicalize_filename(folder, "/");
        return;
    }
    location->project = languages_find_root(location->folder);
    /* A repository of dot-files does not make one project of all that the user has. */
    if (location->project && is_too_wide(location->project))
        g_clear_pointer(&location->project, g_free);
    if (location->project)
        return;
    location->too_wide = is_too_wide(location->folder);
    if (find == FIND_ANY || find == FIND_PROSPECT) {
        location->project = find_bare_root(location->folder, cache);
    } else if (find == FIND_CLAIM && !location->too_wide) {
        g_autoptr(GBytes) note = g_bytes_new_static("1", 1);

        cache_put(cache, SHELF_VERSIONS, bare_root_key(location->folder), note);
    }
}

void location_clear(Location *location)
{
    g_clear_pointer(&location->folder, g_free);
    g_clear_pointer(&location->project, g_free);
    g_clear_error(&location->error);
}
