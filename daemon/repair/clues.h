/* Clues: what a failing test's own text says of the fix. The caller frees each result. */
#pragma once

#include "model/ledger.h"
#include "syntax/codebase.h"

/* The strings that a failing test has: its literals near the failure, and what it compared. */
GPtrArray *clues_strings(const Codebase *codebase, const Test *test);

/* The hashes of the words and strings that a failing test has, as keys and strings, or in its
 * title. */
GHashTable *clues_mentions(const Codebase *codebase, const Test *test);
