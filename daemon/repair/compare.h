/* Runs confirmed fixes on generated inputs, where the tests can no longer tell them apart. */
#pragma once

#include "repair/rank.h"

/* Whether that could say anything new about these Contenders. */
gboolean compare_is_due(const Case *sought, const GPtrArray *fixes);

/* Gives each its Conduct, lowers the scores of those that crash or that depart from the last green
 * version, and sorts them again. It tries no more inputs after the monotonic time `until`. */
void compare_fixes(const Case *sought, GPtrArray *fixes, gint64 until);
