#include "workspace/scout.h"

#include <poll.h>

#include "model/each.h"
#include "workspace/selection.h"
#include "workspace/summary.h"
#include "workspace/verdict.h"

enum {
    LONG_RUN_MS = 4000, /* with less to go, starting more runners costs more than it gains */
    GLANCE_MS = 25,
    MOST_STRANGERS = 8,
};

struct Scout {
    Mission mission;
    GMutex starting;
    GThread *thread;
    Budget budget; /* with a Cancel of its own */
    gint recalled;
    gint has_priority; /* its confirmations hold up the run */
    Doubt *doubt;

    /* The rest is its thread's. */
    Lab *lab; /* see lab_fork() */
    GPtrArray *scope;
    gboolean knows_all; /* each due file has run before */
    Bookmark mark;
    gint64 search_ends;
};

static gboolean goes_on(const Scout *scout)
{
    return !g_atomic_int_get(&scout->recalled) && !budget_spent(&scout->budget);
}

static void pause_for(const Budget *budget)
{
    poll(&(struct pollfd){cancel_fd(budget->cancel), POLLIN, 0}, 1, GLANCE_MS);
}

static gboolean is_isolated(const Lab *lab, guint project)
{
    return pool_project(lab->pools->pdata[project])->isolated;
}

/* Whether a confirmation beside the run would take cores from it. */
static gboolean is_crowded(const Lab *lab)
{
    EACH (const Pool, pool, lab->pools)
        if (pool_project(pool)->isolated && 2 * pool_width(pool) > g_get_num_processors())
            return TRUE;
    return FALSE;
}

/* A due test's last result is for other code. As a skipped one it counts for nothing. */
static void forget_due(Scout *scout, guint project)
{
    g_autoptr(GPtrArray) picks = selection_due(scout->lab, scout->scope, project);

    EACH (const Pick, pick, picks) {
        TestFile *file = ledger_find(scout->lab->ledger, project, pick->path);

        scout->knows_all &= file->tests->len > 0;
        file->unfinished = TRUE;
        file->hash = lab_file_hash(scout->lab, file->path);
        g_ptr_array_remove(file->tests, test_file_find(file, ""));
        EACH (Test, test, file->tests)
            if (test_is_oracle(test) &&
                (pick->names == NULL || g_ptr_array_find(pick->names, test->name, NULL)))
                test->status = STATUS_SKIPPED;
    }
}

/* Tests that have yet to run cannot be told from skipped ones, so neither are counted. */
static Report *verdict_so_far(const Scout *scout)
{
    Report *verdict = summary_of(scout->lab, scout->scope);

    verdict->tests.skipped = 0;
    return verdict;
}

static void set_out(Scout *scout)
{
    scout->lab = lab_fork(scout->mission.lab);
    scout->scope = selection_scope(scout->lab, scout->mission.job);
    scout->knows_all = TRUE;
    for (guint project = 0; project < scout->lab->pools->len; project++)
        forget_due(scout, project);
}

/* The run will try it again by itself. */
static gboolean is_doubtful(const Scout *scout, const Test *heard)
{
    return (heard->flags & TEST_LOOPED) && g_atomic_int_get(doubt_lifted(scout->doubt));
}

/* Takes in what the run has found since the last call, and returns the new failures. */
static GPtrArray *catch_up(Scout *scout)
{
    Ledger *ledger = scout->lab->ledger;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    GPtrArray *failed = g_ptr_array_new();

    bulletin_read(scout->mission.bulletin, &scout->mark, tests, files);
    EACH (const Test, heard, tests) {
        TestFile *file = ledger_find(ledger, heard->file->project, heard->file->path);

        if (file != NULL && heard->status == STATUS_FAILED && !is_doubtful(scout, heard))
            g_ptr_array_add(failed, (gpointer)heard);
        if (file == NULL || !file->unfinished || is_doubtful(scout, heard))
            continue;
        g_ptr_array_remove(file->tests, test_file_find(file, heard->name));
        test_file_add_copy(file, heard);
    }
    EACH (const TestFile, heard, files) {
        TestFile *file = ledger_add(ledger, heard->project, heard->path);

        hits_add(&file->loaded, heard->loaded);
        file->unfinished = FALSE;
    }
    return failed;
}

