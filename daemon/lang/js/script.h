/* Follows a test script through the scripts that it runs, as the package managers would. */
#pragma once

#include "lang/js/step.h"

/* What to follow scripts in. It must outlive the Steps. */
typedef struct {
    const GPtrArray *members; /* the Packages of the root's workspaces */
    GStrv env;
    GPtrArray *steps; /* in order; none is STEP_IGNORED or STEP_MANAGER */
} Trail;

/* Adds the steps of one of a package's scripts, after those of its pre-script. Post-scripts are
 * left out. */
void script_follow(Trail *trail, const Package *package, const char *name);

/* The same for shell text that stands in for the package's `test` script. */
void script_follow_text(Trail *trail, const Package *package, const char *text);
