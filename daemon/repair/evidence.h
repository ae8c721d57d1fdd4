/* Evidence: what a report says for and against a fix, and whether it calls the fix likely. */
#pragma once

#include "repair/rank.h"

/* `lead` is how many times its score is that of the best other way to repair its test, or 0 if it
 * is alone. `frontier` is the priority of the best candidate that has not been tried. */
void evidence_add_fix(const Case *sought, Report *report, const Contender *fix, double lead,
                      double frontier);
