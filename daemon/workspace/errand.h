/* An errand: a user's question that is answered from the lab, once the tests have a verdict.
 *
 * It is shared between the request that asked and the threads that answer. A save starts it again,
 * and the last answer stands. */
#pragma once

#include "amplify/question.h"

typedef struct Errand Errand;

Errand *errand_new(Answerer answerer, const Question *question); /* copies the question */
Errand *errand_ref(Errand *errand);
void errand_unref(Errand *errand);

void errand_run(Errand *errand, const Case *sought);

/* Whether it has been run, to an answer or an error. */
gboolean errand_is_done(Errand *errand);

/* Takes the answer of one that is done. */
json_t *errand_finish(Errand *errand, GError **error);
