/* How to start the Node runner for one step of a test script. */
#pragma once

#include "lang/js/step.h"
#include "syntax/language.h"

/* Fills in the project's argv, env and visible. DARN_ERROR_NOT_FOUND if there is no Node. */
gboolean launch_prepare(Project *project, const Step *step, const Survey *survey, GError **error);

/* Whether the Node of a prepared project would find a package. It runs nothing. */
gboolean launch_finds(const Project *project, const char *root, const char *package);
