/* Repeats the recipe's steps on the view as it is now, taking from the store whatever it has. What
 * they make goes where the project's own build put it. */
#pragma once

#include "lang/c/runner/flags.h"

/* Makes the outputs of these Steps. `key`, which may be NULL, changes whenever they do. A choice
 * that does not compile is cut out; see schemata.h. */
gboolean build(const GPtrArray *targets, Flavor flavor, Hash *key, GError **error);

/* The Diagnostics of these compilations, whether or not they succeed. Without `warnings`, one that
 * is known to succeed may be passed over. */
GPtrArray *build_diagnose(const GPtrArray *steps, Flavor flavor, gboolean warnings);

/* Takes into the store an object that the project's own build has just made. */
void build_adopt(const Step *step);
