/* What a Python has installed, going by its files. It may be the project's own, so it is not run.
 */
#pragma once

#include "model/project.h"

/* Whether a launched project surely cannot import a package. FALSE where its files do not tell, as
 * for a wrapper around an interpreter. */
gboolean site_lacks(const Project *project, const char *root, const char *package);
