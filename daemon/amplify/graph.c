/* The answer to `cfg`: a function's graph, with what the tests cover of it. */
#include <string.h>

#include "amplify/offer.h"
#include "amplify/reach.h"
#include "amplify/target.h"
#include "exec/runner.h"
#include "model/error.h"
#include "syntax/flow.h"

typedef enum { MARK_UNCOVERED, MARK_NEW, MARK_COVERED } Mark;

static const char *const mark_names[] = {"uncovered", "new", "covered"};

typedef struct {
    const Unit *unit;
    const Region *region;
    const Reach *reach;
    Hits *added;         /* what a suggested test reaches */
    GHashTable *offered; /* from each probe that a suggested test would add to that test's id */
    const Flow *flow;
    Mark *marks; /* by vertex */
} Drawing;

static Mark mark_of_probe(const Drawing *drawing, guint32 probe)
{
    if (reach_covers(drawing->reach, probe))
        return MARK_COVERED;
    return hits_has(drawing->added, probe) ? MARK_NEW : MARK_UNCOVERED;
}

static const Branch *branch_of(const Drawing *drawing, const Edge *edge)
{
    return edge->decider ? branch_at(drawing->unit->source, edge->decider, edge->outcome) : NULL;
}

/* The probe of the block that a vertex is, if it is one. */
static gboolean probe_of(const Drawing *drawing, const Vertex *vertex, guint32 *probe)
{
    const Region *first = &g_array_index(drawing->unit->source->regions, Region, 0);

    *probe = vertex->kind == VERTEX_ENTRY ? drawing->unit->bases[drawing->region - first]
                                          : unit_probe(drawing->unit, vertex->node);
    return vertex->kind == VERTEX_ENTRY || vertex->kind == VERTEX_STATEMENTS;
}

static Mark mark_of_edge(const Drawing *drawing, const Edge *edge)
{
    const Branch *branch = branch_of(drawing, edge);
    guint32 probe;

    if (branch != NULL)
        return mark_of_probe(drawing, branch_probe(drawing->unit, branch));
    if (!probe_of(drawing, &g_array_index(drawing->flow->vertices, Vertex, edge->to), &probe))
        return drawing->marks[edge->from];
    return MIN(drawing->marks[edge->from], mark_of_probe(drawing, probe));
}

/* What has no probe is as covered as the best edge into it. Edges were made in the order of their
 * starts, except for those that leave a switch or a try. */
static void mark_vertices(Drawing *drawing)
{
    const Flow *flow = drawing->flow;
    guint32 probe;

    for (guint i = 0; i < flow->vertices->len; i++)
        if (probe_of(drawing, &g_array_index(flow->vertices, Vertex, i), &probe))
            drawing->marks[i] = mark_of_probe(drawing, probe);
    for (guint i = 0; i < flow->edges->len; i++) {
        const Edge *edge = &g_array_index(flow->edges, Edge, i);

        drawing->marks[edge->to] = MAX(drawing->marks[edge->to], mark_of_edge(drawing, edge));
    }
}

static void add_code(json_t *lines, const Source *source, guint offset, Text text)
{
    g_autofree char *code = target_excerpt(text);

    json_array_append_new(lines, json_pack("{si so}", "line", source_line(source, offset), "text",
                                           runner_string(code)));
}

static json_t *encode_code(const Source *source, const Vertex *vertex)
{
    const Node *node = vertex->node;
    const Node *body = node_child(node, SLOT_BODY);
    json_t *lines = json_array();

    if (vertex->kind == VERTEX_ENTRY && body != NULL)
        add_code(lines, source, node->start, source_slice(source, node->start, body->start));
    else if (vertex->kind == VERTEX_DECISION && node_is(node, IS(TRY)))
        add_code(lines, source, node->start, source_token(source, node));
    else if (vertex->kind == VERTEX_DECISION || vertex->kind == VERTEX_VALUE)
        add_code(lines, source, node->start, branch_text(source, node));
    else if (vertex->kind == VERTEX_STATEMENTS)
        for (; node != NULL && node <= vertex->last; node = node_next(node))
            add_code(lines, source, node->start, source_text(source, node));
    return lines;
}

static json_t *encode_vertex(const Drawing *drawing, guint index)
{
    static const char *const kinds[] = {
        [VERTEX_ENTRY] = "entry", [VERTEX_EXIT] = "exit",         [VERTEX_STATEMENTS] = "block",
        [VERTEX_VALUE] = "value", [VERTEX_DECISION] = "decision",
    };
    const Source *source = drawing->unit->source;
    const Vertex *vertex = &g_array_index(drawing->flow->vertices, Vertex, index);
    guint offset =
        vertex->kind == VERTEX_EXIT ? MAX(vertex->node->end, 1) - 1 : vertex->node->start;

    return json_pack("{si ss si so ss}", "id", index, "kind", kinds[vertex->kind], "line",
                     source_line(source, offset), "code", encode_code(source, vertex), "status",
                     mark_names[drawing->marks[index]]);
}

