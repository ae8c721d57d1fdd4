/* The quick way to judge mutants: many compiled at once behind switches, each tried on one test
 * after another until one fails. */
#pragma once

#include "amplify/mutant.h"

typedef struct {
    Mutant *mutant;
    gboolean doubted; /* some test that it faces could not be tried on it this way */
} Entrant;

/* Tries the pending mutants on one project's tests. A kill has been repeated, straight after the
 * original passed. Those that no test killed stay pending. */
void sweep(const Case *sought, guint project, Entrant *entrants, guint count);
