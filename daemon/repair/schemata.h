/* Schemata: many candidates compiled once, each behind a switch.
 *
 * Where a candidate's new text is an expression that needs only values, it is not compiled at all:
 * the switch calls a lens, and the runner evaluates the text over the captured variables. That
 * spares the project's own compiler, and lets the runner try such candidates side by side. */
#pragma once

#include <jansson.h>

#include "repair/candidate.h"

typedef struct Schemata Schemata;

/* Whether no switch can stand in for a candidate, so that it needs schemata of its own. */
gboolean schemata_needs_own(const Candidate *candidate);

/* Whether it is likely to share its runs with other candidates for its place, and so to cost
 * little. */
gboolean schemata_shares_runs(const Candidate *candidate);

Schemata *schemata_new(const Codebase *codebase, Candidate *const *candidates, guint count);
void schemata_free(Schemata *schemata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schemata, schemata_free)

const Scene *schemata_scene(const Schemata *schemata);

/* As proto/runner.md has them, and borrowed: the variant for each candidate, and the lenses. */
json_t *schemata_variants(const Schemata *schemata);
json_t *schemata_lenses(const Schemata *schemata);
