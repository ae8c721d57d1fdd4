/* Branches: the ways that control can leave a decision, each with a probe that shows it was taken.
 *
 * A condition is cut at its short-circuit operators, and each operand is a decision of its own.
 * Most branches lead straight to a block and share its probe. The others get one after the blocks
 * of their region. */
#pragma once

#include "syntax/source.h"

typedef enum {
    DECISION_CONDITION,
    DECISION_PRESENCE, /* the left of a default such as `??`: true if it has a value */
    DECISION_ITEMS,    /* a loop over a collection: true for an item, false once it is left */
    DECISION_CASE,     /* only true; the cases without statements before it are part of it */
    DECISION_SWITCH,   /* only false: no case matches, and there is no default */
    DECISION_CATCH,    /* only true */
} Decision;

typedef struct {
    const Node *node;
    Decision decision;
    gboolean outcome;
    gboolean shares_probe; /* with a block */
    guint32 probe;         /* within the node's region */
} Branch;

/* A source's Branches, by node and true before false. Adds their probes to its regions'. */
GArray *branches_list(const Source *source);

#define EACH_BRANCH(branch, source)                                                     \
    for (const Branch *(branch) = (const Branch *)(source)->branches->data;             \
         (branch) != NULL &&                                                            \
         (branch) < (const Branch *)(source)->branches->data + (source)->branches->len; \
         (branch)++)

/* NULL if the node decides nothing, or no probe can tell. */
const Branch *branch_at(const Source *source, const Node *node, gboolean outcome);

/* Where it is said to be. No two decisions have the same offset. */
guint branch_offset(const Branch *branch);

/* The text that decides: a condition, or the head of a loop, case, switch or catch. */
Text branch_text(const Source *source, const Node *node);

/* Whether this is `a && b` or `a || b`, in parentheses or not. */
gboolean branch_is_junction(const Source *source, const Node *node);

/* Whether it is `a ?? b`, or the like. */
gboolean branch_is_fallback(const Source *source, const Node *node);

/* Adds to `exits` the Branches by which a whole condition comes out this way. FALSE if some
 * way has none. */
gboolean branch_exits(const Source *source, const Node *condition, gboolean outcome,
                      GPtrArray *exits);
