/* Which interpreter runs a project's tests, and with what around it. */
#pragma once

#include "syntax/language.h"

/* Sets the project's `argv`, `env` and `visible`. `named` is the interpreter of the user's own
 * command, or NULL, with its `flags`; `variables` are that command's NAME=VALUE words. */
gboolean python_launch(Project *project, const char *named, const char *const *flags,
                       const char *const *variables, const Survey *survey, GError **error);
