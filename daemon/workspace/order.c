#include "workspace/order.h"

#include "model/each.h"
#include "workspace/verdict.h"

/* For one save. A file that takes longer than this is left unknown, and treated as free. */
enum { ALLOWANCE_MS = 3000 };

static gboolean is_worth_learning(const Lab *lab, const TestFile *file)
{
    const Project *project = pool_project(lab->pools->pdata[file->project]);
    double ms = 0;

    if (file->order != ORDER_UNKNOWN || project->isolated || project->slow)
        return FALSE;
    EACH (const Test, test, file->tests)
        ms += test->ms;
    return file->tests->len > 0 && ms < ALLOWANCE_MS;
}

gboolean order_is_unknown(const Lab *lab)
{
    EACH (const TestFile, file, lab->ledger->files)
        if (is_worth_learning(lab, file))
            return TRUE;
    return FALSE;
}

/* Whether the tests that passed do so again. */
static gboolean passes_apart(const Hearing *hearing, TestFile *file, gboolean backwards)
{
    g_autoptr(GPtrArray) picks = picks_new();
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    gboolean passes = TRUE;

    for (guint i = 0; i < file->tests->len; i++) {
        Test *test = file->tests->pdata[backwards ? file->tests->len - 1 - i : i];

        if (test->status == STATUS_PASSED && !(test->flags & (TEST_GRANTED | TEST_UNPROBED))) {
            picks_add_test(picks, file->path, test->name);
            g_ptr_array_add(tests, test);
        }
    }
    if (tests->len == 0)
        return TRUE;

    g_autoptr(Ledger) run = verdict_run(hearing, USE_VERDICT, picks, FALSE, NULL);

    /* The answer lasts until the file is edited, so it must not rest on one lost runner. */
    if (run == NULL)
        run = verdict_run(hearing, USE_VERDICT, picks, FALSE, NULL);
    if (run == NULL)
        return FALSE;

    const TestFile *results = ledger_find(run, file->project, file->path);

    EACH (const Test, test, tests) {
        const Test *again = test_file_find(results, test->name);

        if (again == NULL || again->status != STATUS_PASSED) {
            passes = FALSE;
            continue;
        }

        g_autoptr(GBytes) gained = hits_without(again->hits, test->hits);

        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hearing->lab->lock);

        hits_add(&file->loaded, gained);
    }
    return passes;
}

void order_learn(Lab *lab, const Budget *budget)
{
    gint64 until = g_get_monotonic_time() + ALLOWANCE_MS * G_TIME_SPAN_MILLISECOND;

    EACH (TestFile, file, lab->ledger->files) {
        Hearing hearing = {lab, file->project, budget, .unlimited = FALSE};

        if (!is_worth_learning(lab, file) || g_get_monotonic_time() > until)
            continue;

        Order order = passes_apart(&hearing, file, TRUE)    ? ORDER_FREE
                      : passes_apart(&hearing, file, FALSE) ? ORDER_FILE
                                                            : ORDER_SUITE;

        if (budget_spent(budget))
            return;
        file->order = order;
    }
}
