/* The sources that failing tests use and darn never edits, which may be why there is no fix. */
#pragma once

#include "model/ledger.h"
#include "syntax/codebase.h"

/* Adds a problem for each of the first few that a failure's stack or its test's file names. */
void untouched_note(Report *report, const Codebase *codebase, const GPtrArray *failing);
