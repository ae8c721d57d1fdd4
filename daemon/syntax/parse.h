/* From bytes to a neutral tree, through tree-sitter and a language's tables. */
#pragma once

#include "syntax/source.h"

/* The array of Nodes for a source whose text and lines are set. What does not parse is opaque,
 * with the function around it. */
GBytes *parse(const Source *source);
