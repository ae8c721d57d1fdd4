/* Reach: how many tests get to each probe. Tests that were skipped or blocked do not count. */
#pragma once

#include "amplify/question.h"
#include "syntax/branches.h"

typedef struct Reach Reach;

/* `test` is as in a Question; it is an error if no test has such a name. */
Reach *reach_new(const Case *sought, const char *test, GError **error);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

/* Code that runs only while modules load is covered, by no test in particular. */
gboolean reach_covers(const Reach *reach, guint32 probe);
guint reach_count(const Reach *reach, guint32 probe);

/* The Tests that reach any of some probes themselves. The caller frees the array. */
GPtrArray *reach_tests(const Reach *reach, Hits *probes);

const GPtrArray *reach_all_tests(const Reach *reach);

/* How many of the tests ran code where probes could not follow. */
guint reach_unseen(const Reach *reach);

static inline guint32 branch_probe(const Unit *unit, const Branch *branch)
{
    return unit->bases[branch->node->region] + branch->probe;
}

/* The set of one probe. */
Hits *hits_of_probe(guint32 probe);

/* The condition that decides whether an expression is evaluated, and *when. NULL if none does. */
const Node *reach_guard(const Source *source, const Node *node, gboolean *when);

/* The probes of the branches by which a whole condition comes out this way. NULL unless each way
 * has one. */
Hits *reach_exits(const Unit *unit, const Node *condition, gboolean outcome);

/* The probes of which one is hit whenever a node runs, and seldom otherwise. */
Hits *reach_gate(const Unit *unit, const Node *node);

/* Whether this is a statement, or the like, whose first line counts as a line of code. */
gboolean node_counts_as_line(const Node *node);

/* As proto/socket.md has them. */
json_t *reach_encode_branch(const Reach *reach, const Unit *unit, const Branch *branch);
json_t *reach_encode_tests(const GPtrArray *tests);
