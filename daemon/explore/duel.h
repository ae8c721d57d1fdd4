/* A duel: the same scripts on two stages at once, and proof that the two differ. */
#pragma once

#include "explore/contrast.h"

typedef enum { SIDE_BEFORE, SIDE_AFTER, SIDES } Side;

typedef struct {
    Stage *stages[SIDES];
    guint reloads;      /* spent on differences that only showed once */
    gboolean is_uneven; /* one side has proved to be just slower than the other */
} Duel;

/* For each side, a Take for each script. */
typedef struct {
    GPtrArray *takes[SIDES];
} Round;

void round_clear(Round *round);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

gboolean duel_perform(Duel *duel, const GPtrArray *scripts, Manner manner, Round *round,
                      GError **error);

/* Whether the takes of a round's script may differ, going by their digests. */
gboolean round_is_split(const Round *round, guint index, const Script *script);

/* A witness: a script on which the two differ, with the accounts of both. */
typedef struct {
    Script *script;
    Take *takes[SIDES];
    Domains domains;
    gboolean hurried; /* with more time it might have shrunk further */
} Witness;

Witness *witness_ref(Witness *witness);
void witness_unref(Witness *witness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Witness, witness_unref)

/* Shrinks a script that split the two, for up to `shrink_ms`, and repeats it on freshly loaded code
 * with other clocks and random numbers. `keeps` says what a smaller one must still reach, and may
 * be NULL. NULL, without an error, if the difference is noise or does not last. */
typedef gboolean (*WitnessTest)(const Take *before, const Take *after, gpointer data);
Witness *duel_prove(Duel *duel, Script *script, guint shrink_ms, WitnessTest keeps, gpointer data,
                    GError **error);

/* For people to read: the script, and what one side did in the domains that differ. */
char *witness_call(const Witness *witness, const Language *language);
char *witness_tell(const Witness *witness, Side side, const Language *language);
