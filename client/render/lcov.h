/* The result of `coverage`, as an lcov tracefile. Its counts are of tests, not of executions. */
#pragma once

#include <jansson.h>

void render_lcov(const json_t *result);
