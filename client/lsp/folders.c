#include "client/lsp/folders.h"

#include "client/lsp/paths.h"
#include "client/member.h"
#include "client/memory.h"

Folder *folders;

Folder *folders_find(const char *root)
{
    Folder *folder = folders;

    while (folder && strcmp(folder->root, root) != 0)
        folder = folder->next;
    return folder;
}

Folder *folders_add(const char *root)
{
    Folder *folder = folders_find(root);

    if (folder)
        return folder;
    folder = must(malloc(sizeof *folder));
    *folder = (Folder){.root = format("%s", root), .alias = format("%s", root), .next = folders};
    return folders = folder;
}

static bool is_nearer(const Folder *folder, const Folder *other)
{
    const bool watched = member_flag(folder->saved, "watched");

    if (watched != member_flag(other->saved, "watched"))
        return watched;
    return strlen(folder->root) > strlen(other->root);
}

Folder *folders_around(const char *path)
{
    Folder *nearest = NULL;

    for (Folder *folder = folders; folder; folder = folder->next)
        if (path_below(folder->root, path) && (!nearest || is_nearer(folder, nearest)))
            nearest = folder;
    return nearest;
}

Folder *folders_around_uri(const char *uri)
{
    AUTO_FREE char *path = path_from_uri(uri);
    AUTO_FREE char *real = path ? path_resolve(path) : NULL;

    return real ? folders_around(real) : NULL;
}

const json_t *folder_report(const Folder *folder)
{
    return folder->trial ? folder->trial : folder->saved;
}

void folder_drop_trial(Folder *folder)
{
    json_decref(folder->trial);
    json_decref(folder->texts);
    folder->trial = folder->texts = NULL;
}

json_t *folder_params(const Folder *folder)
{
    return must(json_pack("{ss}", "dir", folder->root));
}
