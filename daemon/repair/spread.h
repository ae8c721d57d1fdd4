/* Spreads suspicion from a statement to those that it depends on. Coverage alone clears them, since
 * every test runs a constructor or a condition, whatever comes of it. */
#pragma once

#include "repair/localize.h"

/* Raises the weights of Suspicions, which are in the order of their files' text. */
void spread_suspicion(const GPtrArray *suspicions);
