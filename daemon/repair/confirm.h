/* Confirmation: the patched text itself, with no probe or switch, in a process that has run no
 * other candidate, on every test file that the edit can reach. */
#pragma once

#include "repair/candidate.h"

typedef struct {
    GPtrArray *repairs;     /* the failing Tests that now pass; NULL unless it is confirmed */
    GHashTable *repaired;   /* the same, as a set */
    guint passed;           /* tests that ran and passed */
    guint still_failing;    /* in all, whether they ran or not */
    guint unheard;          /* tests that reach the edit, and that the sandbox keeps from it */
    const Test *unrepaired; /* one of those that reaches the edit */
    const Test *killer;     /* a test that passed before and does not now */
    gboolean undecided;     /* see Foray */
} Confirmation;

/* Confirmed if it repairs `lead`, and every other test that it can reach is as it was or better. */
Confirmation confirm(const Case *sought, const Candidate *candidate, const Patch *patch,
                     const Test *lead);

/* Roughly how long that takes. */
gint64 confirm_estimate(const Case *sought, const Candidate *candidate);

/* The workspace with a patch applied. */
Scene *confirm_scene(const Case *sought, const Patch *patch);
