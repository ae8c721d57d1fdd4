#include "repair/panel.h"

#include "model/each.h"
#include "repair/screen.h"
#include "repair/trial.h"

enum {
    FIRST_KILLERS = 4,
    MOST_OTHER_FAILURES = 12,
    VETTING_MS = 250,       /* of tests for each candidate; confirmation runs the rest */
    MOST_VETTING_FILES = 6, /* where each has to be loaded by itself */
};

typedef struct {
    GPtrArray *tests;
    GPtrArray *files; /* to keep to; NULL where all load together */
    const GPtrArray *vetted;
    const Test *lead;
} Panel;

static gboolean bears_on(const Panel *panel, const Test *test)
{
    if (test != panel->lead && test->file->project == panel->lead->file->project)
        EACH (const Finding, finding, panel->vetted)
            if (candidate_is_reached(finding->candidate, test))
                return TRUE;
    return FALSE;
}

static gboolean add_to_panel(Panel *panel, const Test *test)
{
    if ((panel->files != NULL && !g_ptr_array_find(panel->files, test->file, NULL)) ||
        !bears_on(panel, test))
        return FALSE;
    g_ptr_array_add(panel->tests, (gpointer)test);
    return TRUE;
}

static int by_votes(const void *a, const void *b, void *votes)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(votes, *(const TestFile *const *)b)) -
           GPOINTER_TO_INT(g_hash_table_lookup(votes, *(const TestFile *const *)a));
}

static void vote(GHashTable *votes, GPtrArray *files, TestFile *file, int count)
{
    if (!g_hash_table_contains(votes, file))
        g_ptr_array_add(files, file);
    g_hash_table_insert(votes, file,
                        GINT_TO_POINTER(count + GPOINTER_TO_INT(g_hash_table_lookup(votes, file))));
}

/* The lead's, those of the best killers, then those with the most tests that reach the edits. */
static GPtrArray *choose_files(const Panel *panel, const GPtrArray *failing,
                               const GPtrArray *passing, guint killers)
{
    enum { DECISIVE = 1 << 16, FAILURE = 8 };
    g_autoptr(GHashTable) votes = g_hash_table_new(NULL, NULL);
    GPtrArray *files = g_ptr_array_new();

    vote(votes, files, panel->lead->file, (FIRST_KILLERS + 1) * DECISIVE);
    EACH (Test, test, failing)
        if (bears_on(panel, test))
            vote(votes, files, test->file, FAILURE);
    for (guint i = 0; i < passing->len; i++)
        if (bears_on(panel, passing->pdata[i]))
            vote(votes, files, ((Test *)passing->pdata[i])->file,
                 i < MIN(killers, FIRST_KILLERS) ? DECISIVE : 1);
    g_ptr_array_sort_with_data(files, by_votes, votes);
    g_ptr_array_set_size(files, MIN(files->len, MOST_VETTING_FILES));
    return files;
}

GPtrArray *panel_choose(const Case *sought, const Test *lead, const GPtrArray *failing,
                        const GPtrArray *passing, guint killers, const GPtrArray *vetted)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    Panel panel = {tests, NULL, vetted, lead};
    g_autoptr(GPtrArray) files = pool_project(trial_pool(sought, lead))->isolated
                                     ? choose_files(&panel, failing, passing, killers)
                                     : NULL;
    guint failures = 0;
    guint next = 0;
    double ms = 0;

    panel.files = files;
    /* The best killers go first, and leave few candidates for the rest. */
    for (; next < passing->len && tests->len < FIRST_KILLERS; next++)
        add_to_panel(&panel, passing->pdata[next]);
    EACH (const Test, test, failing)
        if (failures < MOST_OTHER_FAILURES && *test->name != '\0')
            failures += add_to_panel(&panel, test);
    for (; next < passing->len && ms < VETTING_MS; next++)
        if (add_to_panel(&panel, passing->pdata[next]))
            ms += ((const Test *)passing->pdata[next])->ms;
    if (files == NULL)
        return g_steal_pointer(&tests);

    GPtrArray *by_file = g_ptr_array_new();

    EACH (const TestFile, file, files)
        EACH (Test, test, tests)
            if (test->file == file)
                g_ptr_array_add(by_file, test);
    return by_file;
}
