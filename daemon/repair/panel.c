#include "repair/panel.h"

#include "model/each.h"
#include "repair/screen.h"
#include "repair/trial.h"

enum {
    FIRST_KILLERS = 4,
    MOST_OTHER_FAILURES = 12,
    VETTING_MS = 250,       /* of tests for each candidate; confirmation runs the rest */
    MOST_VETTING_FILES = 3, /* where each has to be loaded by itself */
};

typedef struct {
    GPtrArray *tests, *files;
    const GPtrArray *vetted;
    const Test *lead;
    gboolean isolated;
} Panel;

static gboolean add_to_panel(Panel *panel, const Test *test)
{
    gboolean new_file = panel->isolated && !g_ptr_array_find(panel->files, test->file, NULL);
    gboolean reaches = FALSE;

    if (test == panel->lead || test->file->project != panel->lead->file->project ||
        (new_file && panel->files->len >= MOST_VETTING_FILES))
        return FALSE;
    for (guint i = 0; !reaches && i < panel->vetted->len; i++)
        reaches = candidate_is_reached(((Finding *)panel->vetted->pdata[i])->candidate, test);
    if (reaches && new_file)
        g_ptr_array_add(panel->files, test->file);
    if (reaches)
        g_ptr_array_add(panel->tests, (gpointer)test);
    return reaches;
}

GPtrArray *panel_choose(const Case *sought, const Test *lead, const GPtrArray *failing,
                        const GPtrArray *passing, const GPtrArray *vetted)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    Panel panel = {tests, files, vetted, lead, pool_project(trial_pool(sought, lead))->isolated};
    guint failures = 0;
    guint next = 0;
    double ms = 0;

    g_ptr_array_add(files, lead->file);
    /* The best killers go first, and leave few candidates for the rest. */
    for (; next < passing->len && tests->len < FIRST_KILLERS; next++)
        add_to_panel(&panel, passing->pdata[next]);
    EACH (const Test, test, failing)
        if (failures < MOST_OTHER_FAILURES && *test->name != '\0')
            failures += add_to_panel(&panel, test);
    for (; next < passing->len && ms < VETTING_MS; next++)
        if (add_to_panel(&panel, passing->pdata[next]))
            ms += ((const Test *)passing->pdata[next])->ms;
    if (!panel.isolated)
        return g_steal_pointer(&tests);

    GPtrArray *by_file = g_ptr_array_new();

    EACH (const TestFile, file, files)
        EACH (Test, test, tests)
            if (test->file == file)
                g_ptr_array_add(by_file, test);
    return by_file;
}
