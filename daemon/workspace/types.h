/* Type errors that fail the project's own test command. Code with probes is compiled unchecked, so
 * passing tests say nothing of them. */
#pragma once

#include "workspace/lab.h"

/* Whether the test command checks the types of any of these TestFiles. */
gboolean types_are_enforced(const GPtrArray *scope);

/* A report whose problems are the errors in what those tests load. The lab is equipped, and all its
 * results are current. NULL if the compiler gave no answer. */
Report *types_check(const Lab *lab, const GPtrArray *scope, const Budget *budget, GError **error);
