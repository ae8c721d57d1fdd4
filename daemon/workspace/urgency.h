/* Which due test files to run first, for a failure to show as soon as it can: those that failed
 * last, were edited or lie near an edit, and the quick before the slow. */
#pragma once

#include "workspace/lab.h"

/* Sorts one project's Picks, and returns how urgent the first is; 0 if there are none. The keys of
 * `edited` are the paths of the sources that have changed since the tests last passed. */
double urgency_sort(const Lab *lab, GPtrArray *picks, guint project, GHashTable *edited);
