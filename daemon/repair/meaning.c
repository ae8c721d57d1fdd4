#include "repair/meaning.h"

#include "syntax/expression.h"

/* The hash of a sum is the sum of its terms' hashes, with numbers as multiples of one constant. So
 * terms can be reordered, cancelled and moved across a comparison. */
#define UNIT 0x9E3779B97F4A7C15U

static Hash hash_node(const Source *source, const Node *node);

gboolean is_sum(const Source *source, const Node *node)
{
    return node_is(node, IS(BINARY)) && node_child(node, SLOT_RIGHT) != NULL &&
           text_among(source_token(source, node), "+ -");
}

/* `+` joins strings too, and is only taken for addition beside a number or a subtraction. */
static gboolean is_numeric_sum(const Source *source, const Node *node)
{
    return is_sum(source, node) &&
           (text_is(source_token(source, node), "-") ||
            node_is(node_child(node, SLOT_RIGHT), IS(NUMBER)) || node_is(node + 1, IS(NUMBER)) ||
            is_numeric_sum(source, node_unwrap(node + 1)));
}

static Hash hash_linear(const Source *source, const Node *node)
{
    node = node_unwrap(node);

    g_autofree char *digits =
        node_is(node, IS(NUMBER)) ? text_copy(source_text(source, node)) : NULL;
    guint64 value;

    if (digits != NULL && g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT32, &value, NULL))
        return value * UNIT;
    if (node_is(node, IS(UNARY)) && text_is(source_token(source, node), "-"))
        return -hash_linear(source, node + 1);
    if (!is_sum(source, node))
        return hash_node(source, node);

    Hash right = hash_linear(source, node_child(node, SLOT_RIGHT));

    return hash_linear(source, node + 1) +
           (text_is(source_token(source, node), "+") ? right : -right);
}

/* As `something < 0`, `something === 0` or `something !== 0`. */
static Hash hash_comparison(const Source *source, const Node *node, const Operator *row)
{
    Hash difference =
        hash_linear(source, node + 1) - hash_linear(source, node_child(node, SLOT_RIGHT));

    if (row->class == OPERATOR_EQUALITY)
        return hash_add_string(MIN(difference, -difference), row->token);
    return hash_add((row->token[0] == '<' ? difference : -difference) -
                        (row->token[1] == '=' ? UNIT : 0),
                    OPERATOR_ORDER);
}

static Hash hash_unordered(const Source *source, const Node *node, const Operator *row)
{
    node = node_unwrap(node);
    if (!node_is(node, IS(BINARY)) || operator_of(source, node) != row)
        return hash_node(source, node);
    return hash_unordered(source, node + 1, row) +
           hash_unordered(source, node_child(node, SLOT_RIGHT), row);
}

static Hash hash_node(const Source *source, const Node *node)
{
    node = node_unwrap(node);

    const Operator *row = node_is(node, IS(BINARY)) && node_count(node, SLOT_RIGHT) == 1
                              ? operator_of(source, node)
                              : NULL;

    if (row != NULL && (row->class == OPERATOR_ORDER || row->class == OPERATOR_EQUALITY))
        return hash_comparison(source, node, row);
    if (is_numeric_sum(source, node))
        return hash_linear(source, node);
    if (row != NULL && !node_has(node, TRAIT_ROOTED) &&
        (row->commutes || (row->class == OPERATOR_LOGICAL && expression_is_tested(source, node))))
        return hash_add_string(hash_unordered(source, node, row), row->token);

    Text text = node->size == 1 || expression_is_chain(node) || node_is(node, IS(SLICE))
                    ? source_text(source, node)
                    : source_token(source, node);
    Hash hash = hash_add_data(node->role, text.data, text.size);

    /* The tree does not say on which side `++` stands, nor whether a dot is an optional one. */
    if (node_is(node, IS(UPDATE) | IS(MEMBER) | IS(INDEX) | IS(CALL)) && node->size > 1)
        hash = hash_add(hash, (guchar)source->text.data[MIN(node[1].end, node->end - 1)]);
    EACH_CHILD (child, node)
        hash = hash_add(hash, hash_node(source, child));
    return hash;
}

Hash meaning_of(const Candidate *candidate)
{
    const Edit *edit = EDIT_AT(candidate, 0);
    const Source *source = edit->unit->source;
    const Node *statement = edit->anchor != NULL ? node_statement(edit->anchor) : NULL;

    if (candidate->edits->len > 1 || statement == NULL || edit->kind > SITE_STATEMENT ||
        edit->start < statement->start || edit->end > statement->end)
        return candidate->id;

    /* The edited statement is parsed by itself, which is all that has changed. */
    GString *text = g_string_new(NULL);

    candidate_write(candidate, edit->unit, statement->start, statement->end, NULL, NULL, text);

    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    g_autoptr(Source) edited = source_new(source->language, source->path, bytes, NULL);

    if (node_has(edited->root + (edited->root->size > 1), NODE_OPAQUE))
        return candidate->id;
    return hash_add(hash_add_string(hash_node(edited, edited->root), source->path),
                    statement->start);
}
