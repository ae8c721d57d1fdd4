/* Tells when two patches are the same one in other words, as `i <= n` and `i < n + 1` are. */
#pragma once

#include "repair/candidate.h"

/* Equal for patches whose results differ only in spacing, parentheses, the order of terms and
 * clauses, and the arrangement of a comparison of whole numbers. Order can matter, but of two
 * patches that pass and differ only in that, the more natural will do. */
Hash meaning_of(const Candidate *candidate);

/* Whether a node adds or subtracts. FALSE for NULL. */
gboolean is_sum(const Source *source, const Node *node);
