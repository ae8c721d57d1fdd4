/* Changes of behaviour, and the timeline of saves. */
#pragma once

#include "client/command.h"

/* Whether a change needs the user's attention; the first of a result's that does, or NULL. */
bool change_is_open(const json_t *change);
const json_t *first_open_change(const json_t *result);

/* With its witness; and likewise all that are open. */
void render_change(const char *root, const json_t *change);
void render_open_changes(const json_t *result, size_t limit);

void render_comparison(const Invocation *invocation, const json_t *result);
void render_timeline(const Invocation *invocation, const json_t *result);
