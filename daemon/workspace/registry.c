#include "workspace/registry.h"

#include "model/each.h"
#include "model/error.h"
#include "model/path.h"

#include <string.h>

struct Registry {
    const Services *services;
    GPtrArray *workspaces; /* sorted by root, so an outer one comes before those inside it */
};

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
    if (location->too_wide) {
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
    if (find != FIND_WATCHED && location->project)
        return open_workspace(registry, location->project);
    if (find == FIND_PROSPECT && !location->too_wide)
        return open_workspace(registry, location->folder);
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
    EACH (WatchedFolder, folder, folders)
        workspace_restore(open_workspace(registry, folder->root), folder);
    return registry;
}

void registry_free(Registry *registry)
{
    g_ptr_array_unref(registry->workspaces);
    g_free(registry);
}
