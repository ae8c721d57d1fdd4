/* The command line with which a step is repeated.
 *
 * The user's own text gets the project's own flags. Text with probes is compiled as quickly as can
 * be, and so is that for sanitizers. */
#pragma once

#include "lang/c/runner/recipe.h"

typedef enum { FLAVOR_USUAL, FLAVOR_SANITIZED } Flavor;

/* It lacks its output. */
Command *flags_for(const Step *step, Flavor flavor);
