/* How far a body is from what the author wrote, going by their tokens. */
#pragma once

#include "alloy/spec.h"

/* About 3 for one operator. New text counts for more than lost text. */
guint distance_of(const Spec *spec, guint paragraph, const Expr *body);

/* Says what changes, and sets *offset to where that starts. */
char *distance_describe(const Spec *spec, guint paragraph, const Expr *body, guint *offset);
