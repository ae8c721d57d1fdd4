/* Which changes of behaviour the tests ask for, and so need no word from the user. */
#pragma once

#include "behavior/alteration.h"
#include "behavior/baseline.h"

/* From some of these Alterations to a Test that passes now and fails without it. Only tests count
 * that have been edited since the baseline, or that may have failed then. `earlier` is its edition.
 */
GHashTable *demands_find(const Grounds *grounds, const Baseline *baseline, Edition *earlier,
                         const GPtrArray *alterations);
