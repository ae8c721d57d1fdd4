/* The files of the view that have switches. The runner writes their lenses out, and lays each
 * complaint of the compiler to the choice that caused it, so that the rest of a batch goes on. */
#pragma once

#include <jansson.h>

#include "lang/c/runner/diagnostics.h"

/* Takes in a change to a file. */
void schemata_refresh(const char *path);

/* Writes each lens so that it evaluates a convoy of a `screen` request's variants. */
void schemata_focus(const json_t *request);

/* Cuts out the choices that none of that request's trials needs. Returns whether there were any. */
gboolean schemata_trim(void);

/* Writes each lens so that the compiler refuses each of its `expressions`, and names its type. */
void schemata_question(const json_t *lenses);

/* Which of those a Diagnostic is about. FALSE if none. */
gboolean schemata_find_question(const Diagnostic *diagnostic, guint *lens, guint *expression);

/* Takes in the Diagnostics of one compilation. A choice that gets a warning of its own is invalid
 * too, since no fix may add one. Returns whether a compilation that `failed` is worth repeating. */
gboolean schemata_mend(const GPtrArray *diagnostics, gboolean failed);

gboolean schemata_is_invalid(const json_t *variant, guint index);
