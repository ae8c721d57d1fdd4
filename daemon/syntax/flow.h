/* The control-flow graph of one region.
 *
 * A `throw` leads to the catch around it or to the exit. Other exceptions show only as the edge
 * from a `try` to its catch, and a jump out of a `try` is drawn past its `finally`. */
#pragma once

#include "syntax/branches.h"

typedef enum {
    VERTEX_ENTRY,
    VERTEX_EXIT,
    VERTEX_STATEMENTS, /* siblings that run one after another, from `node` to `last` */
    VERTEX_VALUE,      /* an expression that is evaluated on some paths only */
    VERTEX_DECISION,
} VertexKind;

typedef struct {
    VertexKind kind;
    const Node *node, *last;
} Vertex;

typedef struct {
    guint from, to;
    const Node *decider; /* NULL if the edge is taken whenever its start is left */
    gboolean outcome;
} Edge;

typedef struct {
    GArray
        *vertices; /* the entry first, the exit last, and an edge's start mostly before its end */
    GArray *edges;
} Flow;

Flow *flow_new(const Source *source, const Region *region);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)
