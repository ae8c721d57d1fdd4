/* Turns: how busy workspaces share the machine. The few whose saves came last use it freely. The
 * others wait, but the one that has waited longest is let in a few times a second, so none starves.
 * Any thread but the loop's may take one. */
#pragma once

#include "exec/budget.h"

#define TURN_MERCY_EVERY (250 * G_TIME_SPAN_MILLISECOND)

/* Zeroed at first. It may be held several times at once. */
typedef struct {
    gint64 rank; /* the greater goes first */
    guint holders, waiters;
    gint64 waiting_since;
} Turn;

/* Ranks below that of any save, which is its monotonic time. */
enum { RANK_PREPARING, RANK_ANSWERED };

void turn_rank(Turn *turn, gint64 rank);

/* Returns with the turn held, early if the budget is spent. */
void turn_take(Turn *turn, const Budget *budget);
void turn_give(Turn *turn);
