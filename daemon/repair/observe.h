/* Looks at the values in scope at some statements while a failing test runs. */
#pragma once

#include "repair/pantry.h"

/* Concludes the terms of each Suspicion, with whatever could be seen. */
void observe(const Case *sought, const Test *lead, Pantry *pantry, const GPtrArray *suspicions);
