/* How a run went, from its exit status and what it printed. */
#pragma once

#include <jansson.h>

#include "lang/c/runner/subject.h"

typedef enum {
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_LOOPED,
    OUTCOME_LATE
} Outcome;

/* Of a whole program or script: by its harness's rules, its TAP, and its status. */
Outcome outcome_of_program(const Subject *subject, int status);

/* Of the last cmocka case in `printed`. `status` is the program's if that has ended, and else 0. */
Outcome outcome_of_case(const char *printed, int status);

/* Whichever of those suits the subject's last run. */
Outcome outcome_of_run(const Subject *subject, int status);

/* Where the last case's own output starts. */
const char *outcome_last_case(const char *printed);

/* A measure of how far a failed run got, which is greater for one that got further. */
gint64 outcome_progress(const char *printed, int status);

/* Adds a failure's `message`, `frames`, `expected` and `actual` to a `test` event. */
void outcome_describe(json_t *event, const Subject *subject, const char *printed, int status);
