/* Alterations: the routines that differ between two editions, or that read something which does. */
#pragma once

#include "explore/duel.h"
#include "explore/grounds.h"

/* A piece of altered code, in one of the two editions. */
typedef struct {
    Side side;
    GArray *probes; /* of guint32: it has run if any has */
    gboolean covered;
} Piece;

enum { ANY_ARGUMENTS = G_MAXINT };

typedef struct {
    Routine sides[SIDES]; /* zeroed where it is missing; without a node for the top level */
    char *name;
    Hash id; /* of its place, and of what it says and reads on both sides */
    GArray *pieces;
    const Node *first;    /* the first altered part of the later side; may be NULL */
    int shared_arguments; /* with more, a call means another thing on each side; may be -1 */

    /* What an inquiry has found. */
    guint inputs;     /* that reached it, and that both sides could take */
    guint alone;      /* those that reached no other, and on which the sides agreed */
    guint lost;       /* those that reached it on one side, and never ended on the other */
    Witness *witness; /* NULL unless it has changed behaviour */
    char *reason;     /* why nothing can be said; or NULL */
} Alteration;

/* Of Alteration, file by file, among the sources with these paths. */
GPtrArray *alterations_find(const Grounds *grounds, Edition *const editions[SIDES],
                            const GPtrArray *paths);

/* The side that stands for it: the later, if it has both. */
const Routine *alteration_routine(const Alteration *alteration);

/* Whether either take of a script reached one of its pieces. */
gboolean alteration_reached(const Alteration *alteration, Take *const takes[SIDES]);

/* Marks the pieces that they reached. Returns whether any was not yet covered. */
gboolean alteration_cover(Alteration *alteration, Take *const takes[SIDES]);
guint alteration_covered(const Alteration *alteration);
