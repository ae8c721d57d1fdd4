#include "workspace/recheck.h"

#include "model/each.h"

/* If this many failures all stand, the rest are taken to. */
enum { SAMPLE = 24 };

static GPtrArray *tests_where(const Ledger *run, Status status, guint flags, guint wanted)
{
    GPtrArray *tests = g_ptr_array_new();

    EACH (TestFile, file, run->files)
        EACH (Test, test, file->tests)
            if (test->status == status && (test->flags & flags) == wanted)
                g_ptr_array_add(tests, test);
    return tests;
}

static Ledger *run_again(const Hearing *hearing, Use use, const GPtrArray *tests, guint count,
                         gboolean whole_files, GError **error)
{
    g_autoptr(GPtrArray) picks = picks_new();

    for (guint i = 0; i < MIN(count, tests->len); i++) {
        const Test *test = tests->pdata[i];

        picks_add_test(picks, test->file->path, whole_files ? "" : test->name);
    }
    return verdict_run(hearing, use, picks, whole_files, error);
}

static Test *counterpart(const Ledger *ledger, const Test *test)
{
    const TestFile *file = ledger_find(ledger, test->file->project, test->file->path);

    return file != NULL ? test_file_find(file, test->name) : NULL;
}

/* For a test that seems to loop, and that its framework does not limit. A job with a deadline must
 * be left with time to answer. */
static guint longest_wait(const Hearing *hearing)
{
    enum { HASTY_MS = 8000 };
    gint64 deadline = hearing->budget->deadline;
    gint64 half_left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND / 2;

    if (hearing->hasty)
        return HASTY_MS;
    return deadline != 0 ? CLAMP(half_left, HASTY_MS, UNLIMITED_TEST_MS) : UNLIMITED_TEST_MS;
}

/* A test that used to pass on next to no fuel has hardly become an honest long one, unless it was
 * rewritten. */
static Patience patience_for(const Hearing *hearing, const Test *looped)
{
    enum { FUEL_SHARE = 100, SLOWDOWN = 50, LEAST_MS = 500 };
    const Lab *lab = hearing->lab;
    const Test *last = counterpart(lab->ledger, looped);

    if (last == NULL || last->status != STATUS_PASSED || (last->flags & TEST_OPAQUE) ||
        last->fuel >= verdict_fuel(lab->ledger) / FUEL_SHARE ||
        last->file->hash != lab_file_hash(lab, last->file->path))
        return (Patience){.unlimited =
                              lab->settings->test_seconds != 0 ? 0 : longest_wait(hearing)};
    return (Patience){.most = (guint)MAX(LEAST_MS, SLOWDOWN * last->ms)};
}

gboolean recheck_loop_is_false(const Hearing *hearing, const Ledger *run)
{
    /* A test that took its runner down is opaque, and the clock has already judged it. */
    g_autoptr(GPtrArray) looped =
        tests_where(run, STATUS_FAILED, TEST_LOOPED | TEST_OPAQUE, TEST_LOOPED);
    Test *first = each_at(looped, 0);

    if (first == NULL || *first->name == '\0')
        return FALSE;

    g_autoptr(Cancel) needless = cancel_new_under(hearing->budget->cancel);
    Hearing brief = *hearing;

    brief.budget = &(Budget){needless, hearing->budget->deadline};
    brief.patience = patience_for(hearing, first);

    gboolean tells = hearing->doubt != NULL && !hearing->hasty && brief.patience.unlimited != 0 &&
                     (first->flags & TEST_UNTIMED);

    if (tells)
        doubt_await(hearing->doubt, first, needless);

    g_autoptr(Ledger) plain = run_again(&brief, USE_RECHECK, looped, 1, FALSE, NULL);
    const Test *again = plain != NULL ? counterpart(plain, first) : NULL;

    if (tells)
        doubt_leave(hearing->doubt);
    /* A job with more time may yet see it end. */
    if (tells && again != NULL && brief.patience.unlimited < UNLIMITED_TEST_MS)
        first->flags |= TEST_DUE;
    return again != NULL && !(again->flags & TEST_LOOPED);
}

/* Takes the plain run's account of a test, whose positions are the user's, and keeps the coverage.
 */
