/* The last commit, which stands in for the last green version until darn has seen one. */
#pragma once

#include "workspace/lab.h"

/* Adds to `texts`, for each source that differs from the last commit, its path and its text there.
 * It adds nothing outside a repository, or if so much differs that it tells nothing. */
void committed_texts(const Lab *lab, const Cancel *cancel, GHashTable *texts);
