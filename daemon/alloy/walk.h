/* More instances without the solver: a random walk from one of its own.
 *
 * A step adds or removes atoms and tuples, and is kept if the declarations and the scope allow the
 * result. The walk favours instances on which the parts of the goal have a new mix of outcomes. */
#pragma once

#include "alloy/inquiry.h"

/* Adds to the dossier's `instances`: many if it has no sheets yet, and otherwise a few. */
void walk_from(Inquiry *inquiry, Dossier *dossier, Draft draft, Instance *start);