static void adopt(Test *test, Test *plain)
{
    test_swap_result(test, plain);
    g_bytes_unref(test->hits);
    test->hits = g_steal_pointer(&plain->hits);
    test->fuel = plain->fuel;
    test->ms = plain->ms;
    test->flags |=
        plain->flags & (TEST_OPAQUE | TEST_PASSED_ALONE | TEST_FAILED_ALONE | TEST_FOUNDING);
}

/* Adopts the failures that the plain run shares, and returns those that it does not. */
static GPtrArray *compare(const GPtrArray *tests, guint count, const Ledger *plain)
{
    GPtrArray *disputed = g_ptr_array_new();

    for (guint i = 0; i < MIN(count, tests->len); i++) {
        Test *test = tests->pdata[i];
        Test *again = counterpart(plain, test);

        if (again != NULL && (again->status == STATUS_FAILED || again->status == STATUS_BLOCKED))
            adopt(test, again);
        else
            g_ptr_array_add(disputed, test);
    }
    return disputed;
}

/* Files that load only in another run take all their tests from it. */
static void adopt_files(const GPtrArray *files, const Ledger *other, guint flags)
{
    EACH (TestFile, file, files) {
        g_ptr_array_set_size(file->tests, 0);
        EACH (const Test, again, ledger_find(other, file->project, file->path)->tests)
            test_file_add_copy(file, again)->flags |= flags;
    }
}

/* A title may hold the time, and a file may fail to load. */
static gboolean fails_by_another_name(const TestFile *file, const Ledger *plain)
{
    EACH (const Test, test, ledger_find(plain, file->project, file->path)->tests)
        if (test->status == STATUS_FAILED && test_file_find(file, test->name) == NULL)
            return TRUE;
    return FALSE;
}

/* What passes alone may yet fail after the tests before it, so the whole file has the last word. */
static gboolean settle(const Hearing *hearing, const GPtrArray *disputed, GError **error)
{
    g_autoptr(Ledger) plain = run_again(hearing, USE_RECHECK, disputed, G_MAXUINT, TRUE, error);
    g_autoptr(GPtrArray) unloaded = g_ptr_array_new();

    if (plain == NULL)
        return FALSE;
    EACH (Test, test, disputed) {
        Test *again = counterpart(plain, test);

        if (again != NULL && again->status == STATUS_FAILED) {
            adopt(test, again);
            test->flags = (test->flags | TEST_ORDERED) & ~TEST_FAILED_ALONE;
        } else if (test_file_is_unloaded(test->file)) {
            g_ptr_array_add(unloaded, test->file);
        } else if (again == NULL && fails_by_another_name(test->file, plain)) {
            test->flags |= TEST_OPAQUE;
        } else if (*test->name == '\0' || (test->flags & TEST_PASSED_ALONE)) {
            test->status = STATUS_FLAKY;
        } else {
            test->status = again != NULL ? again->status : STATUS_SKIPPED;
            test->flags = TEST_OPAQUE | TEST_UNPROBED;
        }
    }
    adopt_files(unloaded, plain, TEST_OPAQUE | TEST_UNPROBED);
    return TRUE;
}

static gboolean fails_to_load(const Ledger *run)
{
    EACH (TestFile, file, run->files) {
        const Test *loading = test_file_find(file, "");

        if (test_file_is_unloaded(file) &&
            !(loading->flags & (TEST_SYNTAX | TEST_MISSING | TEST_LOOPED)))
            return TRUE;
    }
    return FALSE;
}

static gboolean confirm_failures(const Hearing *hearing, const GPtrArray *failed, GError **error)
{
    for (guint count = SAMPLE;; count = G_MAXUINT) {
        g_autoptr(Ledger) plain = run_again(hearing, USE_RECHECK, failed, count, FALSE, error);

        if (plain == NULL)
            return FALSE;

        g_autoptr(GPtrArray) disputed = compare(failed, count, plain);

        if (disputed->len == 0)
            return TRUE;
        if (count >= failed->len)
            return settle(hearing, disputed, error);
    }
}

