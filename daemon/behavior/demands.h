/* Which changes of behaviour the tests ask for, and so need no word from the user. */
#pragma once

#include "behavior/alteration.h"
#include "behavior/baseline.h"

/* The Tests that pass now and fail on the baseline, among those that reach these Alterations and
 * that have been edited since, or that may have failed then. `earlier` is its edition. */
GPtrArray *demands_find(const Grounds *grounds, const Baseline *baseline, Edition *earlier,
                        const GPtrArray *alterations);

/* The first of those that reaches an alteration, or NULL. */
const Test *demands_on(const GPtrArray *demands, const Alteration *alteration);
