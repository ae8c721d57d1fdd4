/* One slip that was made in two places gives two partial fixes, which are worth having as one. */
#pragma once

#include "repair/rank.h"

/* For a fix that has just joined the confirmed `fixes`: a contender that also has the edit of
 * another, if together they would leave no failure. Otherwise NULL. */
Contender *unite(const Contender *fix, const GPtrArray *fixes);
