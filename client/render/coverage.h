/* The result of `coverage`, for a person to read. */
#pragma once

#include "client/command.h"

void render_coverage_table(const Invocation *invocation, const json_t *result);

/* Its first file, line by line. */
void render_covered_source(const Invocation *invocation, const json_t *result);

/* "`x > 0` is never false", for a branch. To be freed. */
char *describe_missed_branch(const json_t *branch);
