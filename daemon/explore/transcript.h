/* A script as source text, in the spelling of a language's table. Users' strings are escaped. */
#pragma once

#include "explore/stage.h"
#include "syntax/scripting.h"

/* A name that the text takes from a module. */
typedef struct {
    char *module; /* as in the script: a path from the workspace's root */
    char *name;   /* the first of the export's path; "" for the module's own value */
    char *local;  /* what the text calls it */
} Import;

typedef struct {
    char *expression; /* which waits for its result, if the take did */
    char *variable;   /* NULL unless a later step uses the result */
    char *statement;  /* the expression, declaring that variable; without a terminator */
} Line;

typedef struct {
    const Language *language;
    GPtrArray *imports; /* grows as values are spelled */
    GPtrArray *lines;   /* one for each step */
    gboolean waits;
    json_t *typing; /* the account's, or NULL */
} Transcript;

/* `take` tells the steps' types and which of them wait. It may be NULL, or lack an account. */
Transcript *transcript_new(const Language *language, const Script *script, const Take *take);
void transcript_free(Transcript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)

/* A value of the script or of its account, as an expression. NULL if none would give an equal one,
 * as for an instance of a class, or a value that was cut short. */
char *transcript_value(Transcript *transcript, const json_t *value);

/* Any such value, for people to read. */
char *transcript_show(Transcript *transcript, const json_t *value);

/* The declared type of a step's parameter, or "". */
char *transcript_parameter(Transcript *transcript, guint step, guint position);

/* The whole script on one line, for people to read. */
char *transcript_summary(const Transcript *transcript);
