/* Where in the workspace a test failed. */
#pragma once

#include <jansson.h>

#include "lang/c/runner/subject.h"

/* The frames of the crash that the console holds, if any, and then the places that `text` names. */
json_t *frames_of(const Subject *subject, const char *text);