/* Runs failures again, and a whole file if there is one, as a verdict would. */
static gboolean hear(Scout *scout, const GPtrArray *failed, const TestFile *whole)
{
    Lab *lab = scout->lab;
    guint ran = 0;

    for (guint project = 0; project < lab->pools->len; project++) {
        g_autoptr(GPtrArray) picks = picks_new();
        Hearing hearing = {lab, project, &scout->budget, .doubt = scout->doubt, .hasty = TRUE};

        EACH (const Test, test, failed)
            if (test->file->project == project)
                picks_add_test(picks, test->file->path, test->name);
        if (whole != NULL && whole->unfinished && whole->project == project)
            picks_add_file(picks, whole->path);
        if (picks->len == 0)
            continue;
        /* Which files the others need is only known once they have been loaded. */
        if (!is_isolated(lab, project) && !scout->knows_all)
            picks_complete(picks, lab->ledger, project, TRUE);
        if (!verdict_reach(&hearing, picks, &ran, NULL))
            return FALSE;
    }
    return TRUE;
}

/* Files that share a process run in the project's order, however late the likeliest comes in it.
 * NULL unless that one is worth running ahead of its turn. */
static const TestFile *file_ahead(const Scout *scout)
{
    const TestFile *likeliest = scout->mission.likeliest;
    const TestFile *file =
        likeliest != NULL ? ledger_find(scout->lab->ledger, likeliest->project, likeliest->path)
                          : NULL;

    if (file == NULL || is_isolated(scout->lab, file->project) || file->order != ORDER_FREE)
        return NULL;
    return file;
}

static void post(Report *report, gpointer data)
{
    Scout *scout = data;

    bulletin_post_early(scout->mission.bulletin, report, &scout->mark);
}

static void note_confirming(const Progress *progress, gpointer data)
{
    bulletin_note_confirming(((Scout *)data)->mission.bulletin, progress);
}

/* Returns whether a later search, knowing more, could do better. */
static gboolean search(Scout *scout, const Report *verdict, Foray *foray)
{
    const Mission *mission = &scout->mission;
    gboolean crowded = is_crowded(scout->lab) && !doubt_is_awaited(scout->doubt);
    Case sought = mission->case_of(mission->data);

    /* A due file that has run before most likely reaches the fix, so it must run on that anyway.
     * Of the others few may, and the run is about to tell which. */
    *foray = (Foray){.defers = crowded && !scout->knows_all};
    g_atomic_int_set(&scout->has_priority, crowded && !foray->defers);
    if (scout->search_ends == 0)
        scout->search_ends =
            g_get_monotonic_time() + scout->lab->settings->budget_seconds * G_TIME_SPAN_SECOND;
    sought.ledger = scout->lab->ledger;
    sought.scope = scout->scope;
    sought.foray = foray;
    sought.first = TRUE;
    sought.budget = (Budget){scout->budget.cancel, scout->search_ends};
    sought.overtime = TRUE;
    sought.publish = post;
    sought.confirming = note_confirming;
    sought.refuted = NULL;
    sought.data = scout;

    g_autoptr(Report) report = repair(&sought, verdict);
    gboolean found = report->fixes->len > 0;

    report->search.complete = FALSE;
    post(report_ref(report), scout);
    if (found && mission->job->first)
        cancel_request(mission->budget->cancel);
    if (found)
        doubt_hear_repairs(scout->doubt, ((const Fix *)report->fixes->pdata[0])->repairs);
    return !found && !sought.localize_only && !budget_spent(&sought.budget) &&
           (!foray->undecided || foray->stranger != NULL);
}

/* A search that has deferred to the run is worth another try if the run comes to wait for a loop.
 * Returns whether it does. */
