/* The prompt's segment, such as `darn ✗ 2 → 1 fix`. It is made of fixed words and counts alone, so
 * no name of a file or a test can reach a shell. */
#pragma once

#include <jansson.h>

/* How colours are written for one kind of prompt. */
typedef struct Markup Markup;

const Markup *segment_markup(const char *name); /* NULL if there is none */

/* Prints a line about a workspace, as the protocol's `glance` describes one. */
void segment_print(const json_t *workspace, const Markup *markup);
