#include "syntax/branches.h"

#include <stdlib.h>

#include "syntax/expression.h"

typedef struct {
    const Source *source;
    GArray *branches;
} Finder;

gboolean branch_is_junction(const Source *source, const Node *node)
{
    const Vocabulary *words = source->language->vocabulary;

    node = node_unwrap(node);
    return node_is(node, IS(BINARY)) && (text_is(source_token(source, node), words->and) ||
                                         text_is(source_token(source, node), words->or));
}

gboolean branch_is_fallback(const Source *source, const Node *node)
{
    return node_is(node, IS(BINARY)) && !branch_is_junction(source, node) &&
           expression_is(source, node, OPERATOR_LOGICAL);
}

/* Whether the decisions lie further inside. */
static gboolean is_composite(const Source *source, const Node *node)
{
    return node_is(node, IS(PARENTHESES)) || branch_is_junction(source, node) ||
           (expression_is_negation(source, node) &&
            branch_is_junction(source, node_child(node, SLOT_OPERAND)));
}

static gboolean steers(const Source *source, const Node *node)
{
    const Node *parent = node_parent(node);

    if (node->slot == SLOT_CONDITION)
        return node_is(parent, IS(IF) | IS(LOOP) | IS(TERNARY));
    if (!node_is(parent, IS(PARENTHESES) | IS(BINARY) | IS(UNARY)) || !is_composite(source, parent))
        return FALSE;
    return node->slot == SLOT_LEFT || steers(source, parent);
}

static void add_shared(Finder *finder, const Node *node, Decision decision, gboolean outcome,
                       const Node *block)
{
    Branch branch = {node, decision, outcome, TRUE, block->block};

    g_array_append_val(finder->branches, branch);
}

static void add_own(Finder *finder, const Node *node, Decision decision, gboolean outcome)
{
    Region *region = &g_array_index(finder->source->regions, Region, node->region);
    Branch branch = {node, decision, outcome, FALSE, region->probes++};

    g_array_append_val(finder->branches, branch);
}

static gboolean ends_in_jump(const Node *statement)
{
    const Node *last = statement;

    if (node_is(statement, IS(BLOCK)))
        EACH_CHILD (child, statement)
            last = child;
    return node_is(last, IS_JUMP);
}

static gboolean may_break(const Node *loop)
{
    EACH_UNDER (node, loop)
        if (node_is(node, IS(BREAK)))
            return TRUE;
    return FALSE;
}

static const Node *probed_successor(const Node *statement)
{
    const Node *next = statement->slot == SLOT_STATEMENT ? node_next(statement) : NULL;

    return node_has(next, NODE_PROBED) && !node_has(next, NODE_DETACHED) ? next : NULL;
}

/* The block that is reached exactly when a whole condition comes out this way, if there is one. */
static const Node *block_after(const Node *condition, gboolean outcome)
{
    const Node *owner = node_ancestor(condition, ~IS(PARENTHESES));
    const Node *body = node_child(owner, node_is(owner, IS(IF)) ? SLOT_THEN : SLOT_BODY);

    if (!node_is(owner, IS(IF) | IS(LOOP)) || body == NULL)
        return NULL;
    if (outcome)
        return body > condition ? body : NULL;
    if (node_child(owner, SLOT_ELSE) != NULL)
        return node_child(owner, SLOT_ELSE);
    return (node_is(owner, IS(IF)) ? ends_in_jump(body) : !may_break(owner))
               ? probed_successor(owner)
               : NULL;
}

/* A name that a condition declares would not be seen outside the probe around it. */
static gboolean declares(const Node *condition)
{
    EACH_UNDER (node, condition)
        if (node_has(node, NODE_BINDS) && !node_has(node, NODE_TARGET) &&
            !node_holds(condition,
                        node_ancestor(node, IS(FUNCTION) | IS(CLASS) | IS(COMPREHENSION))))
            return TRUE;
    return FALSE;
}

static void find_in_condition(Finder *finder, const Node *node)
{
    const Node *blocks[] = {block_after(node, FALSE), block_after(node, TRUE)};
    gboolean forks = (blocks[FALSE] == NULL || blocks[TRUE] == NULL) && !declares(node) &&
                     !node_has(node, NODE_UNFORKED) &&
                     finder->source->language->instrumentation->fork_open != NULL;

    for (int outcome = TRUE; outcome >= FALSE; outcome--) {
        if (forks)
            add_own(finder, node, DECISION_CONDITION, outcome);
        else if (blocks[outcome] != NULL)
            add_shared(finder, node, DECISION_CONDITION, outcome, blocks[outcome]);
    }
}

