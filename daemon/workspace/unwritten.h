/* Test-first work: a test that fails because its code is missing or a stub has no bug to find. */
#pragma once

#include "model/ledger.h"
#include "syntax/codebase.h"

gboolean test_is_unwritten(const Test *test, const Codebase *codebase);
