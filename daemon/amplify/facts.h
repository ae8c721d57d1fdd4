/* Facts: the things about one performance of a script that a test could assert. */
#pragma once

#include "amplify/sketch.h"
#include "explore/transcript.h"

/* Stands for the object in a fact's `code`. No literal holds it unescaped. */
#define FACT_OBJECT "\x01"

typedef struct {
    int step;     /* whose result is the object, after the whole script; -1 for the last result */
    int argument; /* of that step, if the object is that and not its result; or -1 */
    char *code;
    char *expected;
    const json_t *value;
    Grip grip;
    double cost; /* to a reader */
} Fact;

/* Of Fact, the firmest and then the plainest first. The script must have returned. */
GArray *facts_gather(const Sitting *sitting, Transcript *transcript);