static void find_in_value(Finder *finder, const Node *node)
{
    const Source *source = finder->source;

    if (node->slot == SLOT_LEFT && branch_is_fallback(source, node_parent(node)) &&
        source->language->instrumentation->presence_open != NULL) {
        add_own(finder, node, DECISION_PRESENCE, TRUE);
        add_own(finder, node, DECISION_PRESENCE, FALSE);
    } else if (steers(source, node) && !is_composite(source, node)) {
        find_in_condition(finder, node);
    }
}

static void find_in_loop(Finder *finder, const Node *loop)
{
    const Node *body = node_child(loop, SLOT_BODY);
    const Node *after =
        node_child(loop, SLOT_ELSE) != NULL ? node_child(loop, SLOT_ELSE) : probed_successor(loop);

    if (body == NULL || node_child(loop, SLOT_VALUE) == NULL)
        return;
    add_shared(finder, loop, DECISION_ITEMS, TRUE, body);
    if (after != NULL)
        add_shared(finder, loop, DECISION_ITEMS, FALSE, after);
    else
        add_own(finder, loop, DECISION_ITEMS, FALSE);
}

static void find_in_switch(Finder *finder, const Node *node)
{
    gboolean has_cases = FALSE;

    EACH_CHILD (child, node) {
        if (node_is(child, IS(CASE)) && node_child(child, SLOT_VALUE) == NULL)
            return;
        has_cases |= node_is(child, IS(CASE));
    }
    if (has_cases && finder->source->language->instrumentation->unmatched != NULL)
        add_own(finder, node, DECISION_SWITCH, FALSE);
}

GArray *branches_list(const Source *source)
{
    Finder finder = {source, g_array_new(FALSE, FALSE, sizeof(Branch))};

    EACH_UNDER (node, source->root) {
        if (node_has(node, NODE_FROZEN | NODE_OPAQUE))
            continue;
        if (node_has(node, NODE_VALUE) && !node_is(node_unwrap(node), IS_LITERAL))
            find_in_value(&finder, node);
        else if (node_is(node, IS(LOOP)))
            find_in_loop(&finder, node);
        else if (node_is(node, IS(SWITCH)))
            find_in_switch(&finder, node);
        else if (node_is(node, IS(CASE)) && node_has(node_child(node, SLOT_STATEMENT), NODE_PROBED))
            add_shared(&finder, node, DECISION_CASE, TRUE, node_child(node, SLOT_STATEMENT));
        else if (node_is(node, IS(CATCH)) && node_child(node, SLOT_BODY) != NULL)
            add_shared(&finder, node, DECISION_CATCH, TRUE, node_child(node, SLOT_BODY));
    }
    return finder.branches;
}

static int by_node(const void *a, const void *b)
{
    const Branch *first = a;
    const Branch *second = b;

    if (first->node != second->node)
        return first->node < second->node ? -1 : 1;
    return second->outcome - first->outcome;
}

const Branch *branch_at(const Source *source, const Node *node, gboolean outcome)
{
    const GArray *all = source->branches;
    Branch wanted = {.node = node, .outcome = outcome};

    return all->len > 0 ? bsearch(&wanted, all->data, all->len, sizeof wanted, by_node) : NULL;
}

guint branch_offset(const Branch *branch)
{
    if (branch->decision == DECISION_PRESENCE)
        return node_parent(branch->node)->token_start;
    return node_is(branch->node, IS(TERNARY)) ? branch->node->token_start : branch->node->start;
}

Text branch_text(const Source *source, const Node *node)
{
    guint end = node->end;

    if (node_is(node, IS(LOOP) | IS(CASE) | IS(SWITCH) | IS(CATCH)))
        EACH_CHILD (child, node)
            if (child->slot == SLOT_BODY || child->slot == SLOT_STATEMENT ||
                node_is(child, IS(CASE))) {
                end = MIN(child->start, source_line_end(source, node->start));
                break;
            }

    Text text = text_trim(source_slice(source, node->start, end));

    if (end < node->end && text.size > 1 && text.data[text.size - 1] == '{')
        text.size--;
    return text_trim(text);
}

gboolean branch_exits(const Source *source, const Node *condition, gboolean outcome,
                      GPtrArray *exits)
{
    const Node *node = node_unwrap(condition);
    const Branch *branch = branch_at(source, node, outcome);

    if (branch_is_junction(source, node)) {
        gboolean whole =
            text_is(source_token(source, node), source->language->vocabulary->or) != outcome ||
            branch_exits(source, node_child(node, SLOT_LEFT), outcome, exits);

        return branch_exits(source, node_child(node, SLOT_RIGHT), outcome, exits) && whole;
    }
    if (node_is(node, IS(UNARY)) && is_composite(source, node))
        return branch_exits(source, node_child(node, SLOT_OPERAND), !outcome, exits);
    if (branch == NULL || branch->decision != DECISION_CONDITION)
        return FALSE;
    g_ptr_array_add(exits, (gpointer)branch);
    return TRUE;
}
