/* The board: the report that clients see for one workspace. For the loop's thread. */
#pragma once

#include "model/report.h"

typedef struct {
    Report *report;     /* without dismissed fixes; never NULL after the first board_show() */
    Report *outdated;   /* the last one with fixes that a save overtook; may be NULL */
    guint64 generation; /* of what the report is about */
    guint64 revision;   /* grows with each report */
} Board;

void board_clear(Board *board);

/* Shows a report, less the fixes with these ids. `dismissed` may be NULL. */
void board_show(Board *board, Report *report, GStrv dismissed);

/* Shows that nothing is known. `problem` says why, or is NULL while tests run. */
void board_wipe(Board *board, const char *problem);

/* Notes that the files have changed, so that board_find_fix() can say what became of a fix. */
void board_outdate(Board *board);

/* The fix whose id starts with `prefix`, or for NULL the best. It belongs to board->report. */
Fix *board_find_fix(const Board *board, const char *prefix, GError **error);
