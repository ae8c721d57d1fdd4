/* From failing commands to drafts that the Analyzer has confirmed.
 *
 * Commands are mended in stages, those that reach the fewest paragraphs first. In each, a hunt
 * proposes, the Analyzer judges the printed text, and every instance with which it refutes a draft
 * becomes a test. */
#pragma once

#include "alloy/inquiry.h"

/* Milliseconds of processor time for one command, unless the user waits for it alone. */
enum { SOLVE_LIMIT_MS = 4000 };

typedef enum {
    DOUBT_LARGER = 1 << 0,      /* a command fails one scope up */
    DOUBT_UNSOLVED = 1 << 1,    /* one that it reaches was too large to solve */
    DOUBT_ASSUMED = 1 << 2,     /* it rests on an instance that nobody has said is wanted */
    DOUBT_EXPECTATION = 1 << 3, /* it changes what a command expects */
    DOUBT_PREMISE = 1 << 4, /* it changes the facts, though a predicate differs from its oracle */
    DOUBT_TWIN = 1 << 5,    /* it changes one side of an equation, and either could be right */
    DOUBT_ORACLE = 1 << 6,  /* it changes what an oracle calls */
    DOUBT_CHOICE =
        1 << 7, /* it is a large change or one of several, and nothing says which is meant */
} Doubts;

/* A draft, and what the Analyzer said of it. It lives as long as the inquiry. */
typedef struct {
    Draft draft;
    const char *text; /* NULL for the model as it was saved */
    Answer *answers;  /* for each command */
    Doubts doubts;
    guint distance;
    const char *family;
    gint64 found; /* monotonic time */
} Remedy;

typedef struct {
    Inquiry *inquiry;
    const char *const *dismissed; /* may be NULL */
    gboolean first;
    GPtrArray *remedies; /* filled in, best first */
    GArray *attempts;    /* likewise */

    void (*progress)(gpointer data); /* `remedies` has changed */
    gpointer data;
} Mending;

/* Returns whether it ended before its time did. */
gboolean mend(Mending *mending, const Remedy *saved);

/* Files the instances of the commands that fail, or for those that have none, instances of the
 * model with parts left out. */
void mend_gather(Inquiry *inquiry, const Remedy *remedy, guint command);

/* NULL if the Analyzer refutes the draft. It must hold for each command that `before` meets and
 * each of the `targets`, and leave nothing vacuous. */
Remedy *mend_confirm(Inquiry *inquiry, const Remedy *before, Draft draft, const gboolean *targets);

char *remedy_id(const Spec *spec, Draft draft);

/* Whether a command states every field of its instance, and so leaves nothing to assume. */
gboolean goal_is_scenario(const Spec *spec, const Goal *goal);
