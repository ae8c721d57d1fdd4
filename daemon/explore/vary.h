/* Varies the values in a script. A value keeps its kind, so that an input stays one that its
 * function was written for. */
#pragma once

#include "explore/lexicon.h"
#include "explore/script.h"

typedef struct {
    GRand *chance;
    Lexicon *lexicon;
    json_t *members; /* for each key that records have had, the values seen there */
    json_t *strings; /* seen anywhere */
} Muse;

void muse_init(Muse *muse);
void muse_clear(Muse *muse);

guint muse_below(const Muse *muse, gsize limit); /* 0 for 0 */
gboolean muse_one_in(const Muse *muse, guint odds);
json_t *muse_pick(const Muse *muse, const json_t *array); /* borrowed; NULL if it is empty */

/* Adds a value to an array, or to a full one in place of another. */
void muse_remember(const Muse *muse, json_t *array, json_t *value);

/* Takes in the values of a script that is known to make sense. */
void muse_study(Muse *muse, Script *script);
void muse_study_samples(Muse *muse, json_t *samples);

/* Each changes one value, if it finds one. The second puts what a comparison wanted in place of
 * what it got, going by the gauges of the script's take. */
gboolean vary_value(const Muse *muse, Script *script);
gboolean vary_toward(const Muse *muse, Script *script, const json_t *gauges);

/* Puts in a value of another kind, or one more, and marks the script as odd. `oddities` are the
 * language's; with NULL, a value can only become null. */
gboolean vary_kind(const Muse *muse, Script *script, const json_t *oddities);
