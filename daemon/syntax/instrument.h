/* Writes a source out with a probe in each block and, for screening, with switches.
 *
 * A site is a place where the runner can switch from the original text to one of several choices,
 * so that one compilation serves many candidates. */
#pragma once

#include "syntax/source.h"

typedef enum {
    SITE_VALUE,     /* replaces a NODE_DELIMITED expression */
    SITE_STATEMENT, /* replaces a statement */
    SITE_BEFORE,    /* adds statements next to one */
    SITE_AFTER,
    SITE_KINDS
} SiteKind;

typedef struct {
    const Node *node;
    SiteKind kind;
    guint number;
    GPtrArray *choices; /* texts; the first is choice 1 */
} Site;

/* Whether a site of this kind may stand at a node. */
gboolean site_fits(const Node *node, SiteKind kind);

/* For a node in the initial value of a top-level variable that only functions read: its
 * declarator. Switching a site there initializes the variable anew, so no reload is needed. */
const Node *site_resettable(const Source *source, const Node *node);

/* `bases` has the id of each region's first probe. `sites` holds Sites, or is NULL. Screening has
 * no use for the branches' own probes, so a file with sites goes without them. */
GBytes *instrument(const Source *source, const guint32 *bases, const GPtrArray *sites);

/* Text that goes around a node, outside its own probes. */
typedef struct {
    GString *open, *close;
} Wrap;

/* With probes, and with the Wrap that `wraps` holds for any node. */
GBytes *instrument_wrapped(const Source *source, const guint32 *bases, GHashTable *wraps);
