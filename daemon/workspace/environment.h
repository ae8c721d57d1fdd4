/* What is remembered of a watched folder's environment, which may hold secrets.
 *
 * Toolchain, locale and time-zone variables are stored. Variables that only describe a shell or a
 * login are forgotten. Any other leaves its name and a 16-bit mark of its value: enough to tell
 * whether a restarted daemon's own environment can supply it, and too little to give it away. */
#pragma once

#include "model/hash.h"

/* Divides `env` into variables to store and NAME=mark entries. */
void environment_split(GStrv env, GStrv *stored, GStrv *marks);

/* The reverse, with what `own` can supply. Sets *lost to the names of the rest, or to NULL. */
GStrv environment_restore(GStrv stored, GStrv marks, GStrv own, GStrv *lost);

/* Equal for environments that differ only in their order, and in what is forgotten. */
Hash environment_digest(GStrv env);
