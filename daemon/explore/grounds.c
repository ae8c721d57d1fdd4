#include "explore/grounds.h"

#include <string.h>

#include "model/each.h"

gboolean grounds_enters(Hits *hits, const Unit *unit)
{
    if (unit == NULL || unit->bases == NULL)
        return FALSE;
    for (guint i = 0; i < unit->source->regions->len; i++)
        if (hits_has(hits, unit->bases[i]))
            return TRUE;
    return FALSE;
}

gboolean grounds_loads(const TestFile *file, const Unit *unit)
{
    if (grounds_enters(file->loaded, unit))
        return TRUE;
    EACH (const Test, test, file->tests)
        if (grounds_enters(test->hits, unit))
            return TRUE;
    return FALSE;
}

static gboolean is_in_language(const Grounds *grounds, guint project, const Unit *unit)
{
    gboolean any = FALSE;

    EACH (const TestFile, file, grounds->ledger->files) {
        const Unit *test =
            file->project == project ? codebase_find(grounds->codebase, file->path) : NULL;

        if (test != NULL && unit != NULL && test->source->language == unit->source->language)
            return TRUE;
        any |= test != NULL;
    }
    return !any || unit == NULL;
}

int grounds_project(const Grounds *grounds, const char *path)
{
    const Unit *unit = codebase_find(grounds->codebase, path);
    int best = -1;
    gsize best_depth = 0;

    EACH (const TestFile, file, grounds->ledger->files)
        if (file->project < grounds->pools->len && grounds_loads(file, unit))
            return (int)file->project;
    for (guint i = 0; i < grounds->pools->len; i++) {
        const char *folder = pool_project(grounds->pools->pdata[i])->folder;
        gsize length = strlen(folder);
        gboolean holds = length == 0 || (g_str_has_prefix(path, folder) && path[length] == '/');
        gsize depth = holds ? length + 2 : 1;

        if (depth > best_depth && is_in_language(grounds, i, unit)) {
            best = (int)i;
            best_depth = depth;
        }
    }
    return best;
}

gboolean grounds_can_explore(const Grounds *grounds, guint project)
{
    g_autoptr(GPtrArray) units = codebase_units(grounds->codebase);

    EACH (const Unit, unit, units)
        if (unit->bases != NULL && unit->source->language->scripting != NULL &&
            is_in_language(grounds, project, unit))
            return TRUE;
    return FALSE;
}
