/* Small changes to one node, of the kinds that slips are made of. */
#pragma once

#include "alloy/stock.h"

typedef struct Mutation Mutation;

struct Mutation {
    const Stock *stock;
    Arena *arena;
    const Cursor *cursor;
    guint allowance; /* of cost: 1 for the likeliest changes, 2 for all */

    /* Hears of each node that could take the cursor's place. */
    void (*found)(const Mutation *mutation, const Expr *replacement, guint cost);
    gpointer data;
};

void mutate_node(const Mutation *mutation);

/* Only the changes that leave less text. It needs no stock. */
void mutate_shorter(const Mutation *mutation);

/* Its part for quantifiers. */
void mutate_binder(const Mutation *mutation);
void mutate_binder_shorter(const Mutation *mutation);

/* Passes a replacement on, if it has the right arity and the cost is allowed. */
void mutation_yield(const Mutation *mutation, const Expr *replacement, guint cost);
