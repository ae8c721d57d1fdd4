/* The nearest miss: how close a search has come to a goal, and the reason that this suggests. */
#pragma once

#include "amplify/quest.h"

typedef struct {
    Quest *quest;
    int gauge; /* of the goal's own comparison; -1 if it has none */
    Script *script;
    guint rungs;    /* see goal_distance() */
    gboolean takes; /* the goal itself, but to no avail */
    Ending ending;
    double distance; /* by the gauge; infinite if it says nothing */
    double weight;
} Miss;

void miss_init(Miss *miss, Quest *quest, const Edition *edition);
void miss_clear(Miss *miss);

/* Takes in a run that was no find. Returns whether it is nearer than any before. */
gboolean miss_note(Miss *miss, Script *script, const Take *take);

/* Sets the quest's `reason` and `nearest`, after this many scripts were tried. */
void miss_explain(const Miss *miss, Stage *stage, guint tried, GTimeSpan shrinking);
