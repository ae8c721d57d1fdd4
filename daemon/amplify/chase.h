/* A chase: the exploration of one routine, for scripts that take some of its goals. */
#pragma once

#include "amplify/miss.h"

/* What the chases of one hunt share. The lock guards the misses and their quests. */
typedef struct {
    const Hunt *hunt;
    GPtrArray *misses; /* one for each quest */
    GMutex lock;
} Field;

/* The quest of the first of some Misses. Takes the lock. */
const Quest *party_leader(Field *field, const GPtrArray *party);

typedef enum { CHASE_DONE, CHASE_TIMED_OUT, CHASE_FAILED } ChaseEnd;

/* `party` holds the Misses to pursue: those of one routine, or one of a duel. Any quest of the
 * field may gain finds. */
ChaseEnd chase(Field *field, const GPtrArray *party, Stage *stage, GTimeSpan slice);
