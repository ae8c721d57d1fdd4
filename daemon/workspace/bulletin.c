#include "workspace/bulletin.h"

#include "model/each.h"
#include "workspace/summary.h"

#define PROGRESS_EVERY (100 * G_TIME_SPAN_MILLISECOND)

enum {
    MOST_UNCHECKED = 50, /* failures that an early report lists beside its own */
    LEAST_OBSERVED_MS = 1000,
};

struct Bulletin {
    const Lab *lab;
    const Job *job;
    GMutex lock;
    gint64 shown;
    Progress confirming;
    Report *latest; /* NULL while the tests run */

    Report *tally; /* of the tests that have run, with their progress */
    Report *early; /* may be NULL */
    guint checked; /* how many of `failed` it has taken in */
    Ledger *heard;
    GPtrArray *tests, *failed, *files; /* from `heard`, in the order that they came */
    double expected_ms;                /* of what is left */
    gint64 first_heard;
};

Bulletin *bulletin_new(const Lab *lab, const Job *job)
{
    Bulletin *bulletin = g_new(Bulletin, 1);

    *bulletin = (Bulletin){
        .lab = lab,
        .job = job,
        .shown = g_get_monotonic_time(),
        .tally = report_new(),
        .heard = ledger_new(),
        .tests = g_ptr_array_new(),
        .failed = g_ptr_array_new(),
        .files = g_ptr_array_new(),
    };
    g_mutex_init(&bulletin->lock);
    return bulletin;
}

void bulletin_free(Bulletin *bulletin)
{
    g_mutex_clear(&bulletin->lock);
    g_clear_pointer(&bulletin->latest, report_unref);
    g_clear_pointer(&bulletin->early, report_unref);
    report_unref(bulletin->tally);
    ledger_free(bulletin->heard);
    g_ptr_array_unref(bulletin->tests);
    g_ptr_array_unref(bulletin->failed);
    g_ptr_array_unref(bulletin->files);
    g_free(bulletin);
}

#define LOCK(bulletin) g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(bulletin)->lock)

static Report *compose_early(const Bulletin *bulletin)
{
    const Report *early = bulletin->early;
    Report *report = report_copy(early != NULL ? early : bulletin->tally);
    guint last = MIN(bulletin->failed->len, bulletin->checked + MOST_UNCHECKED);

    report->phase = PHASE_TESTING;
    report->testing = bulletin->tally->testing;
    report->tests.ran = bulletin->tally->tests.ran;
    report->tests.passed = bulletin->tally->tests.passed;
    if (early == NULL)
        return report;
    report->tests.failed += bulletin->failed->len - bulletin->checked;
    for (guint i = bulletin->checked; i < last; i++)
        summary_add_failure(report, bulletin->lab, bulletin->failed->pdata[i], FAILURE_FAILED);
    return report;
}

/* A search finds an early fix again, and meanwhile the user must not lose sight of it. */
static void carry_over_fixes(const Bulletin *bulletin, Report *report)
{
    if (bulletin->early == NULL || report->state != STATE_RED)
        return;
    if (report->fixes->len == 0) {
        g_autoptr(Report) copy = report_copy(bulletin->early);

        while (copy->fixes->len > 0)
            g_ptr_array_add(report->fixes, g_ptr_array_steal_index(copy->fixes, 0));
    }
    EACH (const Fix, early, bulletin->early->fixes)
        EACH (Fix, fix, report->fixes)
            if (g_str_equal(fix->id, early->id))
                fix->found_ms = early->found_ms;
}

static void send(Bulletin *bulletin, Report *report)
{
    if (report->phase != PHASE_IDLE)
        report->confirming = bulletin->confirming;
    bulletin->shown = g_get_monotonic_time();
    bulletin->job->publish(report, bulletin->job->data);
}

static void refresh(Bulletin *bulletin)
{
    Report *report =
        bulletin->latest != NULL ? report_copy(bulletin->latest) : compose_early(bulletin);

    carry_over_fixes(bulletin, report);
    send(bulletin, report);
}

static void refresh_if_due(Bulletin *bulletin)
{
    if (g_get_monotonic_time() - bulletin->shown >= PROGRESS_EVERY)
        refresh(bulletin);
}

