/* A candidate: edits to the user's own bytes that might be a fix. Until it is queued it may gain
 * edits and change its family and prior. After that only its flags change. */
#pragma once

#include "model/patch.h"
#include "repair/localize.h"
#include "syntax/instrument.h"

typedef struct {
    const Unit *unit;
    guint32 start, end;
    char *text;
    guint32 hole_start, hole_end; /* in `text`: an expression that a lens could evaluate, if any */
    guint hole_traits;
    gboolean hole_tested; /* only its truth matters */

    /* Where a switch can stand in for the edit; `anchor` is NULL if none can. */
    const Node *anchor;
    SiteKind kind;

    const Node *span; /* the node around it, if candidate_add() had to look for that */
} Edit;

enum {
    CANDIDATE_REMOVES = 1 << 0,  /* it takes behaviour away */
    CANDIDATE_RESTORES = 1 << 1, /* it brings back text of the last green version */
    CANDIDATE_BORROWS = 1 << 2,  /* it uses a literal of the failing test */
    CANDIDATE_RELOADS = 1 << 3,  /* it must be in force while modules load */
    CANDIDATE_NEVER = 1 << 4,    /* no person would write it, so it is never offered */
    CANDIDATE_COMPOUND = 1 << 5, /* it was built on another candidate */
    CANDIDATE_RETRIED = 1 << 6,  /* screening has once failed to judge it */
    CANDIDATE_COUNTED = 1 << 7,
    CANDIDATE_PATTERN = 1 << 8, /* it edits a regular expression */
    CANDIDATE_DEFAULT = 1 << 9, /* it stands in for a missing value */
};

typedef struct {
    GArray *edits; /* of Edit, in order and apart within each file */
    const char *family;
    const char *second; /* the family of the later edit, if it is stacked on another; or NULL */
    char *description;  /* NULL to describe the edits */
    Suspicion *suspicion;
    double prior;    /* the odds that it is the fix, if its statement is at fault */
    double scouting; /* its priority as a way to learn whether its statement matters at all */
    guint flags;
    guint traits; /* of the text that it brings in */
    Hash id;
} Candidate;

Candidate *candidate_new(const char *family, Suspicion *suspicion, double prior);
Candidate *candidate_copy(const Candidate *candidate);
Candidate *candidate_ref(Candidate *candidate);
void candidate_unref(Candidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidate, candidate_unref)

/* Like its id, but the same edit with and without a reload counts as two. */
static inline Hash candidate_key(const Candidate *candidate)
{
    return candidate->id + (candidate->flags & CANDIDATE_RELOADS);
}

#define EDIT_AT(candidate, index) (&g_array_index((candidate)->edits, Edit, index))

/* Adds a copy of an edit. Unless the edit has an anchor, one is found. FALSE if it overlaps an
 * earlier one, or the code is not editable. */
gboolean candidate_add(Candidate *candidate, const Edit *edit);

gboolean candidate_has(const Candidate *candidate, const Edit *edit);

/* Gives an edit the nearest switch around a node, within its function, if there is one. */
void edit_anchor_at(Edit *edit, const Node *node);

/* The node whose block runs an edit. */
const Node *edit_node(const Edit *edit);

/* Appends bytes [start, end) of a unit with the candidate's edits in that range made. If `lens` is
 * not NULL, it stands in for the hole of edit `holed`. */
void candidate_write(const Candidate *candidate, const Unit *unit, guint start, guint end,
                     const Edit *holed, const char *lens, GString *out);

Patch *candidate_patch(const Candidate *candidate);

/* Whether a test ran any of the edited code. */
gboolean candidate_is_reached(const Candidate *candidate, const Test *test);

char *candidate_describe(const Candidate *candidate);

/* Tells the debugging log what became of it. */
void candidate_trace(const Candidate *candidate, const char *fate);
