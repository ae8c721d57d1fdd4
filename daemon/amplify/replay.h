/* Finds the code that acts otherwise when a test runs a second time, as a cache does. A sweep runs
 * each test many times on one load, so it cannot clear a mutant there. */
#pragma once

#include "amplify/sweep.h"

/* Doubts the entrants that are still pending in such functions. */
void replay_doubt(const Case *sought, guint project, Entrant *entrants, guint count);
