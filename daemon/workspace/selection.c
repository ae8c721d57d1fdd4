#include "workspace/selection.h"

#include <string.h>

#include "model/each.h"
#include "model/path.h"

GPtrArray *selection_scope(const Lab *lab, const Job *job)
{
    GPtrArray *scope = g_ptr_array_new();

    EACH (TestFile, file, lab->ledger->files) {
        gboolean wanted = job->paths == NULL;

        for (char **path = job->paths; !wanted && *path != NULL; path++)
            wanted = path_within(*path, file->path) != NULL;
        if (wanted)
            g_ptr_array_add(scope, file);
    }
    return scope;
}

guint selection_force(const GPtrArray *scope, const char *part_of_name)
{
    guint count = 0;

    EACH (TestFile, file, scope)
        EACH (Test, test, file->tests)
            if (strstr(test->name, part_of_name) != NULL || g_str_equal(file->path, part_of_name)) {
                test->flags |= TEST_DUE;
                count++;
            }
    return count;
}

/* What is missing or does not parse has no probes. */
static gboolean lacks_code(const Test *test)
{
    return test->status == STATUS_FAILED &&
           (*test->name == '\0' || (test->flags & (TEST_SYNTAX | TEST_MISSING)));
}

void selection_force_opaque(const Lab *lab)
{
    EACH (TestFile, file, lab->ledger->files)
        EACH (Test, test, file->tests)
            if ((test->flags & TEST_OPAQUE) || lacks_code(test))
                test->flags |= TEST_DUE;
}

gboolean selection_file_is_due(const Lab *lab, const TestFile *file)
{
    return file->hash != lab_file_hash(lab, file->path) ||
           !hits_within(file->loaded, codebase_live_probes(lab->codebase));
}

static gboolean has_failure(const TestFile *file)
{
    EACH (Test, test, file->tests)
        if (test->status == STATUS_FAILED)
            return TRUE;
    return FALSE;
}

static void pick_due(const Lab *lab, const TestFile *file, GPtrArray *picks)
{
    const ProbeSet *live = codebase_live_probes(lab->codebase);
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    gboolean is_outdated = selection_file_is_due(lab, file);
    gboolean founding = FALSE;

    EACH (Test, test, file->tests)
        if ((test->flags & TEST_DUE) || !hits_within(test->hits, live))
            g_ptr_array_add(due, test);
    EACH (Test, test, due)
        founding |= (test->flags & TEST_FOUNDING) != 0;
    if (due->len == 0 && !is_outdated)
        return;
    picks_begin(picks, file->path);
    if (is_outdated || founding || due->len == file->tests->len || file->order == ORDER_FILE)
        picks_add_file(picks, file->path);
    else
        EACH (Test, test, due)
            picks_add_test(picks, file->path, test->name);
}

/* Test files have no probes, so an edit to one is passed on to those that may use it. */
static void outdate_users(const Lab *lab, const TestFile *edited, GPtrArray *outdated)
{
    EACH (TestFile, file, lab->ledger->files) {
        const Unit *unit = file->hash != 0 ? codebase_find(lab->codebase, file->path) : NULL;

        if ((file->hash != 0 && edited->support && file->project == edited->project) ||
            (unit != NULL && source_may_use(unit->source, edited->path))) {
            file->hash = 0;
            g_ptr_array_add(outdated, file);
        }
    }
}

static void outdate_edited(const Lab *lab)
{
    g_autoptr(GPtrArray) outdated = g_ptr_array_new();

    EACH (TestFile, file, lab->ledger->files)
        if (file->hash != 0 && file->hash != lab_file_hash(lab, file->path)) {
            file->hash = 0;
            g_ptr_array_add(outdated, file);
        }
    for (guint i = 0; i < outdated->len; i++)
        outdate_users(lab, outdated->pdata[i], outdated);
}

GPtrArray *selection_due(const Lab *lab, const GPtrArray *scope, guint project)
{
    GPtrArray *picks = picks_new();

    outdate_edited(lab);
    for (int failing = TRUE; failing >= FALSE; failing--)
        EACH (TestFile, file, scope)
            if (file->project == project && has_failure(file) == failing)
                pick_due(lab, file, picks);
    if (picks->len > 0 && test_files_are_entangled(scope, project))
        EACH (TestFile, file, scope)
            if (file->project == project)
                picks_add_file(picks, file->path);
    return picks;
}

GPtrArray *selection_untried(const Lab *lab, const GPtrArray *scope, guint project)
{
    GPtrArray *picks = picks_new();
    GHashTableIter iter;
    gpointer path;

    g_hash_table_iter_init(&iter, lab->untried);
    while (g_hash_table_iter_next(&iter, &path, NULL)) {
        const Unit *unit = codebase_find(lab->codebase, path);

        if (unit == NULL || unit->bases == NULL)
            continue;
        EACH (TestFile, file, scope) {
            if (file->project != project || !hits_has(file->loaded, unit->bases[0]))
                continue;
            picks_add_load(picks, file->path);
            /* Where files share their modules, it is not known which of them loads this one. */
            if (lab->pools != NULL && pool_project(lab->pools->pdata[project])->isolated)
                break;
        }
    }
    return picks;
}
