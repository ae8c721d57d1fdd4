#include "syntax/node.h"

const Node *node_child(const Node *node, Slot slot)
{
    if (node == NULL)
        return NULL;
    EACH_CHILD (child, node)
        if (child->slot == slot)
            return child;
    return NULL;
}

const Node *node_next(const Node *node)
{
    const Node *parent = node_parent(node);

    if (parent == NULL)
        return NULL;
    for (const Node *next = node + node->size; node_holds(parent, next); next += next->size)
        if (next->slot == node->slot)
            return next;
    return NULL;
}

const Node *node_previous(const Node *node)
{
    const Node *parent = node_parent(node);

    /* The node just before a child is its parent, or lies under the sibling before it. */
    for (const Node *before = node - 1; parent != NULL && before > parent; before--) {
        while (node_parent(before) != parent)
            before -= before->up;
        if (before->slot == node->slot)
            return before;
    }
    return NULL;
}

const Node *node_ancestor(const Node *node, Roles roles)
{
    do
        node = node_parent(node);
    while (node != NULL && !node_is(node, roles));
    return node;
}

const Node *node_statement(const Node *node)
{
    while (node != NULL && !node_has(node, NODE_STATEMENT))
        node = node_parent(node);
    return node;
}

guint node_count(const Node *node, Slot slot)
{
    guint count = 0;

    if (node == NULL)
        return 0;
    EACH_CHILD (child, node)
        count += child->slot == slot;
    return count;
}

const Node *node_unwrap(const Node *node)
{
    while (node_is(node, IS(PARENTHESES)) && node->size > 1)
        node++;
    return node;
}

const Node *node_chain_root(const Node *node)
{
    while (node_is(node, IS(MEMBER) | IS(INDEX)))
        node = node_child(node, SLOT_OBJECT);
    if (node_is(node, IS(TYPE)))
        return node_has(node, TRAIT_ROOTED) ? NULL : node;
    return node_is(node, IS(NAME) | IS(SELF)) ? node : NULL;
}

const Node *node_spanning(const Node *root, guint start, guint end)
{
    EACH_CHILD (child, root)
        if (child->start <= start && end <= child->end)
            return node_spanning(child, start, end);
    return root;
}