static gboolean run_granted(const Hearing *hearing, const GPtrArray *blocked, GError **error)
{
    g_autoptr(Ledger) granted = run_again(hearing, USE_GRANTED, blocked, G_MAXUINT, FALSE, error);
    g_autoptr(GPtrArray) unloaded = g_ptr_array_new();

    if (granted == NULL)
        return FALSE;
    EACH (Test, test, blocked) {
        Test *again = counterpart(granted, test);

        if (again == NULL && *test->name == '\0') {
            g_ptr_array_add(unloaded, test->file);
        } else if (again != NULL) {
            adopt(test, again);
            test->flags |= TEST_GRANTED | TEST_OPAQUE;
        }
    }
    adopt_files(unloaded, granted, TEST_GRANTED | TEST_OPAQUE);
    return TRUE;
}

/* The probes may have slowed a test past its limit. Each that really hangs would cost its whole
 * limit again, so if the first does, the rest are taken to. */
static gboolean confirm_losses(const Hearing *hearing, const Ledger *run, GError **error)
{
    const guint both = TEST_LOOPED | TEST_OPAQUE;
    g_autoptr(GPtrArray) lost = tests_where(run, STATUS_FAILED, both, both);

    EACH (Test, test, lost) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();

        if (*test->name == '\0')
            continue;
        g_ptr_array_add(one, test);
        if (!confirm_failures(hearing, one, error))
            return FALSE;
        if (test->status == STATUS_FAILED)
            break;
    }
    return TRUE;
}

static gboolean shared_its_process(const Hearing *hearing, const Ledger *run)
{
    guint files = 0;

    EACH (const TestFile, file, run->files)
        files += file->tests->len > 0;
    return files > 1 && !pool_project(hearing->lab->pools->pdata[hearing->project])->isolated;
}

/* What has just been laid to the probes may instead be the doing of another file's tests. */
static gboolean try_after_others(const Hearing *hearing, const Ledger *run, GError **error)
{
    const guint excused = TEST_OPAQUE | TEST_UNPROBED;
    g_autoptr(GPtrArray) tests = tests_where(run, STATUS_PASSED, excused, excused);
    g_autoptr(GPtrArray) picks = picks_new();
    gboolean any_is_new = FALSE;

    EACH (const Test, test, tests) {
        const Test *known = counterpart(hearing->lab->ledger, test);

        any_is_new |= known == NULL || !(known->flags & TEST_UNPROBED);
    }
    if (!any_is_new || !shared_its_process(hearing, run))
        return TRUE;
    EACH (const TestFile, file, hearing->lab->ledger->files)
        if (file->project == hearing->project)
            pick_whole(picks_begin(picks, file->path));

    g_autoptr(Ledger) plain = verdict_run(hearing, USE_RECHECK, picks, TRUE, error);

    if (plain == NULL)
        return FALSE;
    EACH (Test, test, tests) {
        Test *again = counterpart(plain, test);

        if (again != NULL && again->status == STATUS_FAILED) {
            adopt(test, again);
            test->flags = (test->flags & ~excused) | TEST_ORDERED | TEST_TAINTED;
            test_advise(test, "\nIt passes when its file runs alone; look for what the tests of "
                              "an earlier file leave behind");
        }
    }
    return TRUE;
}

gboolean recheck_failures(const Hearing *hearing, Ledger *run, GError **error)
{
    const Grant *grant = &hearing->lab->settings->grant;
    Pool *pool = hearing->lab->pools->pdata[hearing->project];
    g_autoptr(GPtrArray) failed = tests_where(run, STATUS_FAILED, TEST_LOOPED, 0);

    /* Some packages refuse to be set up twice, and a warm runner has loaded the project before. */
    gboolean doubted = fails_to_load(run);

    if (doubted)
        pool_retire(pool, USE_RECHECK);
    if ((failed->len > 0 && !confirm_failures(hearing, failed, error)) ||
        !confirm_losses(hearing, run, error) || !try_after_others(hearing, run, error))
        return FALSE;
    if (doubted && !fails_to_load(run))
        pool_use_once(pool);

    const guint both = TEST_PASSED_ALONE | TEST_FAILED_ALONE;
    g_autoptr(GPtrArray) fickle = tests_where(run, STATUS_FAILED, both, both);
    g_autoptr(GPtrArray) blocked = tests_where(run, STATUS_BLOCKED, 0, 0);

    EACH (Test, test, fickle)
        test->status = STATUS_FLAKY;
    return blocked->len == 0 || grant_is_empty(grant) || grant->candidates ||
           run_granted(hearing, blocked, error);
}
