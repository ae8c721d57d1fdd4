/* Fixes. `root` is their workspace's. */
#pragma once

#include "client/command.h"

/* One line: its place, id and description. */
void render_fix_title(const char *root, const json_t *fix);

/* A paragraph: the title and the diff. */
void render_fix(const char *root, const json_t *fix);

/* Whether none of the first `count` of these fixes repairs the same tests as `fix`. */
bool fix_breaks_ground(const json_t *fix, const json_t *fixes, size_t count);

/* The best fix for each group of failures in full, and a line for each of the others, up to
 * `limit` in all. */
void render_fixes(const json_t *report, size_t limit);
