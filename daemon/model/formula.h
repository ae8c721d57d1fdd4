/* The formulas that turn a statement's spectrum into suspicion. The search uses the first. */
#pragma once

#include <glib.h>

typedef enum { FORMULA_OCHIAI, FORMULA_TARANTULA, FORMULA_JACCARD, FORMULAS } Formula;

extern const char *const formula_names[FORMULAS];

/* From 0 to 1, for a statement that `failing` of `all_failing` tests reach, and so for passing. */
double formula_apply(Formula formula, double failing, double all_failing, double passing,
                     double all_passing);
