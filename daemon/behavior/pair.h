/* What spans.c borrows from changes.c: the comparison of one pair of versions, and its cache. */
#pragma once

#include "behavior/changes.h"
#include "behavior/inquiry.h"

typedef struct {
    const Comparison *comparison;
    const Baseline *baselines[SIDES]; /* NULL for the codebase, which only the later may be */
    Inquiry inquiry;
    GHashTable *demands; /* NULL until there is a witness */
} Pair;

/* Finds the alterations, and runs nothing. */
void pair_open(Pair *pair, const Comparison *comparison, const Baseline *before,
               const Baseline *after);
void pair_clear(Pair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

/* Its changes, as far as its inquiry has got. */
json_t *pair_describe(const Pair *pair, gboolean only_changed);

/* The changes from a baseline to the codebase, found anew. *whole is FALSE if it was cut short. */
json_t *changes_compare(const Comparison *comparison, const Baseline *baseline, gboolean *whole);

/* Of all that those depend on. */
Hash changes_key(const Grounds *grounds, const Baseline *baseline);

json_t *changes_recall(const Grounds *grounds, Hash key); /* NULL if there is nothing */
void changes_remember(const Grounds *grounds, Hash key, const json_t *value);
