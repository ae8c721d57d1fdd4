/* The evaluator for all of Alloy that is not foreign, on every lane of a sheet at once. */
#pragma once

#include "alloy/instance.h"

typedef struct Machine Machine;

struct Machine {
    const Spec *spec;
    const Sheet *sheet;
    Draft draft;
    Rel *variables;
    Slab slab;
    Cell *cells;
    guint64 fuel; /* the work at which this evaluation is given up */

    /* The value of an OP_HOLE, which matters in the lanes of `care`. */
    Lanes (*hole)(Machine *machine, Lanes care, gpointer data);
    gpointer data;
};

Machine *machine_new(const Spec *spec);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* Whether the last evaluation took too much time or room, and so means nothing. */
static inline gboolean machine_gave_up(const Machine *machine)
{
    return machine->slab.full;
}

/* The lanes of `care` in which a formula holds. */
Lanes machine_test(Machine *machine, const Expr *formula, Lanes care);

/* An expression's value, which is right in the lanes of `care`. */
Rel machine_value(Machine *machine, const Expr *expr, Lanes care);

/* The same, for a call or an operator whose operands have these values. */
Rel machine_apply(Machine *machine, const Expr *expr, const Rel *operands);
Lanes machine_apply_predicate(Machine *machine, const Expr *expr, const Rel *operands);
