/* The nearest miss: how close a search has come to a goal, and the reason that this suggests. */
#pragma once

#include "amplify/quest.h"

typedef struct {
    Quest *quest;
    int gauge; /* of the goal's own comparison; -1 if it has none */
    Script *script;
    guint rungs;     /* see goal_distance() */
    guint shortfall; /* see goal_shortfall() */
    gboolean entangled;
    Ending ending;
    double distance; /* by the gauge; infinite if it says nothing */
    double weight;
    guint tried; /* scripts that were made for its routine */
} Miss;

Miss *miss_new(Quest *quest, const Edition *edition);
void miss_free(Miss *miss);

/* Takes in a run that was no find. Returns whether it is nearer than any before, or as near
 * and much shorter. */
gboolean miss_note(Miss *miss, Script *script, const Take *take);

/* The nearest probes that some run has reached, or NULL. */
Hits *miss_foothold(const Miss *miss);

/* Sets the quest's `reason` and `nearest`. It takes less trouble the more `others` there are. */
void miss_explain(const Miss *miss, Stage *stage, guint others);
