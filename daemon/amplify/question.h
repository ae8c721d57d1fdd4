/* Questions about how well the tests cover the code, and what answers them.
 *
 * An answerer blocks, and returns the result of its method in proto/socket.md. Its Case has a
 * verdict on every test, and no `green` texts. */
#pragma once

#include <jansson.h>

#include "repair/repair.h"

typedef enum { SORT_USUAL, SORT_GAIN, SORT_SIZE, SORT_PLACE } Sort;

typedef struct {
    char *root;
    char *folder;  /* where the user stands */
    GStrv targets; /* as typed, and never NULL; see target.h */
    char *test;    /* keeps to the tests whose names contain this; may be NULL */
    char *id;      /* of a suggested test; may be NULL */
    char *since;   /* the version to compare with; may be NULL */
    gboolean timeline;
    GTimeSpan timeout; /* 0 for the usual */
    gboolean anyway;   /* write tests for what is covered too */
    gboolean together; /* the targets are one path, for one test to take */
    Sort sort;
    gboolean brief; /* of coverage, only the totals */
} Question;

typedef json_t *(*Answerer)(const Case *sought, const Question *question, GError **error);

/* These run nothing, and need no pools. */
json_t *answer_tests(const Case *sought, const Question *question, GError **error);
json_t *answer_coverage(const Case *sought, const Question *question, GError **error);
json_t *answer_graph(const Case *sought, const Question *question, GError **error);

json_t *answer_mutants(const Case *sought, const Question *question, GError **error);
json_t *answer_amplify(const Case *sought, const Question *question, GError **error);
