/* One attempt on one paragraph, and the ways to make candidates for it. */
#pragma once

#include "alloy/sieve.h"
#include "alloy/stock.h"

typedef struct Pursuit Pursuit;

struct Pursuit {
    Sieve *sieve;
    const Stock *stock;
    Arena *scratch;
    gboolean lenient; /* see sieve_run() */
    gboolean stopped; /* enough has passed, or the time is up */
    guint64 checked;  /* the work at which the time was last looked at */

    /* Hears of each body that passes, which lives in the scratch arena. `size` is roughly how many
     * nodes it brings. */
    void (*passed)(Pursuit *pursuit, const Expr *body, guint gain, guint size);
    gpointer data;
};

/* Sieves a body. */
gboolean pursuit_try(Pursuit *pursuit, const Expr *body, guint size);

/* Whether to go on. */
gboolean pursuit_lasts(Pursuit *pursuit);

/* Tries the chains of mutations that cost exactly `cost`, from the *next-th first link on. It stops
 * between first links once the work has reached `until`, and returns whether there are more. */
gboolean pursue_mutations(Pursuit *pursuit, const Expr *body, guint cost, guint *next,
                          guint64 until);

/* These fill the hole in `frame`, a body, from a bank of this size. They return FALSE if a larger
 * bank would be of no use. */
gboolean pursue_expressions(Pursuit *pursuit, const Expr *frame, guint size);
gboolean pursue_formulas(Pursuit *pursuit, const Expr *frame, guint size);

/* The way to the OP_HOLE in a frame. */
const Cursor *pursuit_find_hole(Arena *arena, const Expr *frame);
