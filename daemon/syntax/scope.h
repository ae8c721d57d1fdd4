/* Which names are in scope where. */
#pragma once

#include "syntax/source.h"

/* The names that can be read at a node, as a table from each name (a string) to the Node that
 * binds it. Names that would not be initialized yet are left out. */
GHashTable *scope_at(const Source *source, const Node *node);

/* Whether a name in scope at a node may yet be without a value there, because the node's function
 * can be called before the declaration has run. */
gboolean scope_may_be_early(const Node *name, const Node *at);

/* The declaration, function or other statement that a NODE_BINDS name belongs to. */
const Node *scope_binder(const Node *name);

/* The node under which a NODE_BINDS name is in scope. */
const Node *scope_of(const Node *name);

/* A table for asking how often a function names a variable, apart from declaring it. The answer is
 * -1 if it declares no such one. */
GHashTable *scope_tally(const Source *source, const Node *function);
int scope_count_uses(GHashTable *tallies, Text name);

gboolean scope_is_assignable(const Node *name);

/* Whether assigning to a NODE_BINDS name at a node would declare another variable, and so change
 * what the rest of the function means. */
gboolean scope_is_out_of_reach(const Source *source, const Node *name, const Node *at);
