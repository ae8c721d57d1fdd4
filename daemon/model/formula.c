#include "model/formula.h"

#include <math.h>

const char *const formula_names[FORMULAS] = {
    [FORMULA_OCHIAI] = "ochiai",
    [FORMULA_TARANTULA] = "tarantula",
    [FORMULA_JACCARD] = "jaccard",
};

double formula_apply(Formula formula, double failing, double all_failing, double passing,
                     double all_passing)
{
    if (failing == 0)
        return 0;

    const double failing_share = failing / all_failing;
    const double values[FORMULAS] = {
        [FORMULA_OCHIAI] = failing / sqrt(all_failing * (failing + passing)),
        [FORMULA_TARANTULA] = failing_share / (failing_share + passing / MAX(all_passing, 1)),
        [FORMULA_JACCARD] = failing / (all_failing + passing),
    };

    return values[formula];
}
