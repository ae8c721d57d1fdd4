#include "behavior/demands.h"

#include "exec/suite.h"
#include "model/each.h"

enum { FUEL = 50 * 1000 * 1000, SLOWEST_MS = 2000, MOST_MS = 5000 /* for all, as they last ran */ };

static gboolean reaches(const Test *test, const Alteration *alteration)
{
    const Routine *routine = &alteration->sides[SIDE_AFTER];

    return routine->node != NULL &&
           (routine_reached(routine, test->hits) || routine_reached(routine, test->file->loaded));
}

static const Test *first_to_reach(const GPtrArray *demands, const Alteration *alteration)
{
    EACH (const Test, test, demands)
        if (reaches(test, alteration))
            return test;
    return NULL;
}

static gboolean may_demand(const Test *test, const GPtrArray *alterations)
{
    if (test->status != STATUS_PASSED || (test->flags & TEST_GRANTED) || test->ms > SLOWEST_MS)
        return FALSE;
    EACH (const Alteration, alteration, alterations)
        if (reaches(test, alteration))
            return TRUE;
    return FALSE;
}

/* Whole files, since a test may need those before it. */
static GPtrArray *pick(const Grounds *grounds, const Baseline *baseline, guint project,
                       const GPtrArray *alterations)
{
    GPtrArray *picks = picks_new();
    double ms = 0;

    for (int edited = TRUE; edited >= !baseline->red; edited--) {
        EACH (const TestFile, file, grounds->ledger->files) {
            gboolean relevant = FALSE;
            double its_ms = 0;

            if (file->project != project ||
                g_hash_table_contains(baseline->tests, file->path) != edited)
                continue;
            EACH (const Test, test, file->tests) {
                relevant |= may_demand(test, alterations);
                its_ms += test->ms;
            }
            if (relevant && ms < MOST_MS) {
                picks_add_file(picks, file->path);
                ms += its_ms;
            }
        }
    }
    return picks;
}

static void add_failures(GPtrArray *demands, const Ledger *now, const Ledger *then,
                         const GPtrArray *alterations)
{
    EACH (const TestFile, rerun, then->files) {
        const TestFile *file = ledger_find(now, rerun->project, rerun->path);

        EACH (const Test, earlier, rerun->tests) {
            Test *test = file != NULL && earlier->status == STATUS_FAILED
                             ? test_file_find(file, earlier->name)
                             : NULL;

            if (test != NULL && may_demand(test, alterations))
                g_ptr_array_add(demands, test);
        }
    }
}

static GPtrArray *failing_on(const Grounds *grounds, const Baseline *baseline, Edition *edition,
                             const GPtrArray *alterations)
{
    GPtrArray *demands = g_ptr_array_new();

    for (guint project = 0; project < grounds->pools->len; project++) {
        g_autoptr(GPtrArray) picks = pick(grounds, baseline, project, alterations);
        SuiteRun run = {grounds->pools->pdata[project], project,          USE_SCREEN,
                        edition_scene(edition),         &grounds->budget, .fuel = FUEL};

        if (picks->len == 0)
            continue;
        if (!pool_project(run.pool)->isolated)
            picks_complete(picks, grounds->ledger, project, FALSE);

        g_autoptr(Ledger) then = suite_run(&run, picks, NULL);

        if (then != NULL)
            add_failures(demands, grounds->ledger, then, alterations);
    }
    return demands;
}

/* The later version with one routine as it was. NULL if its own text is not what was altered. */
static Edition *edition_without(const Grounds *grounds, const Alteration *alteration)
{
    const Routine *before = &alteration->sides[SIDE_BEFORE],
                  *after = &alteration->sides[SIDE_AFTER];

    if (before->node == NULL || after->node == NULL)
        return NULL;

    const Source *source = after->unit->source;
    Text old = source_text(before->unit->source, before->node);

    if (text_equal(old, source_text(source, after->node)))
        return NULL;

    g_autoptr(GBytes) bytes = source_splice(source, after->node->start, after->node->end, old);
    Edition *edition = edition_new(grounds->codebase);

    edition_put(edition, source->path, bytes);
    return edition;
}

/* A test that fails without all of several alterations may need only one of the others. */
GHashTable *demands_find(const Grounds *grounds, const Baseline *baseline, Edition *earlier,
                         const GPtrArray *alterations)
{
    g_autoptr(GPtrArray) failing = failing_on(grounds, baseline, earlier, alterations);
    GHashTable *demands = g_hash_table_new(NULL, NULL);

    EACH (Alteration, alteration, alterations) {
        const Test *test = first_to_reach(failing, alteration);
        g_autoptr(Edition) without =
            test != NULL && alterations->len > 1 ? edition_without(grounds, alteration) : NULL;

        if (without != NULL) {
            g_autoptr(GPtrArray) one = g_ptr_array_new();

            g_ptr_array_add(one, alteration);

            g_autoptr(GPtrArray) needing = failing_on(grounds, baseline, without, one);

            test = each_at(needing, 0);
        }
        if (test != NULL)
            g_hash_table_insert(demands, alteration, (gpointer)test);
    }
    return demands;
}
