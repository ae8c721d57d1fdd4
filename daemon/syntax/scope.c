#include "syntax/scope.h"

#define IS_SCOPE (IS(MODULE) | IS(BLOCK) | IS(SWITCH) | IS(LOOP))

const Node *scope_binder(const Node *name)
{
    return node_ancestor(name, ~(IS(PATTERN) | IS(DECLARATOR) | IS(PARAMETERS)));
}

const Node *scope_of(const Node *name)
{
    const Node *binder = scope_binder(name);
    gboolean names_binder =
        node_parent(name) == binder && node_is(binder, IS(FUNCTION) | IS(CLASS));

    if (node_has(binder, NODE_MEMBER))
        return node_parent(binder);
    if (node_has(binder, NODE_HOISTED))
        return node_ancestor(binder, IS(FUNCTION) | IS(MODULE));
    if (node_is(binder, IS(DECLARATION) | IS(IMPORT)) ||
        (names_binder && !node_has(binder, NODE_VALUE)))
        return node_ancestor(binder, IS_SCOPE);
    return binder;
}

gboolean scope_is_assignable(const Node *name)
{
    const Node *binder = scope_binder(name);

    if (node_is(binder, IS(FUNCTION)))
        return node_parent(name) != binder && !node_has(node_parent(name), NODE_CONSTANT);
    return node_is(binder, IS(DECLARATION) | IS(LOOP) | IS(ASSIGN)) &&
           !node_has(binder, NODE_CONSTANT);
}

gboolean scope_is_out_of_reach(const Source *source, const Node *name, const Node *at)
{
    return source->language->vocabulary->assigning_declares &&
           scope_of(name) != node_ancestor(at, IS(FUNCTION) | IS(MODULE));
}

/* A name that its first assignment declares has a value from there on, and on a loop's later turns.
 */
static gboolean is_assigned_by(const Node *assignment, const Node *at)
{
    const Node *loop = assignment;

    while (node_is(loop = node_ancestor(loop, IS(LOOP) | IS(FUNCTION)), IS(LOOP)))
        if (node_holds(loop, at))
            return TRUE;
    return assignment->end <= at->start ||
           node_ancestor(assignment, IS(FUNCTION)) != node_ancestor(at, IS(FUNCTION));
}

static gboolean is_initialized(const Node *name, const Node *at)
{
    const Node *binder = scope_binder(name);
    const Node *declarator =
        node_is(binder, IS(DECLARATION)) ? node_ancestor(name, IS(DECLARATOR)) : NULL;

    if (node_is(binder, IS(ASSIGN)))
        return is_assigned_by(binder, at);
    if (node_is(binder, IS(COMPREHENSION)))
        return TRUE;
    /* A callback may well run before the declaration that it is part of has ended. */
    if (declarator != NULL && node_holds(declarator, at) && !node_has(binder, NODE_HOISTED))
        return node_is(node_child(declarator, SLOT_VALUE), IS(FUNCTION) | IS(CLASS)) &&
               !node_holds(at, node_child(declarator, SLOT_VALUE));
    if (node_is(binder, IS(FUNCTION) | IS(IMPORT)) || node_has(binder, NODE_HOISTED) ||
        node_ancestor(name, IS(FUNCTION)) != node_ancestor(at, IS(FUNCTION)))
        return TRUE;
    if (declarator != NULL)
        return declarator->end <= at->start;

    const Node *body = node_is(binder, IS(CLASS)) ? NULL : node_child(binder, SLOT_BODY);

    return body != NULL ? node_holds(body, at) : binder->end <= at->start;
}

gboolean scope_may_be_early(const Node *name, const Node *at)
{
    const Node *binder = scope_binder(name);
    const Node *function = node_ancestor(name, IS(FUNCTION));

    if (!node_is(binder, IS(DECLARATION) | IS(CLASS)) || node_has(binder, NODE_HOISTED) ||
        function == node_ancestor(at, IS(FUNCTION)))
        return FALSE;
    return function != NULL || binder->end > at->start;
}

GHashTable *scope_at(const Source *source, const Node *node)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const Node *name = source->root; node_holds(source->root, name); name++) {
        if (name->slot == SLOT_BODY && node_is(node_parent(name), IS(FUNCTION)) &&
            !node_holds(name, node)) {
            name += name->size - 1;
        } else if (node_has(name, NODE_BINDS) && scope_of(name) != node &&
                   node_holds(scope_of(name), node)) {
            char *text = text_copy(source_text(source, name));
            const Node *other = g_hash_table_lookup(names, text);

            /* Of two scopes around one node, the inner comes later. */
            if (other == NULL || scope_of(other) < scope_of(name))
                g_hash_table_insert(names, text, (gpointer)name);
            else
                g_free(text);
        }
    }

    GHashTableIter iter;
    gpointer name;

    g_hash_table_iter_init(&iter, names);
    while (g_hash_table_iter_next(&iter, NULL, &name))
        if (!is_initialized(name, node))
            g_hash_table_iter_remove(&iter);
    return names;
}

typedef struct {
    gboolean is_declared;
    int count;
} Tally;

static gpointer key_of(Text name)
{
    return HASH_KEY(hash_data(name.data, name.size));
}

GHashTable *scope_tally(const Source *source, const Node *function)
{
    GHashTable *tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    EACH_UNDER (node, function) {
        if (!node_is(node, IS(NAME)))
            continue;

        gpointer key = key_of(source_text(source, node));
        Tally *tally = g_hash_table_lookup(tallies, key);

        if (tally == NULL)
            g_hash_table_insert(tallies, key, tally = g_new0(Tally, 1));
        tally->is_declared |= node_has(node, NODE_BINDS) && node_parent(node) != function;
        tally->count += !node_has(node, NODE_BINDS);
    }
    return tallies;
}

int scope_count_uses(GHashTable *tallies, Text name)
{
    const Tally *tally = g_hash_table_lookup(tallies, key_of(name));

    return tally != NULL && tally->is_declared ? tally->count : -1;
}
