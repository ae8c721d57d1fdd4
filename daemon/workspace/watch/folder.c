#include "workspace/watch/folder.h"

#include "lang/languages.h"
#include "model/each.h"

#include <string.h>
#include <unistd.h>

Sources *sources_new(void)
{
    Sources *sources = g_new0(Sources, 1);

    sources->taps = g_ptr_array_new_with_free_func((GDestroyNotify)tap_free);
    sources->missing = g_ptr_array_new_with_free_func(g_free);
    return sources;
}

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->taps);
    g_ptr_array_unref(sources->missing);
    g_free(sources);
}

gboolean sources_appeared(const Sources *sources)
{
    EACH (char, file, sources->missing)
        if (access(file, R_OK) == 0)
            return TRUE;
    return FALSE;
}

Folder *folder_new(Folder *parent, const char *absolute)
{
    Folder *folder = g_new0(Folder, 1);

    folder->parent = parent;
    folder->absolute = g_strdup(absolute);
    folder->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return folder;
}

void folder_free(Folder *folder)
{
    g_clear_pointer(&folder->sources, sources_free);
    g_clear_pointer(&folder->repository, repository_free);
    g_clear_pointer(&folder->rules, rules_free);
    g_clear_pointer(&folder->tap, tap_free);
    g_hash_table_unref(folder->entries);
    g_free(folder->absolute);
    g_free(folder);
}

EntryKind folder_classify(const Folder *folder, const char *absolute, gboolean is_folder)
{
    const char *name = strrchr(absolute, '/') + 1;
    Ruling ruling = folder->is_ignored && !folder->repository ? RULING_IGNORE : RULING_NONE;

    if (g_str_equal(name, GIT_FOLDER) || (!is_folder && rules_is_temporary(name)))
        return ENTRY_UNRELATED;
    if (is_folder &&
        (languages_is_package_folder(name) || languages_is_output(folder->absolute, name)))
        return ENTRY_IGNORED;

    /* The nearest rules win, and none reach into another repository. */
    for (;; folder = folder->parent) {
        if (ruling == RULING_NONE)
            ruling = rules_match(folder->rules, absolute, is_folder);
        if (folder->repository)
            break;
    }
    if (ruling == RULING_NONE)
        ruling = repository_match(folder->repository, absolute, is_folder);
    if (ruling != RULING_IGNORE)
        return ENTRY_KEPT;
    return repository_tracks(folder->repository, absolute, is_folder) ? ENTRY_TRACKED
                                                                      : ENTRY_IGNORED;
}
