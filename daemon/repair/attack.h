/* Attacks: a test that checks a property has only passed on one seed, so it is given ten more. Each
 * counterexample that turns up is kept, and every later run of that test tries it first. */
#pragma once

#include "repair/candidate.h"
#include "repair/repair.h"

/* The first test that a candidate makes fail this way, among those that reach it, or NULL. It is
 * taken to repair all that fail now, unless `only` names one. */
const Test *attack_candidate(const Case *sought, const Candidate *candidate, const Patch *patch,
                             const Test *only);

/* The same for the user's own code, and some passing Tests of one file. */
const Test *attack_code(const Case *sought, const GPtrArray *tests);
