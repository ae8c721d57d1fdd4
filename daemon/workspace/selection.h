/* Which tests a job is about, and which of those a change may have affected. */
#pragma once

#include "workspace/lab.h"

/* The ledger's TestFiles that the job's paths let in. The caller frees the array. */
GPtrArray *selection_scope(const Lab *lab, const Job *job);

/* Marks as due the tests of `scope` that a `rerun` names. Returns how many there are. */
guint selection_force(const GPtrArray *scope, const char *part_of_name);

/* Marks as due the tests whose coverage does not tell what they depend on. */
void selection_force_opaque(const Lab *lab);

/* Whether the file has changed, or code that runs on behalf of all its tests. */
gboolean selection_file_is_due(const Lab *lab, const TestFile *file);

/* The Picks that are due in one project: last failures first where order is free. */
GPtrArray *selection_due(const Lab *lab, const GPtrArray *scope, guint project);

/* Picks that only load the sources in `lab->untried`: an edit that no test reaches can still keep
 * its file from compiling. */
GPtrArray *selection_untried(const Lab *lab, const GPtrArray *scope, guint project);
