/* Divides a tree into regions and blocks. */
#pragma once

#include "syntax/source.h"

/* Sets each node's region and block, and NODE_PROBED where a block starts. */
void regions_number(Node *nodes);

/* The Regions of a source whose tree is numbered. */
GArray *regions_list(const Source *source);
