/* What reports and fixes say of Alloy models. */
#pragma once

#include "client/command.h"

/* A line for each of a report's models, if it has several. */
void render_models(const json_t *report);

/* The instances that a fix rests on, and how to mark one that was assumed. */
void render_instances(const Invocation *invocation, const json_t *fix);

/* The same as a graph for Graphviz, to be freed. */
char *instances_to_dot(const json_t *fix);
