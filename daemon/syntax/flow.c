/* One walk in the order of execution. It carries the loose edges: those that lead to whatever
 * comes next. Every function that is given a set of them takes it. */
#include "syntax/flow.h"

#include "syntax/expression.h"

typedef GSList Loose; /* of indexes of edges */

/* A statement that jumps can aim at. */
typedef struct Frame {
    struct Frame *outer;
    const Node *node;
    Loose *breaks, *continues, *throws;
} Frame;

typedef struct {
    const Source *source;
    Flow *flow;
    Frame *frame;
    Loose *returns;
    GSList *gotos; /* of Frames, each with a jump and its edges */
} Walk;

typedef struct {
    Loose *when[2]; /* by outcome */
} Fork;

static Loose *walk_statement(Walk *walk, const Node *node, Loose *in);
static Loose *walk_value(Walk *walk, const Node *node, Loose *in);

static void tie(Walk *walk, Loose *loose, guint vertex)
{
    for (const Loose *at = loose; at != NULL; at = at->next)
        g_array_index(walk->flow->edges, Edge, GPOINTER_TO_UINT(at->data)).to = vertex;
    g_slist_free(loose);
}

static guint add_vertex(Walk *walk, VertexKind kind, const Node *node, Loose *in)
{
    Vertex vertex = {kind, node, node};

    tie(walk, in, walk->flow->vertices->len);
    g_array_append_val(walk->flow->vertices, vertex);
    return walk->flow->vertices->len - 1;
}

static Loose *leave(Walk *walk, guint from, const Node *decider, gboolean outcome)
{
    Edge edge = {from, 0, decider, outcome};

    g_array_append_val(walk->flow->edges, edge);
    return g_slist_prepend(NULL, GUINT_TO_POINTER(walk->flow->edges->len - 1));
}

static Loose *pass(Walk *walk, VertexKind kind, const Node *node, Loose *in)
{
    return leave(walk, add_vertex(walk, kind, node, in), NULL, FALSE);
}

static Fork decide(Walk *walk, const Node *node, Loose *in)
{
    guint vertex = add_vertex(walk, VERTEX_DECISION, node, in);
    Loose *yes = leave(walk, vertex, node, TRUE);

    return (Fork){{leave(walk, vertex, node, FALSE), yes}};
}

/* The outcome of its left operand on which a junction goes on to the right one. */
static gboolean goes_on_when(const Walk *walk, const Node *junction)
{
    return text_is(source_token(walk->source, junction), walk->source->language->vocabulary->and);
}

static Fork walk_condition(Walk *walk, const Node *condition, Loose *in)
{
    const Node *node = node_unwrap(condition);
    const Node *operand = node_child(node, SLOT_OPERAND);

    if (branch_is_junction(walk->source, node)) {
        gboolean on = goes_on_when(walk, node);
        Fork left = walk_condition(walk, node_child(node, SLOT_LEFT), in);
        Fork right = walk_condition(walk, node_child(node, SLOT_RIGHT), left.when[on]);

        right.when[!on] = g_slist_concat(left.when[!on], right.when[!on]);
        return right;
    }
    if (expression_is_negation(walk->source, node) && branch_is_junction(walk->source, operand)) {
        Fork inner = walk_condition(walk, operand, in);

        return (Fork){{inner.when[TRUE], inner.when[FALSE]}};
    }
    return decide(walk, node, walk_value(walk, node, in));
}

static gboolean chooses(const Walk *walk, const Node *node)
{
    return node_is(node, IS(TERNARY)) || branch_is_junction(walk->source, node) ||
           branch_is_fallback(walk->source, node);
}

static Loose *walk_arm(Walk *walk, const Node *node, Loose *in)
{
    if (node == NULL)
        return in;
    in = walk_value(walk, node, in);
    return chooses(walk, node_unwrap(node)) ? in : pass(walk, VERTEX_VALUE, node, in);
}

/* Adds only the decisions inside an expression, and their arms. */
static Loose *walk_value(Walk *walk, const Node *node, Loose *in)
{
    if (node == NULL || node_is(node, IS(FUNCTION) | IS(CLASS)) || node_has(node, NODE_FROZEN))
        return in;
    if (node_is(node, IS(TERNARY))) {
        Fork fork = walk_condition(walk, node_child(node, SLOT_CONDITION), in);
        Loose *then = walk_arm(walk, node_child(node, SLOT_THEN), fork.when[TRUE]);

        return g_slist_concat(then, walk_arm(walk, node_child(node, SLOT_ELSE), fork.when[FALSE]));
    }
    if (node_is(node, IS(BINARY)) && chooses(walk, node)) {
        const Node *left = node_child(node, SLOT_LEFT);
        gboolean on = goes_on_when(walk, node);
        Fork fork = branch_is_fallback(walk->source, node)
                        ? decide(walk, left, walk_value(walk, left, in))
                        : walk_condition(walk, left, in);

        return g_slist_concat(fork.when[!on],
                              walk_arm(walk, node_child(node, SLOT_RIGHT), fork.when[on]));
    }
    if (node_is(node, IS(SWITCH)))
        return node_has(node, NODE_VALUE) ? walk_statement(walk, node, in) : in;
    EACH_CHILD (child, node)
        in = walk_value(walk, child, in);
    return in;
}

