/* Tells when two patches are the same one in other words, as `i <= n` and `i < n + 1` are. */
#pragma once

#include "repair/candidate.h"

/* Equal for patches whose results differ only in spacing, parentheses, the order of terms that
 * cannot affect each other, and the arrangement of a comparison of whole numbers. */
Hash meaning_of(const Candidate *candidate);