static char *label_of(const Source *source, const Edge *edge)
{
    const Node *node = edge->decider;

    if (node == NULL)
        return g_strdup("");
    if (node_is(node, IS(CASE))) {
        const Node *first = node;

        while (node_is(node_previous(first), IS(CASE)) &&
               node_child(node_previous(first), SLOT_STATEMENT) == NULL)
            first = node_previous(first);
        return target_excerpt(
            source_slice(source, first->start, node->start + branch_text(source, node).size));
    }
    if (node_is(node, IS(CATCH)))
        return target_excerpt(branch_text(source, node));
    if (node_is(node, IS(SWITCH)))
        return g_strdup("no case");
    if (node_is(node, IS(LOOP)))
        return g_strdup(edge->outcome ? "item" : "done");
    if (node->slot == SLOT_LEFT && branch_is_fallback(source, node_parent(node)))
        return g_strdup(edge->outcome ? "present" : "missing");
    return g_strdup(edge->outcome ? "true" : "false");
}

static json_t *encode_edge(const Drawing *drawing, const Edge *edge)
{
    const Branch *branch = branch_of(drawing, edge);
    g_autofree char *label = label_of(drawing->unit->source, edge);
    json_t *encoded =
        json_pack("{si si so ss}", "from", edge->from, "to", edge->to, "label",
                  runner_string(label), "status", mark_names[mark_of_edge(drawing, edge)]);

    if (branch == NULL)
        return encoded;

    json_t *about = reach_encode_branch(drawing->reach, drawing->unit, branch);

    json_object_set(about, "offer",
                    g_hash_table_lookup(drawing->offered,
                                        GUINT_TO_POINTER(branch_probe(drawing->unit, branch))));
    json_object_set_new(encoded, "branch", about);
    return encoded;
}

static json_t *draw(Drawing *drawing)
{
    const Source *source = drawing->unit->source;
    g_autoptr(Flow) flow = flow_new(source, drawing->region);
    g_autofree Mark *marks = g_new0(Mark, flow->vertices->len);
    g_autofree char *title = target_function_title(source, drawing->region);
    g_autofree char *target = target_of_function(source, drawing->region);
    json_t *nodes = json_array();
    json_t *edges = json_array();

    drawing->flow = flow;
    drawing->marks = marks;
    mark_vertices(drawing);
    for (guint i = 0; i < flow->vertices->len; i++)
        json_array_append_new(nodes, encode_vertex(drawing, i));
    for (guint i = 0; i < flow->edges->len; i++)
        json_array_append_new(edges, encode_edge(drawing, &g_array_index(flow->edges, Edge, i)));
    return json_pack("{so so so si so so}", "file", runner_string(source->path), "function",
                     runner_string(title), "target", runner_string(target), "line",
                     source_line(source, drawing->region->node->start), "nodes", nodes, "edges",
                     edges);
}

static GHashTable *map_offers(const Case *sought, const Reach *reach, const json_t *offers)
{
    GHashTable *offered = g_hash_table_new(NULL, NULL);
    guint32 probe;

    for (gsize i = json_array_size(offers); i-- > 0;) {
        const json_t *offer = json_array_get(offers, i);
        g_autoptr(GBytes) hits = offer_hits(offer, sought->codebase);

        for (HitCursor at = hits_walk(hits); hits_next(&at, &probe);)
            if (!reach_covers(reach, probe))
                g_hash_table_insert(offered, GUINT_TO_POINTER(probe), json_object_get(offer, "id"));
    }
    return offered;
}

static gboolean lay_over(const Case *sought, const Question *question, Hits **added, GError **error)
{
    json_auto_t *offer =
        offer_find(sought->cache, question->root,
                   scene_version(codebase_plain_scene(sought->codebase)), question->id, error);

    if (offer == NULL)
        return FALSE;
    *added = offer_hits(offer, sought->codebase);
    return *added != NULL || fail(error, DARN_ERROR_STALE,
                                  "test %s is out of date; run `darn amplify` again", question->id);
}

json_t *answer_graph(const Case *sought, const Question *question, GError **error)
{
    g_auto(Target) target = {0};

    if (g_strv_length(question->targets) != 1) {
        fail(error, DARN_ERROR_INVALID, "name one function, as FILE:FUNCTION or FILE:LINE");
        return NULL;
    }
    if (!target_parse(&target, sought->codebase, question, question->targets[0], error))
        return NULL;
    if (target.unit == NULL) {
        fail(error, DARN_ERROR_INVALID, "%s is a folder; name a function, as FILE:FUNCTION",
             question->targets[0]);
        return NULL;
    }

    g_autoptr(Reach) reach = reach_new(sought, question->test, error);
    g_autoptr(GBytes) added = NULL;

    if (reach == NULL || (question->id != NULL && !lay_over(sought, question, &added, error)))
        return NULL;

    json_auto_t *offers = offers_recall(sought, question->root, target.unit->source->path);
    g_autoptr(GHashTable) offered = map_offers(sought, reach, offers);

    return draw(&(Drawing){target.unit, target_region(&target), reach, added, .offered = offered});
}
