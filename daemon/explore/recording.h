/* Runs one test file with taps, and cuts the calls that it made into scripts. */
#pragma once

#include "explore/edition.h"
#include "explore/grounds.h"

/* For each script: its JSON, its test, and for each routine that it reached, the routine's key and
 * a hash of the path that it took there. */
#define RECORDING_VARIANT "a(ssa(tt))"

/* `tapped` is the codebase's edition with taps. Floating; NULL if the budget ran out. A file that
 * cannot be recorded gives no scripts. */
GVariant *recording_make(const Grounds *grounds, Edition *tapped, const TestFile *file);
