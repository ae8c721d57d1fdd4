/* Studies: scripts, each with how good a test of one goal it would make. */
#pragma once

#include "amplify/quest.h"

/* What the studies of one quest share. */
typedef struct {
    const Case *sought;
    const Quest *quest;
    Stage *stage;
    Stage *rival;        /* NULL if the goal has none, or once that has failed to load */
    Hits *covered;       /* unless it is NULL, a script must reach some other part of the routine */
    gsize most_steps;    /* and be no longer than this */
    const char *refusal; /* static: why a script that takes the goal would not do, or NULL */
    char *trouble;       /* why the stage last failed, or NULL */
} Easel;

typedef struct {
    Script *script;
    Take *take, *rival, *echoes[SKETCH_ECHOES];
    guint score; /* by study_appraise(); 0 if it makes no test */
} Study;

Study *study_ref(Study *study);
void study_unref(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_unref)

/* A Study of each Script that takes the goal and runs to its end, in their order. */
GPtrArray *studies_new(Easel *easel, const GPtrArray *scripts);

/* Of one, or NULL. With `fresh`, the modules are loaded anew for it. */
Study *study_new(Easel *easel, Script *script, gboolean fresh);

guint study_appraise(Easel *easel, Study *study);
gboolean study_tells(const Study *study); /* its test would fail on the rival */

/* A score that is not worth any search for a better one. */
guint study_good_score(const Easel *easel);

Sitting study_sitting(const Easel *easel, const Study *study);
