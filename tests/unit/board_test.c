#include "unit.h"

#include "model/error.h"
#include "workspace/board.h"

static Report *report_with(const char *ids)
{
    g_auto(GStrv) names = g_strsplit(ids, " ", 0);
    Report *report = report_new();

    report->state = STATE_RED;
    for (char **name = names; *name; name++) {
        Fix *fix = report_add_fix(report);

        fix->id = g_strdup(*name);
        fix->patch = patch_new();
    }
    return report;
}

static void assert_refused(const Board *board, const char *prefix, DarnError code)
{
    g_autoptr(GError) error = NULL;

    assert_null(board_find_fix(board, prefix, &error));
    assert_true(g_error_matches(error, DARN_ERROR, (int)code));
}

static void a_prefix_must_mean_one_fix(G_GNUC_UNUSED void **state)
{
    g_autoptr(Report) report = report_with("a3f9c a3f9 b771");
    Board board = {0};

    board_show(&board, report, NULL);
    assert_string_equal(board_find_fix(&board, NULL, NULL)->id, "a3f9c");
    assert_string_equal(board_find_fix(&board, "b", NULL)->id, "b771");
    assert_string_equal(board_find_fix(&board, "a3f9", NULL)->id, "a3f9");
    assert_refused(&board, "a3", DARN_ERROR_INVALID);
    assert_refused(&board, "c", DARN_ERROR_NOT_FOUND);
    board_clear(&board);
}

static void dismissing_leaves_the_published_report_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(Report) report = report_with("a b c");
    Board board = {0};

    board_show(&board, report, (char *[]){"a", "c", NULL});
    assert_int_equal(board.report->fixes->len, 1);
    assert_string_equal(board_find_fix(&board, NULL, NULL)->id, "b");
    assert_int_equal(report->fixes->len, 3);
    board_clear(&board);
}

static void an_overtaken_fix_is_stale(G_GNUC_UNUSED void **state)
{
    g_autoptr(Report) report = report_with("a3f9");
    Board board = {0};

    board_show(&board, report, NULL);
    board_outdate(&board);
    board_wipe(&board, NULL);
    assert_refused(&board, "a3", DARN_ERROR_STALE);
    assert_refused(&board, NULL, DARN_ERROR_STALE);
    assert_refused(&board, "b", DARN_ERROR_NOT_FOUND);
    board_clear(&board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefix_must_mean_one_fix),
        cmocka_unit_test(dismissing_leaves_the_published_report_alone),
        cmocka_unit_test(an_overtaken_fix_is_stale),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
