#include "syntax/expression.h"

const Operator *operator_find(const Vocabulary *vocabulary, Text token)
{
    for (const Operator *row = vocabulary->operators; token.size > 0 && row->token != NULL; row++)
        if (row->token[0] == token.data[0] && text_is(token, row->token))
            return row;
    return NULL;
}

const Operator *operator_of(const Source *source, const Node *node)
{
    if (!node_is(node, IS(BINARY) | IS(ASSIGN) | IS(UPDATE)))
        return NULL;
    return operator_find(source->language->vocabulary, source_token(source, node));
}

guint operator_needs(const Operator *row, Slot side)
{
    return MAX(row->operands_bind, row->binds + (side == SLOT_RIGHT));
}

/* `(int) x`, which binds more tightly than `x as T`. */
static gboolean is_prefix_cast(const Node *node)
{
    return node_is(node, IS(CAST)) && node->size > 1 && node[1].slot == SLOT_TYPE;
}

guint expression_binds(const Source *source, const Node *node)
{
    const Operator *row = operator_of(source, node);

    if (node_is(node, IS(BINARY)) && row != NULL)
        return row->binds;
    if (expression_is_negation(source, node))
        return negation_binds(source->language->vocabulary);
    if (node_is(node, IS(UNARY) | IS(UPDATE)) || is_prefix_cast(node))
        return BINDS_UNARY;
    if (node_is(node, IS(TERNARY) | IS(CAST) | IS(BINARY)))
        return BINDS_TERNARY;
    if (node_is(node, IS(ASSIGN) | IS(FUNCTION) | IS(CLASS) | IS(EXPRESSION)))
        return BINDS_ASSIGN;
    return BINDS_ATOM;
}

guint expression_needs(const Source *source, const Node *node)
{
    const Node *parent = node_parent(node);
    const Operator *row = operator_of(source, parent);

    if (node_has(node, NODE_DELIMITED) || node_is(parent, IS(EFFECT)))
        return BINDS_ASSIGN;
    if (node_is(parent, IS(BINARY)) && row != NULL)
        return operator_needs(row, node->slot);
    if (node_is(parent, IS(TERNARY)))
        return BINDS_TERNARY + 1;
    return node_is(parent, IS(UNARY)) || is_prefix_cast(parent) ? expression_binds(source, parent)
                                                                : BINDS_ATOM;
}

gboolean expression_is(const Source *source, const Node *node, OperatorClass class)
{
    const Operator *row = operator_of(source, node);

    return row != NULL && row->class == class;
}

gboolean expression_is_negation(const Source *source, const Node *node)
{
    return node_is(node, IS(UNARY)) &&
           text_is(source_token(source, node), source->language->vocabulary->not );
}

gboolean expression_is_chain(const Node *node)
{
    return node_is(node, IS(BINARY)) && node_count(node, SLOT_RIGHT) > 1;
}

guint negation_binds(const Vocabulary *vocabulary)
{
    return vocabulary->not_binds != 0 ? vocabulary->not_binds : BINDS_UNARY;
}

Text negation_strip(const Vocabulary *vocabulary, Text text)
{
    Text rest = text;
    Text first;

    return text_next_token(&rest, &first) && text_is(first, vocabulary->not ) ? text_trim(rest)
                                                                              : text;
}

gboolean expression_is_tested(const Source *source, const Node *node)
{
    const Node *parent = node_parent(node);

    if (node->slot == SLOT_CONDITION || expression_is_negation(source, parent))
        return TRUE;
    if (node_is(parent, IS(PARENTHESES)))
        return expression_is_tested(source, parent);

    const Vocabulary *words = source->language->vocabulary;
    Text token = node_is(parent, IS(BINARY)) ? source_token(source, parent) : text_of("");

    return (text_is(token, words->and) || text_is(token, words->or)) &&
           expression_is_tested(source, parent);
}