/* A statement joins the one before it, if that is the only way to it. */
static Loose *walk_simple(Walk *walk, const Node *node, Loose *in)
{
    GArray *vertices = walk->flow->vertices;

    in = walk_value(walk, node, in);

    Vertex *last = &g_array_index(vertices, Vertex, vertices->len - 1);

    if (in == NULL || in->next != NULL || last->kind != VERTEX_STATEMENTS ||
        node_previous(node) != last->last || node->block != last->last->block ||
        g_array_index(walk->flow->edges, Edge, GPOINTER_TO_UINT(in->data)).from !=
            vertices->len - 1)
        return pass(walk, VERTEX_STATEMENTS, node, in);
    last->last = node;
    return in;
}

static gboolean is_aim(const Walk *walk, const Node *jump, const Node *node)
{
    const Node *labelled = node_is(jump, IS(BREAK)) ? node : node_parent(node);

    if (node_is(jump, IS(THROW)))
        return node_is(node, IS(TRY));
    if (jump->size == 1)
        return node_is(node, node_is(jump, IS(BREAK)) ? IS(LOOP) | IS(SWITCH) : IS(LOOP)) &&
               !node_has(node, NODE_EXCLUSIVE);
    return node_is(labelled, IS(LABEL)) &&
           text_equal(source_text(walk->source, labelled + 1), source_text(walk->source, jump + 1));
}

/* Its label may be yet to come. */
static Loose *walk_goto(Walk *walk, const Node *node, Loose *in)
{
    Frame jump = {.node = node, .breaks = walk_simple(walk, node, in)};

    walk->gotos = g_slist_prepend(walk->gotos, g_memdup2(&jump, sizeof jump));
    return NULL;
}

static void land_goto(gpointer data, gpointer context)
{
    g_autofree Frame *jump = data;
    Walk *walk = context;
    const GArray *vertices = walk->flow->vertices;
    Text name = source_text(walk->source, node_child(jump->node, SLOT_KEY));

    for (guint i = 0; i < vertices->len && jump->breaks != NULL; i++) {
        const Node *first = g_array_index(vertices, Vertex, i).node;

        if (node_is(first, IS(LABEL)) && text_equal(source_text(walk->source, first), name))
            tie(walk, g_steal_pointer(&jump->breaks), i);
    }
    walk->returns = g_slist_concat(jump->breaks, walk->returns);
}

static Loose *walk_jump(Walk *walk, const Node *node, Loose *in)
{
    Frame *frame = node_is(node, IS(RETURN)) ? NULL : walk->frame;
    Loose **pending = &walk->returns;

    if (node_child(node, SLOT_KEY) != NULL)
        return walk_goto(walk, node, in);
    while (frame != NULL && !is_aim(walk, node, frame->node))
        frame = frame->outer;
    if (frame != NULL && node_is(node, IS(THROW)))
        pending = &frame->throws;
    else if (frame != NULL)
        pending = node_is(node, IS(BREAK)) ? &frame->breaks : &frame->continues;
    in = walk_simple(walk, node, in);
    *pending = g_slist_concat(in, *pending);
    return NULL;
}

static Loose *walk_list(Walk *walk, const Node *node, Loose *in)
{
    EACH_CHILD (child, node)
        if (child->slot == SLOT_STATEMENT)
            in = walk_statement(walk, child, in);
    return in;
}

static Loose *walk_if(Walk *walk, const Node *node, Loose *in)
{
    Fork fork = walk_condition(walk, node_child(node, SLOT_CONDITION), in);
    Loose *then = walk_statement(walk, node_child(node, SLOT_THEN), fork.when[TRUE]);

    return g_slist_concat(then,
                          walk_statement(walk, node_child(node, SLOT_ELSE), fork.when[FALSE]));
}

static Fork walk_loop_head(Walk *walk, const Node *loop, Loose *in)
{
    const Node *condition = node_child(loop, SLOT_CONDITION);

    if (node_child(loop, SLOT_VALUE) != NULL)
        return decide(walk, loop, in);
    if (node_has(condition, NODE_VALUE) && !node_is(condition, IS_LITERAL))
        return walk_condition(walk, condition, in);

    guint head = add_vertex(walk, VERTEX_DECISION, loop, in);
    Fork fork = {{NULL, NULL}};

    fork.when[!text_is(source_text(walk->source, condition),
                       walk->source->language->vocabulary->no)] = leave(walk, head, NULL, FALSE);
    return fork;
}

