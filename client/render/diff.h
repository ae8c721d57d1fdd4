/* Unified diffs in colour, with the changed part of each changed line highlighted. */
#pragma once

void render_diff(const char *diff);
