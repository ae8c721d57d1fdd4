/* The question to a build tool: what are this build's modules? It is put inside the sandbox and
 * offline, and the tool runs only the steps that generate sources and resources.
 *
 * An adapter (maven/, describe.gradle) answers in the file $DARN_ANSWER, with a line of JSON for
 * each module. It has the members of a JavaModule, with absolute paths, and `generates` if any such
 * step ran. What those made is copied to folders of its own under $DARN_KEEP. */
#pragma once

#include <jansson.h>

#include "lang/java/build/tool.h"

/* The array of those answers, with the workspace's own path for that of the view. Errors are
 * DARN_ERROR_NOT_FOUND for what has to be downloaded, and otherwise mostly DARN_ERROR_BROKEN. */
json_t *question_ask(const Build *build, const char *program, const Survey *survey, GError **error);
