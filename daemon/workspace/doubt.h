/* What a run and its scout tell each other of the tests that run out of fuel, each of which is
 * either endless or only long. Any thread may use it. */
#pragma once

#include "model/cancel.h"
#include "model/ledger.h"

typedef struct Doubt Doubt;

Doubt *doubt_new(void);
void doubt_free(Doubt *doubt);

/* An atomic flag: one has proved to be only long. See SuiteRun. */
gint *doubt_lifted(Doubt *doubt);

/* The run gives a test all the time that it may take. `needless` is requested if a fix is known to
 * make that test end, now or before doubt_leave(). */
void doubt_await(Doubt *doubt, const Test *test, Cancel *needless);
void doubt_leave(Doubt *doubt);
gboolean doubt_is_awaited(Doubt *doubt);

/* Takes note of the titles of the tests that a confirmed fix repairs. */
void doubt_hear_repairs(Doubt *doubt, char **titles);