void bulletin_expect(Bulletin *bulletin, const Progress *due, double ms)
{
    LOCK(bulletin);
    bulletin->tally->testing = *due;
    bulletin->expected_ms = ms;
}

void bulletin_hear_test(Bulletin *bulletin, const Test *test)
{
    LOCK(bulletin);
    Report *tally = bulletin->tally;
    TestFile *file = ledger_add(bulletin->heard, test->file->project, test->file->path);
    Test *copy = test_file_add_copy(file, test);

    if (bulletin->tests->len == 0)
        bulletin->first_heard = g_get_monotonic_time();
    g_ptr_array_add(bulletin->tests, copy);
    if (test->status == STATUS_FAILED)
        g_ptr_array_add(bulletin->failed, copy);
    bulletin->expected_ms -= test->ms;
    progress_count(&tally->testing, test);
    tally->tests.ran++;
    tally->tests.passed += test->status == STATUS_PASSED;
    tally->tests.failed = bulletin->failed->len;
    refresh_if_due(bulletin);
}

void bulletin_hear_file(Bulletin *bulletin, const TestFile *file)
{
    LOCK(bulletin);
    TestFile *copy = ledger_add(bulletin->heard, file->project, file->path);

    if (g_ptr_array_find(bulletin->files, copy, NULL))
        return;
    hits_add(&copy->loaded, file->loaded);
    g_ptr_array_add(bulletin->files, copy);
}

double bulletin_time_left(Bulletin *bulletin)
{
    LOCK(bulletin);
    const Progress *testing = &bulletin->tally->testing;
    double observed = (double)(g_get_monotonic_time() - bulletin->first_heard) / 1000;

    if (testing->files == 0 || observed < LEAST_OBSERVED_MS)
        return bulletin->expected_ms;

    /* The last file to begin is taken to be still running. */
    guint ended = testing->files - 1;

    return MAX(bulletin->expected_ms, observed * (testing->all_files - ended) / MAX(ended, 1));
}

void bulletin_read(Bulletin *bulletin, Bookmark *mark, GPtrArray *tests, GPtrArray *files)
{
    LOCK(bulletin);
    while (mark->tests < bulletin->tests->len)
        g_ptr_array_add(tests, bulletin->tests->pdata[mark->tests++]);
    while (mark->files < bulletin->files->len)
        g_ptr_array_add(files, bulletin->files->pdata[mark->files++]);
    mark->failures = bulletin->failed->len;
}

void bulletin_post_early(Bulletin *bulletin, Report *report, const Bookmark *mark)
{
    LOCK(bulletin);
    g_clear_pointer(&bulletin->early, report_unref);
    bulletin->early = report;
    bulletin->checked = mark->failures;
    refresh(bulletin);
}

Report *bulletin_so_far(Bulletin *bulletin)
{
    LOCK(bulletin);
    return bulletin->latest == NULL && bulletin->tally->testing.all_files > 0
               ? compose_early(bulletin)
               : NULL;
}

void bulletin_post(Bulletin *bulletin, Report *report, Phase phase)
{
    LOCK(bulletin);
    report->phase = phase;
    carry_over_fixes(bulletin, report);
    g_clear_pointer(&bulletin->latest, report_unref);
    bulletin->latest = report_ref(report);
    send(bulletin, report);
}

void bulletin_note_confirming(Bulletin *bulletin, const Progress *progress)
{
    LOCK(bulletin);
    bulletin->confirming = *progress;
    refresh_if_due(bulletin);
}

double bulletin_confirmed_share(Bulletin *bulletin)
{
    LOCK(bulletin);
    const Progress *confirming = &bulletin->confirming;
    guint all = confirming->all_tests > 0 ? confirming->all_tests : bulletin->tests->len;

    return confirming->all_files > 0 ? (double)confirming->tests / MAX(all, 1) : -1;
}

void bulletin_withdraw(Bulletin *bulletin, const char *id)
{
    LOCK(bulletin);
    GPtrArray *fixes = bulletin->early != NULL ? bulletin->early->fixes : NULL;

    for (guint i = fixes != NULL ? fixes->len : 0; i-- > 0;)
        if (g_str_equal(((const Fix *)fixes->pdata[i])->id, id))
            g_ptr_array_remove_index(fixes, i);
}
