/* Test-first work: a test that fails because its code is missing or a stub has no bug to find. */
#pragma once

#include "model/ledger.h"
#include "syntax/codebase.h"

/* Sets or clears TEST_UNWRITTEN on each failure in these TestFiles. */
void unwritten_mark(const GPtrArray *files, const Codebase *codebase);
