/* What the user has changed in a source since it was last green. */
#pragma once

#include "syntax/source.h"

/* Bytes [start, end) of the source stand where the green text had `was`. */
typedef struct {
    guint start, end;
    Text was;
} Alteration;

/* The Alterations, in order: runs of whole lines, or the runs of tokens within those. They point
 * into `green`. Changes of spacing alone are left out. */
GArray *edited_lines(const Source *source, GBytes *green);
GArray *edited_tokens(const Source *source, const Alteration *lines);
