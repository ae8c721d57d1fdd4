/* The panel: the tests on which to vet the candidates that got past the leading test. */
#pragma once

#include "repair/repair.h"

/* Some of `failing` and `passing` that reach the Findings in `vetted`, in the order to run them.
 * `passing` starts with `killers` tests that have failed a candidate, the best first. */
GPtrArray *panel_choose(const Case *sought, const Test *lead, const GPtrArray *failing,
                        const GPtrArray *passing, guint killers, const GPtrArray *vetted);
