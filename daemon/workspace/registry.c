#include "workspace/registry.h"

#include "lang/languages.h"
#include "model/each.h"
#include "model/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct Registry {
    const Services *services;
    GPtrArray *workspaces; /* sorted by root, so an outer one comes before those inside it */
    char *home;
};

const char *path_within(const char *root, const char *path)
{
    if (!g_str_has_prefix(path, root))
        return NULL;
    path += strlen(root);
    if (*path == '/')
        return path + 1;
    return *path ? NULL : path;
}

static char *find_home(void)
{
    char *home = realpath(g_get_home_dir(), NULL);

    return home ? home : g_strdup(g_get_home_dir());
}

static gboolean is_too_wide(const char *folder, const char *home)
{
    return g_str_equal(folder, "/") || g_str_equal(folder, home);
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
    g_autofree char *home = find_home();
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
    if (location->project && is_too_wide(location->project, home))
        g_clear_pointer(&location->project, g_free);
    if (location->project)
        return;
    if (find == FIND_ANY) {
        location->project = find_bare_root(location->folder, cache);
    } else if (find == FIND_CLAIM && !is_too_wide(location->folder, home)) {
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

static Workspace *find_exactly(const Registry *registry, const char *root)
{
    EACH (Workspace, workspace, registry->workspaces)
        if (g_str_equal(workspace->subject.root, root))
            return workspace;
    return NULL;
}

gboolean registry_recall(const Registry *registry, const char *folder, Find find,
                         Location *location)
{
    const Workspace *workspace = find_exactly(registry, folder);

    if (find != FIND_AS_SPELT && (!workspace || workspace->subject.mode == MODE_UNWATCHED))
        return FALSE;
    *location = (Location){.folder = g_strdup(folder), .project = g_strdup(folder)};
    return TRUE;
}

static int compare_roots(gconstpointer a, gconstpointer b)
{
    return strcmp((*(Workspace *const *)a)->subject.root, (*(Workspace *const *)b)->subject.root);
}

static void close_workspace(Workspace *workspace, gpointer data)
{
    g_ptr_array_remove(((Registry *)data)->workspaces, workspace);
}

static Workspace *open_workspace(Registry *registry, const char *root)
{
    Workspace *workspace = find_exactly(registry, root);

    if (!workspace) {
        workspace = workspace_new(registry->services, root, close_workspace, registry);
        g_ptr_array_add(registry->workspaces, workspace);
        g_ptr_array_sort(registry->workspaces, compare_roots);
    }
    return workspace;
}

static Workspace *find_around(const Registry *registry, const char *folder, Find find)
{
    Workspace *innermost = NULL;

    EACH (Workspace, workspace, registry->workspaces) {
        gboolean counts =
            find == FIND_WATCHED ? workspace->subject.mode != MODE_UNWATCHED : workspace->claimed;

        if (counts && path_within(workspace->subject.root, folder))
            innermost = workspace;
    }
    return innermost;
}

static Workspace *claim(Registry *registry, const Location *location, Workspace *around,
                        GError **error)
{
    const char *root = location->project ? location->project : location->folder;

    if (around && !(location->project && path_within(around->subject.root, root)))
        return around;
    if (is_too_wide(root, registry->home)) {
        fail(error, DARN_ERROR_INVALID,
             "%s is too wide to be a workspace; run darn in a project's folder", root);
        return NULL;
    }

    Workspace *workspace = open_workspace(registry, root);

    workspace->claimed = TRUE;
    return workspace;
}

Workspace *registry_find(Registry *registry, const Location *location, Find find, GError **error)
{
    if (find == FIND_AS_SPELT)
        find = FIND_WATCHED;

    Workspace *around = find_around(registry, location->folder, find);

    if (location->error && !(around && find == FIND_WATCHED)) {
        g_propagate_error(error, g_error_copy(location->error));
        return NULL;
    }
    if (find == FIND_CLAIM)
        return claim(registry, location, around, error);
    if (around)
        return around;
    if (find == FIND_ANY && location->project)
        return open_workspace(registry, location->project);
    fail(error, DARN_ERROR_NOT_FOUND,
         find == FIND_WATCHED ? "%s is not being watched; `darn list` shows what is"
                              : "%s is in no project; run `darn repair` or `darn watch` in one",
         location->folder);
    return NULL;
}

GPtrArray *registry_watched(const Registry *registry)
{
    GPtrArray *watched = g_ptr_array_new();

    EACH (Workspace, workspace, registry->workspaces)
        if (workspace->subject.mode != MODE_UNWATCHED)
            g_ptr_array_add(watched, workspace);
    return watched;
}

Registry *registry_new(const Services *services)
{
    Registry *registry = g_new0(Registry, 1);
    g_autoptr(GPtrArray) folders = decisions_watched(services->decisions);

    registry->services = services;
    registry->workspaces = g_ptr_array_new_with_free_func((GDestroyNotify)workspace_free);
    registry->home = find_home();
    EACH (WatchedFolder, folder, folders)
        workspace_restore(open_workspace(registry, folder->root), folder);
    return registry;
}

void registry_free(Registry *registry)
{
    g_ptr_array_unref(registry->workspaces);
    g_free(registry->home);
    g_free(registry);
}
