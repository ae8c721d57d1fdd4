/* Chooses what a test of a script should assert, and puts that as a sketch; see syntax/writer.h. */
#pragma once

#include "explore/stage.h"

/* How firmly a test holds the code to what it does now. */
typedef enum {
    GRIP_NONE,    /* nothing can be asserted */
    GRIP_SLIGHT,  /* only that there is no result, or no new one */
    GRIP_VALUE,   /* on a value or an exception */
    GRIP_TELLING, /* on one that the rival does not give */
} Grip;

enum { SKETCH_ECHOES = 3 };

/* A script, with takes that have accounts. It ends at the first step that did not return. */
typedef struct {
    const Language *language;
    const Codebase *codebase;
    const Script *script;
    const Take *take;
    const Take *echoes[SKETCH_ECHOES]; /* whatever differs in these is noise; any may be NULL */
    const Take *rival;                 /* of code that the test should fail on; may be NULL */
    guint main;                        /* the step that the test is about; later ones observe */
    const char *circumstance;          /* ends the title; may be NULL */
    gboolean wary; /* compare only plain values, and no messages, which any library can */
} Sitting;

/* NULL for GRIP_NONE. */
json_t *sketch_new(const Sitting *sitting, Grip *grip);

/* Whether a sketch spells out the value of one of these NAME=value variables, which the source does
 * not. That may be a secret, and would differ on another machine. */
gboolean sketch_leaks(const json_t *sketch, const char *const *env, const Source *source);

/* Whether an expected value is zero, empty or null. */
gboolean sketch_is_blank(const Language *language, const char *expected);

/* The name of what a step calls. */
const char *sketch_callee(const Language *language, const json_t *step);
