/* The places in a body where something new could go: in place of a formula or an expression, beside
 * a formula, and under new quantifiers. */
#pragma once

#include "alloy/stock.h"

typedef struct {
    const Expr *body; /* with one OP_HOLE */
    gboolean formula; /* the hole is one */
    guint weight;     /* the greater, the less of the search's time it gets */
    guint distance;   /* of any filling, at the least */
} Frame;

/* Of Frame. */
GArray *frames_of(Arena *arena, const Stock *stock, const Expr *body);
