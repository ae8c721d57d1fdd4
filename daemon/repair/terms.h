/* Terms: the variables and fields that a candidate could use at one statement, with the kinds of
 * value that they were seen to hold while the failing test ran. */
#pragma once

#include <jansson.h>

#include "repair/localize.h"

/* An expression, as text. */
typedef struct {
    const char *text;
    guint binds;
    guint traits;
    guint kinds;
    double weight; /* how likely it is to be wanted here, up to 1 */
} Expression;

typedef struct {
    Expression expression;
    gboolean assignable;
    gboolean is_local; /* to the function, or used in it */
} Term;

typedef struct Typing Typing;

struct Terms {
    const Node *at;
    GHashTable *scope; /* see scope_at() */
    GArray *list;      /* of Term, weightiest first */
    GHashTable *seen;  /* from an expression's text to what was seen of it */
    GStringChunk *strings;
    GArray *clauses; /* of Expression; NULL until some operator asks */
    Typing *typing;  /* NULL unless a compiler has described them */
    gboolean observed;
};

/* A suspicion's terms, which it keeps. */
Terms *terms_of(Suspicion *suspicion);
void terms_free(Terms *terms);

/* The node before which the suspicion's values are to be looked at. */
const Node *terms_viewpoint(const Suspicion *suspicion);

/* The texts of the expressions that are worth observing; the caller frees the array. */
GPtrArray *terms_questions(Suspicion *suspicion);

/* Records what was seen of one of them: its kinds, and an object from each member to its kinds. */
void terms_learn(Terms *terms, const char *text, guint kinds, json_t *members);

/* After the last answer: adds the members that were seen as terms of their own. */
void terms_conclude(Terms *terms);

/* 0 and NULL if the expression was not seen. */
guint terms_kinds(const Terms *terms, Text text);
json_t *terms_members(const Terms *terms, Text text);

/* The first name under a node that is not in scope, and is not the language's own; or NULL. */
const Node *terms_stranger(const Terms *terms, const Source *source, const Node *node);
