/* A take: what one performance of a script did. */
#pragma once

#include <jansson.h>

#include "model/hash.h"
#include "model/hits.h"

/* How a script ended. It stops at the first step that does not return. */
typedef enum {
    ENDING_RETURNED,
    ENDING_THREW,   /* on purpose */
    ENDING_FAULTED, /* the language objected: a missing value, a wrong type */
    ENDING_LOOPED,  /* out of fuel or stack */
    ENDING_LOST,    /* it hung or crashed the runner, which says nothing certain */
    ENDING_UNFIT,   /* it names something that this edition does not have */
} Ending;

typedef struct {
    Ending ending;
    guint steps; /* that returned */
    guint fuel;
    Hash digest;        /* of the account; equal digests mean equal behaviour */
    gboolean exact;     /* the runner vouches that no clock or chance had a part in it */
    gboolean entangled; /* with its process or with files, and so no test should do the same */
    gboolean repeats;   /* or nothing but the clock, which is the same on every stage */
    Hits *hits;
    json_t *types;   /* the name of each step's result's type, or "" */
    json_t *gauges;  /* for each comparison: [id, signs seen, least distance, left, right] */
    json_t *account; /* see proto/scripts.md; NULL unless Manner.describe */
} Take;

void take_free(Take *take);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Take, take_free)

/* A `take` event. What is written has all but the hits, the gauges and the digest. */
Take *take_read(const json_t *message);
json_t *take_write(const Take *take);
