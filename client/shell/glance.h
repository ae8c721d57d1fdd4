/* Questions that a shell asks while its user waits to type. They start no daemon, report no error,
 * and have a hard deadline: 20 ms, or DARN_PROMPT_MS. */
#pragma once

#include <jansson.h>

/* The result of a method that takes only `dir`, for a folder that is watched; NULL for any other,
 * or with no daemon. `folder` may be relative, or NULL for the current one.
 *
 * At the deadline it ends the process, with success and no output. */
json_t *glance(const char *method, const char *folder);
