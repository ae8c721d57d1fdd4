/* The workspace's end of behavior/: which version a user means, and the answer to `changes`. */
#pragma once

#include "amplify/question.h"

json_t *answer_changes(const Case *sought, const Question *question, GError **error);

/* For the change with the question's id: `patch`, the base64 of a PATCH_VARIANT that adds a test of
 * its old behaviour, or of its new. */
json_t *answer_old_test(const Case *sought, const Question *question, GError **error);
json_t *answer_new_test(const Case *sought, const Question *question, GError **error);
