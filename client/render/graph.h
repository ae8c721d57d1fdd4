/* The result of `cfg`, for a terminal and as pictures. */
#pragma once

#include "client/command.h"

void render_graph(const Invocation *invocation, const json_t *graph);

/* These give text to be freed. The id of each edge that is a branch is its target for `amplify`,
 * and a node's id is `line:LINE:NODE`. Both have their status as a class. SVG needs Graphviz. */
char *graph_to_dot(const json_t *graph);
char *graph_to_svg(const json_t *graph, json_t **error);
