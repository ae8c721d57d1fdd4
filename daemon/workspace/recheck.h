/* A verdict is never red on the word of an instrumented run alone. Failures run again as the user
 * wrote them, in another process, and turn out to be real, flaky, blocked or darn's own doing. Of
 * many, a sample that all stand speaks for the rest. */
#pragma once

#include "workspace/verdict.h"

/* Whether the first test that ran out of fuel does finish, given time. */
gboolean recheck_loop_is_false(const Hearing *hearing, const Ledger *run);

/* Corrects the run's failures in place. */
gboolean recheck_failures(const Hearing *hearing, Ledger *run, GError **error);
