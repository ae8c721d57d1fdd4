#include "samples.h"

#include "model/error.h"
#include "store/database.h"
#include "store/decisions.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static char latin1_root[] = "/caf\xe9";

static Decisions *reopen(Decisions *decisions)
{
    g_clear_pointer(&decisions, decisions_close);
    decisions = decisions_open("state", NULL);
    assert_non_null(decisions);
    return decisions;
}

static void remembers_folders_and_dismissals(void **state G_GNUC_UNUSED)
{
    char *env[] = {"PATH=/a b:/\xff", "TZ=", NULL}, *unstored[] = {"TOKEN", NULL};
    Decisions *decisions = reopen(NULL);

    decisions_watch(decisions, &(WatchedFolder){.root = latin1_root});
    decisions_watch(decisions, &(WatchedFolder){latin1_root, FALSE, env, unstored});
    decisions_watch(decisions, &(WatchedFolder){.root = "/a"});
    decisions_watch(decisions, &(WatchedFolder){.root = "/gone"});
    decisions_set_paused(decisions, latin1_root, TRUE);
    decisions_set_paused(decisions, "/never", TRUE);
    decisions_dismiss(decisions, "/gone", "a3f9");
    decisions_dismiss(decisions, "/gone", "a3f9");
    decisions_unwatch(decisions, "/gone");

    for (int restarts = 0; restarts < 2; restarts++, decisions = reopen(decisions)) {
        g_autoptr(GPtrArray) folders = decisions_watched(decisions);
        g_auto(GStrv) some = decisions_dismissed(decisions, "/gone");
        g_auto(GStrv) none = decisions_dismissed(decisions, "/a");

        assert_int_equal(folders->len, 2);

        const WatchedFolder *first = folders->pdata[0], *second = folders->pdata[1];

        assert_true(!first->paused && !first->env[0] && !first->unstored[0]);
        assert_string_equal(second->root, latin1_root);
        assert_true(second->paused);
        assert_true(g_strv_equal((const char **)second->env, (const char **)env));
        assert_true(g_strv_equal((const char **)second->unstored, (const char **)unstored));
        assert_true(g_strv_equal((const char **)some, (const char *[]){"a3f9", NULL}));
        assert_null(none[0]);
    }
    decisions_close(decisions);
}

static gboolean push(Decisions *decisions, const char *root, int number)
{
    g_autofree char *label = g_strdup_printf("%d", number);
    g_autoptr(GBytes) before = g_bytes_new("a\0\xff", 3), after = text_of(label);
    g_autoptr(GPtrArray) patch = patch_new();

    patch_add(patch, "src/a", before, after);
    return decisions_journal_push(decisions, root, label, patch, NULL);
}

static void assert_pops(Decisions *decisions, const char *root, int number)
{
    g_autofree char *label = NULL, *expected = g_strdup_printf("%d", number);
    g_autoptr(GPtrArray) patch = decisions_journal_peek(decisions, root, &label, NULL);
    const Change *change = patch->pdata[0];

    assert_string_equal(label, expected);
    assert_string_equal(change->path, "src/a");
    assert_memory_equal(g_bytes_get_data(change->before, NULL), "a\0\xff", 3);
    assert_memory_equal(g_bytes_get_data(change->after, NULL), expected, strlen(expected));
    assert_true(decisions_journal_pop(decisions, root, NULL));
}

static void journal_is_a_bounded_stack_for_each_workspace(void **state G_GNUC_UNUSED)
{
    Decisions *decisions = reopen(NULL);
    g_autoptr(GError) error = NULL;
    char *label;

    assert_true(push(decisions, "/other", -1));
    for (int i = 0; i <= JOURNAL_DEPTH; i++)
        assert_true(push(decisions, "/a", i));
    decisions = reopen(decisions);
    for (int i = JOURNAL_DEPTH; i > 0; i--)
        assert_pops(decisions, "/a", i);
    assert_null(decisions_journal_peek(decisions, "/a", &label, &error));
    assert_int_equal(error->code, DARN_ERROR_NOT_FOUND);
    assert_pops(decisions, "/other", -1);
    decisions_close(decisions);
}

static void opens_format_1(void **state G_GNUC_UNUSED)
{
    sample_restore("decisions-1.sql", "state/decisions.db");

    Decisions *decisions = reopen(NULL);
    g_autoptr(GPtrArray) folders = decisions_watched(decisions);
    g_auto(GStrv) dismissed = decisions_dismissed(decisions, latin1_root);

    assert_int_equal(folders->len, 1);

    const WatchedFolder *folder = folders->pdata[0];

    assert_string_equal(folder->root, latin1_root);
    assert_true(folder->paused);
    assert_string_equal(folder->env[1], "TZ=");
    assert_string_equal(folder->unstored[0], "TOKEN");
    assert_string_equal(dismissed[0], "a3f9");
    assert_pops(decisions, latin1_root, 1);
    decisions_close(decisions);
}

static void is_private_whatever_the_umask(void **state G_GNUC_UNUSED)
{
    const mode_t mask = umask(0);
    struct stat folder, file;

    decisions_close(reopen(NULL));
    umask(mask);
    assert_int_equal(stat("state", &folder) | stat("state/decisions.db", &file), 0);
    assert_int_equal((folder.st_mode | file.st_mode) & 077, 0);
}

static void assert_refused_untouched(const char *reason)
{
    g_autofree char *before = shell_output("cksum state/*");
    g_autoptr(GError) error = NULL;

    assert_null(decisions_open("state", &error));
    assert_non_null(strstr(error->message, reason));

    g_autofree char *after = shell_output("cksum state/*");

    assert_string_equal(before, after);
}

static void refuses_newer_and_damaged_files(void **state G_GNUC_UNUSED)
{
    Database *database = database_open("state/decisions.db", NULL);

    assert_true(database_script(database, "PRAGMA user_version = 2", NULL));
    database_close(database);
    assert_refused_untouched("a newer darn");
    save("state/decisions.db", "This is no database, however long it goes on for.");
    assert_refused_untouched("is damaged");
}

static void reports_a_full_disk_and_catches_up(void **state G_GNUC_UNUSED)
{
    Decisions *decisions = reopen(NULL);
    struct rlimit limit;

    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max});
    decisions_dismiss(decisions, "/a", "a3f9");

    const gboolean flushed = decisions_flush(decisions, NULL), pushed = push(decisions, "/a", 1);

    setrlimit(RLIMIT_FSIZE, &limit);
    assert_false(flushed || pushed);
    assert_true(decisions_flush(decisions, NULL));

    /* Opened beside the first, as after a crash. */
    Decisions *next = reopen(NULL);
    g_auto(GStrv) dismissed = decisions_dismissed(next, "/a");

    assert_string_equal(dismissed[0], "a3f9");
    decisions_close(next);
    decisions_close(decisions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(remembers_folders_and_dismissals),
        SCRATCH_TEST(journal_is_a_bounded_stack_for_each_workspace),
        SCRATCH_TEST(opens_format_1),
        SCRATCH_TEST(is_private_whatever_the_umask),
        SCRATCH_TEST(refuses_newer_and_damaged_files),
        SCRATCH_TEST(reports_a_full_disk_and_catches_up),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
