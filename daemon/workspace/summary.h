/* From the ledger to a report's state, counts, failures and problems. */
#pragma once

#include "workspace/lab.h"

/* How the problem starts that tells the user which grant blocked tests need. */
#define BLOCKED_NOTE "the sandbox stopped some tests; to let them run, "

#define NARROWED_ADVICE "check `[tests] include` and `exclude` in darn.conf"

/* Also marks the tests that are TEST_UNWRITTEN. */
Report *summary_of(const Lab *lab, const GPtrArray *scope);

void summary_add_failure(Report *report, const Lab *lab, const Test *test, FailureKind kind);

/* The report for a job that an error stopped. */
Report *summary_of_error(const GError *error);

/* Adds a compiler's error as a problem, without the position that its message repeats. */
void summary_add_error(Report *report, const char *file, guint line, guint column,
                       const char *message);