static Loose *walk_loop(Walk *walk, const Node *node, Loose *in)
{
    const Node *body = node_child(node, SLOT_BODY);
    const Node *condition = node_child(node, SLOT_CONDITION);
    gboolean body_first = condition != NULL && body < condition;
    Fork fork = {{NULL, NULL}};

    EACH_CHILD (child, node)
        if (child->slot == SLOT_INIT && !node_is(child, IS(OTHER)))
            in = walk_simple(walk, child, in);
    in = walk_value(walk, node_child(node, SLOT_VALUE), in);

    guint start = walk->flow->vertices->len;

    if (!body_first) {
        fork = walk_loop_head(walk, node, in);
        in = fork.when[TRUE];
    }
    in = walk_statement(walk, body, in);
    in = g_slist_concat(in, walk->frame->continues);
    EACH_CHILD (child, node)
        if (child->slot == SLOT_STEP)
            in = walk_arm(walk, child, in);
    if (body_first) {
        fork = walk_loop_head(walk, node, in);
        in = fork.when[TRUE];
    }
    tie(walk, in, start);
    walk->frame = walk->frame->outer;
    return walk_statement(walk, node_child(node, SLOT_ELSE), fork.when[FALSE]);
}

static Loose *walk_switch(Walk *walk, const Node *node, Loose *in)
{
    guint head =
        add_vertex(walk, VERTEX_DECISION, node, walk_value(walk, node_child(node, SLOT_VALUE), in));
    gboolean has_default = FALSE;
    Loose *falling = NULL;

    EACH_CHILD (child, node) {
        if (!node_is(child, IS(CASE)))
            continue;
        has_default |= node_child(child, SLOT_VALUE) == NULL;
        if (node_child(child, SLOT_STATEMENT) != NULL)
            falling =
                walk_list(walk, child, g_slist_concat(leave(walk, head, child, TRUE), falling));
        if (node_has(node, NODE_EXCLUSIVE))
            walk->frame->breaks = g_slist_concat(g_steal_pointer(&falling), walk->frame->breaks);
    }
    return has_default ? falling : g_slist_concat(leave(walk, head, node, FALSE), falling);
}

static Loose *walk_try(Walk *walk, const Node *node, Loose *in)
{
    Frame *frame = walk->frame;
    guint head = add_vertex(walk, VERTEX_DECISION, node, in);
    Loose *out = walk_statement(walk, node_child(node, SLOT_BODY), leave(walk, head, NULL, FALSE));

    walk->frame = frame->outer;
    out = walk_statement(walk, node_child(node, SLOT_ELSE), out);
    EACH_CHILD (child, node) {
        const Node *body = node_child(child, SLOT_BODY);

        if (node_is(child, IS(CATCH))) {
            in = g_slist_concat(leave(walk, head, child, TRUE), g_steal_pointer(&frame->throws));
            out = g_slist_concat(walk_statement(walk, body, in), out);
        } else if (node_is(body, IS(BLOCK))) {
            in = g_slist_concat(out, g_steal_pointer(&frame->throws));
            out = walk_statement(walk, body, in != NULL ? in : leave(walk, head, NULL, FALSE));
        }
    }
    walk->returns = g_slist_concat(frame->throws, walk->returns);
    return out;
}

static Loose *walk_label(Walk *walk, const Node *node, Loose *in)
{
    const Node *last = NULL;

    EACH_CHILD (child, node)
        last = child;
    /* With no statement under it, it only marks a place. */
    return last != NULL ? walk_statement(walk, last, in) : pass(walk, VERTEX_STATEMENTS, node, in);
}

static Loose *walk_statement(Walk *walk, const Node *node, Loose *in)
{
    static const struct {
        Roles roles;
        Loose *(*walk)(Walk *walk, const Node *node, Loose *in);
    } walkers[] = {
        {IS(BLOCK) | IS(MODULE), walk_list}, {IS(IF), walk_if},   {IS(LOOP), walk_loop},
        {IS(SWITCH), walk_switch},           {IS(TRY), walk_try}, {IS(LABEL), walk_label},
    };

    if (node == NULL || node_is(node, IS(TYPE) | IS(IMPORT)) || node_has(node, NODE_OPAQUE))
        return in;
    for (gsize i = 0; i < G_N_ELEMENTS(walkers); i++) {
        if (!node_is(node, walkers[i].roles))
            continue;

        Frame frame = {.outer = walk->frame, .node = node};

        walk->frame = &frame;
        in = walkers[i].walk(walk, node, in);
        walk->frame = frame.outer;
        return g_slist_concat(in, frame.breaks);
    }
    return node_is(node, IS_JUMP) ? walk_jump(walk, node, in) : walk_simple(walk, node, in);
}

Flow *flow_new(const Source *source, const Region *region)
{
    Flow *flow = g_new(Flow, 1);
    Walk walk = {.source = source, .flow = flow};
    const Node *node = region->node;

    *flow =
        (Flow){g_array_new(FALSE, FALSE, sizeof(Vertex)), g_array_new(FALSE, FALSE, sizeof(Edge))};

    Loose *out = walk_statement(&walk, node == source->root ? node : node_child(node, SLOT_BODY),
                                pass(&walk, VERTEX_ENTRY, node, NULL));

    g_slist_foreach(walk.gotos, land_goto, &walk);
    g_slist_free(walk.gotos);
    add_vertex(&walk, VERTEX_EXIT, node, g_slist_concat(out, walk.returns));
    return flow;
}

void flow_free(Flow *flow)
{
    g_array_unref(flow->vertices);
    g_array_unref(flow->edges);
    g_free(flow);
}
