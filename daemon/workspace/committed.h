/* How the codebase differs from one of git's revisions. */
#pragma once

#include "model/cancel.h"
#include "syntax/codebase.h"

typedef struct {
    const char *root;
    const Codebase *codebase;
    const char *revision;
    const Cancel *cancel;
    gboolean (*matters)(const Codebase *codebase, const char *path);
    guint most; /* of the files that matter, and that the revision has another text for */
} Committed;

/* `text` is the revision's, or NULL if it lacks the file. */
typedef void (*CommittedVisitor)(const char *path, GBytes *text, gpointer data);

/* Visits each file that matters and differs. */
gboolean committed_visit(const Committed *asked, CommittedVisitor visit, gpointer data,
                         GError **error);
