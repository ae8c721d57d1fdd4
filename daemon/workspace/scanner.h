/* The scanner: from a folder on disk to a version. It blocks, so it runs off the loop's thread.
 *
 * A version holds the regular files and symbolic links that git would not ignore, less .git,
 * package folders and editors' temporary files. Links are never followed. */
#pragma once

#include "model/version.h"

enum {
    SCANNER_MAX_FILES = 500000, /* files and folders; a scan stops with DARN_ERROR_LIMIT past it */
};
