/* Finds a project's tests: in the trace of its test command, or by asking CTest or Meson. */
#pragma once

#include "lang/c/runner/steps.h"

/* Exit statuses, as Automake and Meson read them. */
enum { HARNESS_SKIP = 77, HARNESS_ERROR = 99 };

/* Adds the test that begins with this launch, if one does. It must be the last that the works have
 * taken in, but for those that it started. */
void harness_add_traced(Works *works, const Launch *launch);

/* Each adds the tests that a build folder knows of. */
void harness_add_ctest(Works *works, const char *folder);
void harness_add_meson(Works *works, const char *folder);

/* Gives each entry a file, a name of its own, and the other programs that it may need. `written`
 * holds the paths that the build wrote. */
void harness_finish(Works *works, GHashTable *written);
