/* Pictures, through Graphviz. */
#pragma once

#include <stdio.h>

#include "client/command.h"

/* For text inside quotes, where Graphviz reads both backslashes and character entities. */
void picture_escape(FILE *out, const char *text);

/* For `amend`: with --dot or --svg, adds the result's `picture`. `draw` gives DOT, to be freed. */
bool picture_add(const Invocation *invocation, json_t *result, char *(*draw)(const json_t *result),
                 json_t **error);
