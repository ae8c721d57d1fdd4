/* The clock is the test's own, in milliseconds. */
#include "unit.h"

#include "workspace/watch/settle.h"

#include <sys/inotify.h>

enum { MS = 1000, UNKNOWN = FALSE, KNOWN = TRUE };

static guint take(Settle *settle, gint64 now, gint64 first)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    assert_int_equal(settle_take(settle, now, paths), first);
    return g_hash_table_size(paths);
}

static void a_finished_save_is_due_at_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settle) settle = settle_new();

    assert_int_equal(settle_due(settle), NEVER);
    settle_note(settle, "a", IN_MODIFY, KNOWN, 10 * MS);
    settle_note(settle, "a", IN_CLOSE_WRITE, KNOWN, 11 * MS);
    assert_int_equal(settle_due(settle), 13 * MS);
    assert_int_equal(take(settle, 13 * MS, 10 * MS), 1);
    assert_int_equal(settle_due(settle), NEVER);
}

static void rename_and_replace_waits_for_the_close(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settle) settle = settle_new();

    settle_note(settle, "a", IN_MOVED_FROM, KNOWN, 10 * MS);
    assert_true(settle_due(settle) > 40 * MS);
    settle_note(settle, "a", IN_CREATE, KNOWN, 40 * MS);
    settle_note(settle, "a", IN_ATTRIB, KNOWN, 41 * MS);
    assert_true(settle_due(settle) > 200 * MS);
    settle_note(settle, "a", IN_CLOSE_WRITE, KNOWN, 200 * MS);
    assert_int_equal(settle_due(settle), 202 * MS);
}

static void an_open_log_holds_nothing_back(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settle) settle = settle_new();

    settle_note(settle, "log", IN_MODIFY, UNKNOWN, 1 * MS);
    settle_note(settle, "a", IN_MOVED_TO, KNOWN, 10 * MS);
    settle_note(settle, "log", IN_MODIFY, UNKNOWN, 11 * MS);
    assert_int_equal(settle_due(settle), 12 * MS);
    assert_int_equal(take(settle, 12 * MS, 10 * MS), 1);
    assert_int_equal(take(settle, NEVER, 1 * MS), 1);
}

static void a_file_that_never_closes_is_read_in_the_end(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settle) settle = settle_new();

    for (gint64 now = 1; now < 3000; now += 10)
        settle_note(settle, "a", IN_MODIFY, KNOWN, now * MS);
    assert_int_equal(settle_due(settle), 1001 * MS);
}

static void a_storm_is_one_batch_with_a_bound(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settle) settle = settle_new();

    for (gint64 i = 1; i <= 1000; i++) {
        g_autofree char *path = g_strdup_printf("%d", (int)i);

        settle_note(settle, path, IN_CLOSE_WRITE, KNOWN, i * 10 * MS);
        if (i == 100)
            assert_int_equal(settle_due(settle), 1050 * MS);
    }
    assert_int_equal(settle_due(settle), 5010 * MS);
    assert_int_equal(take(settle, 10000 * MS, 10 * MS), 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finished_save_is_due_at_once),
        cmocka_unit_test(rename_and_replace_waits_for_the_close),
        cmocka_unit_test(an_open_log_holds_nothing_back),
        cmocka_unit_test(a_file_that_never_closes_is_read_in_the_end),
        cmocka_unit_test(a_storm_is_one_batch_with_a_bound),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
