/* Changes of behaviour, and the timeline of saves. */
#pragma once

#include "client/command.h"

/* The first of a result's `changes` that needs the user's attention, or NULL. */
const json_t *first_open_change(const json_t *result);

/* Those that do, with their witnesses. */
void render_open_changes(const json_t *result, size_t limit);

void render_comparison(const Invocation *invocation, const json_t *result);
void render_timeline(const Invocation *invocation, const json_t *result);
