/* What tests owe to the tests before them, which coverage does not show: state that an earlier one
 * set up, or a value that it computed and the code kept. Running a file by itself and backwards
 * brings both out. For files that share their modules. */
#pragma once

#include "workspace/lab.h"

gboolean order_is_unknown(const Lab *lab);

/* Sets the `order` of the files that it has time for, and adds to their `loaded` the code that runs
 * for whichever test comes first. The lab is equipped, and all its results are current. */
void order_learn(Lab *lab, const Budget *budget);
