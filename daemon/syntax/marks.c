#include "syntax/marks.h"

#include <string.h>

#define ORACLE_MARK "darn: oracle"

static gboolean is_statement(const Node *node, const Node *parent)
{
    if (node->slot == SLOT_STATEMENT)
        return TRUE;
    if (node_is(parent, IS(IF)))
        return node->slot == SLOT_THEN || node->slot == SLOT_ELSE;
    return node_is(parent, IS(LOOP)) && node->slot == SLOT_BODY;
}

static gboolean is_target(const Node *node, const Node *parent)
{
    if (node_is(parent, IS(PATTERN) | IS(PARENTHESES)) && node_has(parent, NODE_TARGET))
        return node->slot != SLOT_VALUE || node_is(parent, IS(PARENTHESES));
    return node_is(parent, IS(UPDATE)) || (node_is(parent, IS(ASSIGN)) && node->slot == SLOT_LEFT);
}

static gboolean is_delimited(const Node *node, const Node *parent)
{
    switch (node->slot) {
    case SLOT_VALUE:
        /* What starts a statement could join the line before it. */
        return !node_is(parent, IS(EFFECT));
    case SLOT_ITEM:
    case SLOT_BODY:
    case SLOT_THEN:
    case SLOT_ELSE:
    case SLOT_INIT:
    case SLOT_STEP:
        return TRUE;
    case SLOT_CONDITION:
        return !node_is(parent, IS(TERNARY));
    case SLOT_RIGHT:
        return node_is(parent, IS(ASSIGN));
    default:
        return FALSE;
    }
}

static guint place_flags(const Node *node, const Node *parent)
{
    if (is_statement(node, parent))
        return NODE_STATEMENT;
    if (is_target(node, parent))
        return NODE_TARGET;
    if (node->slot == SLOT_NAME)
        return node_is(node, IS(NAME)) ? NODE_BINDS : 0;
    if (node->role < ROLE_FUNCTION || node->slot == SLOT_NONE || node->slot == SLOT_KEY)
        return 0;
    return NODE_VALUE | (is_delimited(node, parent) ? NODE_DELIMITED : 0);
}

/* The mark applies to the first node after the comment that holds it. */
static void mark_oracles(const Source *source, Node *nodes)
{
    const char *end = source->text.data + source->text.size;
    Node *node = nodes + 1;

    for (const char *at = source->text.data;
         (at = memmem(at, end - at, ORACLE_MARK, strlen(ORACLE_MARK))) != NULL; at++) {
        guint offset = at - source->text.data;

        if (node_is(node_spanning(nodes, offset, offset + 1), IS_LITERAL | IS(TEMPLATE)))
            continue;
        while (node_holds(nodes, node) && node->start < offset)
            node++;
        if (node_holds(nodes, node))
            node->flags |= NODE_FROZEN | NODE_ORACLE;
    }
}

void marks_set(const Source *source, Node *nodes)
{
    Node *end = nodes + nodes->size;

    for (Node *node = nodes + 1; node < end; node++)
        node->flags |= place_flags(node, node_parent(node));
    mark_oracles(source, nodes);
    source->language->refine(source, nodes);

    for (Node *node = nodes + 1; node < end; node++)
        node->flags |= node_parent(node)->flags & NODE_INHERITED;
    for (Node *node = end - 1; node > nodes; node--)
        if (!node_has(node, NODE_STATEMENT))
            (node - node->up)->flags |= node->flags & TRAITS;
}
