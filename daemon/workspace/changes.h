/* The workspace's end of behavior/: which version a user means, and the answer to `changes`. */
#pragma once

#include "amplify/question.h"

json_t *answer_changes(const Case *sought, const Question *question, GError **error);
