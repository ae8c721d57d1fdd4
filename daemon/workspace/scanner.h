/* The scanner: from a folder on disk to a version. It blocks, so it runs off the loop's thread, on
 * one thread at a time.
 *
 * A version holds the regular files and symbolic links that git would not ignore, those of nested
 * repositories included, less .git, package folders and editors' temporary files. Links are never
 * followed. The rules apply outside a repository too. */
#pragma once

#include "model/cancel.h"
#include "model/version.h"
#include "workspace/watch/monitor.h"

enum { SCANNER_MAX_FILES = 500000 };

typedef struct {
    const char *root; /* absolute and canonical; copied */
    Version *known;   /* files whose stamps still hold are not read; may be NULL */
    guint max_files;  /* with folders; past it a scan fails before it reads any */
    GStrv skipped;    /* absolute, canonical folders to leave out; copied; may be NULL */
    const Cancel *cancel;

    /* With a monitor, each folder is tapped for `owner` before it is listed. The paths that are
     * heard are those that scanner_update() takes. */
    Monitor *monitor;
    gpointer owner;
} ScannerOptions;

typedef struct Scanner Scanner;

Scanner *scanner_new(const ScannerOptions *options);
void scanner_free(Scanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scanner, scanner_free)

/* Looks again at a set of paths, relative to the root, and at all beneath them; "" is the root. It
 * looks at everything the first time, after a failure, and if it has no monitor. Sets
 * *ignored_changed if, with a monitor, it meets something ignored. A failure releases every tap. */
Version *scanner_update(Scanner *scanner, GHashTable *paths, gboolean *ignored_changed,
                        GError **error);

/* Whether git may be in the middle of changing the files. */
gboolean scanner_git_is_busy(const Scanner *scanner);
