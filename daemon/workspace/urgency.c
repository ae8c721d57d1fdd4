#include "workspace/urgency.h"

#include <string.h>

#include "model/each.h"
#include "model/namesake.h"

/* How much each sign multiplies the odds. */
#define FAILED_LAST 1000.0
#define TESTS_EDITED 100.0
#define NAMED_AFTER_EDIT 100.0
#define MENTIONS_EDIT 10.0

enum { LOADING_MS = 50, MOST_EDITED = 20 };

static double nearness(const Lab *lab, const TestFile *file, GHashTable *edited)
{
    const Unit *unit = codebase_find(lab->codebase, file->path);
    g_autofree char *name = namesake_stem(file->path);
    GHashTableIter iter;
    gpointer path;
    double odds = 1;

    g_hash_table_iter_init(&iter, edited);
    for (guint i = 0; i < MOST_EDITED && g_hash_table_iter_next(&iter, &path, NULL); i++) {
        g_autofree char *stem = namesake_stem(path);
        g_autofree char *written = g_path_get_basename(path);

        if (strstr(name, stem) != NULL)
            odds = MAX(odds, NAMED_AFTER_EDIT * (double)strlen(stem) / MAX(strlen(name), 1.0));
        if (unit != NULL &&
            memmem(unit->source->text.data, unit->source->text.size, written, strlen(stem)) != NULL)
            odds = MAX(odds, MENTIONS_EDIT);
    }
    return odds;
}

static double urgency_of(const Lab *lab, guint project, const Pick *pick, GHashTable *edited)
{
    const TestFile *file = ledger_find(lab->ledger, project, pick->path);
    double odds = nearness(lab, file, edited);
    gboolean failed = FALSE;
    double ms = 0;

    EACH (const Test, test, file->tests) {
        failed |= test->status == STATUS_FAILED;
        ms += test->ms;
    }
    if (failed)
        odds *= FAILED_LAST;
    if (file->hash == 0 && file->tests->len > 0)
        odds *= TESTS_EDITED;
    return odds / (LOADING_MS + ms);
}

static int by_urgency(const void *a, const void *b, gpointer urgencies)
{
    double first = *(double *)g_hash_table_lookup(urgencies, *(Pick *const *)a);
    double second = *(double *)g_hash_table_lookup(urgencies, *(Pick *const *)b);

    return (first < second) - (first > second);
}

double urgency_sort(const Lab *lab, GPtrArray *picks, guint project, GHashTable *edited)
{
    g_autoptr(GHashTable) urgencies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double most = 0;

    EACH (Pick, pick, picks) {
        double urgency = urgency_of(lab, project, pick, edited);

        g_hash_table_insert(urgencies, pick, g_memdup2(&urgency, sizeof urgency));
        most = MAX(most, urgency);
    }
    g_ptr_array_sort_with_data(picks, by_urgency, urgencies);
    return most;
}