static gboolean outlasts_run(Scout *scout)
{
    while (goes_on(scout) && !doubt_is_awaited(scout->doubt))
        pause_for(&scout->budget);
    scout->search_ends = 0;
    return goes_on(scout);
}

static void pursue(Scout *scout)
{
    const TestFile *wanted = file_ahead(scout);
    gboolean resumes = FALSE;

    for (guint strangers = 0; goes_on(scout) && strangers <= MOST_STRANGERS;) {
        g_autoptr(GPtrArray) failed = catch_up(scout);
        Foray foray = {0};

        if (failed->len == 0 && wanted == NULL && !resumes) {
            pause_for(&scout->budget);
            continue;
        }
        if (!hear(scout, failed, wanted))
            return;

        g_autoptr(Report) verdict = verdict_so_far(scout);

        resumes = FALSE;
        if (verdict->state == STATE_RED) {
            post(report_copy(verdict), scout);
            resumes = !search(scout, verdict, &foray);
        }
        if (resumes && !(foray.defers && foray.undecided && outlasts_run(scout)))
            return;
        wanted = foray.stranger;
        strangers += wanted != NULL;
    }
}

static gpointer run_scout(gpointer data)
{
    Scout *scout = data;

    while (goes_on(scout) && !doubt_is_awaited(scout->doubt) &&
           bulletin_time_left(scout->mission.bulletin) < LONG_RUN_MS)
        pause_for(&scout->budget);
    if (!goes_on(scout))
        return NULL;
    set_out(scout);
    pursue(scout);
    g_ptr_array_unref(scout->scope);
    lab_free_fork(scout->lab);
    return NULL;
}

/* Where runners may not work side by side, neither may it. */
static gboolean is_welcome(const Scout *scout)
{
    EACH (const Pool, pool, scout->mission.lab->pools)
        if (pool_width(pool) < 2)
            return FALSE;
    return scout->mission.job->lost_env == NULL;
}

Scout *scout_new(const Mission *mission)
{
    Scout *scout = g_new0(Scout, 1);

    scout->mission = *mission;
    scout->budget = (Budget){cancel_new_under(mission->budget->cancel), mission->budget->deadline};
    scout->doubt = doubt_new();
    g_mutex_init(&scout->starting);
    return scout;
}

/* It starts no sooner than the first result, so as not to take the run's own warm runner. */
void scout_hear_test(const Test *test, gpointer data)
{
    Scout *scout = data;
    Bulletin *bulletin = scout->mission.bulletin;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scout->starting);

    bulletin_hear_test(bulletin, test);
    if (scout->thread == NULL && is_welcome(scout) &&
        (test->status == STATUS_FAILED || (!is_isolated(scout->mission.lab, test->file->project) &&
                                           bulletin_time_left(bulletin) >= LONG_RUN_MS)))
        scout->thread = g_thread_new("darn-scout", run_scout, scout);
}

void scout_hear_file(const TestFile *file, gpointer data)
{
    const Scout *scout = data;
    const Mission *mission = &scout->mission;

    bulletin_hear_file(mission->bulletin, file);
    while (g_atomic_int_get(&scout->has_priority) && !budget_spent(mission->budget) &&
           bulletin_confirmed_share(mission->bulletin) >= 0)
        pause_for(mission->budget);
}

Doubt *scout_doubt(Scout *scout)
{
    return scout->doubt;
}

gboolean scout_is_nearly_done(const Scout *scout)
{
    return bulletin_confirmed_share(scout->mission.bulletin) >= 0.5;
}

void scout_end(Scout *scout, gboolean patient)
{
    g_atomic_int_set(&scout->recalled, TRUE);
    while (patient && !budget_spent(&scout->budget) && scout_is_nearly_done(scout))
        pause_for(&scout->budget);
    cancel_request(scout->budget.cancel);
    if (scout->thread != NULL)
        g_thread_join(scout->thread);
    cancel_free(scout->budget.cancel);
    doubt_free(scout->doubt);
    g_mutex_clear(&scout->starting);
    g_free(scout);
}
