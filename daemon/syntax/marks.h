/* Works out each node's flags from its role and place, with the language's help. */
#pragma once

#include "syntax/source.h"

void marks_set(const Source *source, Node *nodes);
