#include "workspace/board.h"

#include "model/each.h"
#include "model/error.h"

void board_clear(Board *board)
{
    g_clear_pointer(&board->report, report_unref);
    g_clear_pointer(&board->outdated, report_unref);
}

void board_show(Board *board, Report *report, GStrv dismissed)
{
    Report *shown = report_ref(report);

    for (guint i = report->fixes->len; dismissed && i-- > 0;) {
        const Fix *fix = report->fixes->pdata[i];

        if (!g_strv_contains((const char *const *)dismissed, fix->id))
            continue;
        if (shown == report) {
            shown = report_copy(report);
            report_unref(report);
        }
        g_ptr_array_remove_index(shown->fixes, i);
    }
    g_clear_pointer(&board->report, report_unref);
    board->report = shown;
    board->revision++;
}

void board_wipe(Board *board, const char *problem)
{
    g_autoptr(Report) report = report_new();

    if (problem)
        report_add_problem(report, NULL, 0, 0, problem);
    else
        report->phase = PHASE_TESTING;
    board_show(board, report, NULL);
}

void board_outdate(Board *board)
{
    if (board->report->fixes->len == 0)
        return;
    g_clear_pointer(&board->outdated, report_unref);
    board->outdated = report_ref(board->report);
}

/* Counts the fixes that `prefix` could mean, and sets *first to the best of them. */
static guint match_fixes(const Report *report, const char *prefix, Fix **first)
{
    guint count = 0;

    EACH (Fix, fix, report->fixes) {
        if (!prefix || g_str_equal(fix->id, prefix)) {
            *first = fix;
            return 1;
        }
        if (g_str_has_prefix(fix->id, prefix) && count++ == 0)
            *first = fix;
    }
    return count;
}

static const char *why_no_fix(const Report *report)
{
    if (report->phase != PHASE_IDLE)
        return "there is no fix yet; wait for one with `darn status --wait=fix`";
    if (report->state == STATE_GREEN)
        return "there is nothing to fix: the tests pass";
    if (report->state == STATE_UNKNOWN)
        return "there is no fix for these files; search for one with `darn repair`";
    return "there is no fix; `darn status` shows what is wrong";
}

Fix *board_find_fix(const Board *board, const char *prefix, GError **error)
{
    Fix *fix = NULL;
    guint count = match_fixes(board->report, prefix, &fix);

    if (count == 1)
        return fix;
    if (count > 1)
        fail(error, DARN_ERROR_INVALID, "%u fixes start with '%s'; give more of the id", count,
             prefix);
    else if ((prefix || board->report->state == STATE_UNKNOWN) && board->outdated &&
             match_fixes(board->outdated, prefix, &fix) > 0)
        fail(error, DARN_ERROR_STALE,
             "the files have changed since fix %s was found; `darn repair` finds current fixes",
             fix->id);
    else if (prefix)
        fail(error, DARN_ERROR_NOT_FOUND, "there is no fix '%s'; `darn fixes` lists them", prefix);
    else
        fail(error, DARN_ERROR_NOT_FOUND, "%s", why_no_fix(board->report));
    return NULL;
}
