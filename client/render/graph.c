#include "client/render/graph.h"

#include "client/member.h"
#include "client/render/place.h"

static const struct {
    const char *status, *mark, *meaning;
    Style style;
} looks[] = {
    {"covered", "✓", "covered", STYLE_ADDED},
    {"uncovered", "✗", "not covered", STYLE_BAD},
    {"new", "+", "newly covered", STYLE_NOTE},
};

static void put_mark(const json_t *item)
{
    for (size_t i = 0; i < COUNT(looks); i++)
        if (member_is(item, "status", looks[i].status))
            put(looks[i].style, "%s ", looks[i].mark);
}

static void put_node(const json_t *node)
{
    const json_t *code;
    size_t index;
    AUTO_FREE char *name = format("[%lld]", member_int(node, "id"));

    put_mark(node);
    put(STYLE_STRONG, "%-6s", name);
    if (member_count(node, "code") == 0)
        put_line(STYLE_FAINT, "%6s%s", "", member_text(node, "kind"));
    json_array_foreach (json_object_get(node, "code"), index, code) {
        put(STYLE_FAINT, "%*lld  ", index > 0 ? 12 : 4, member_int(code, "line"));
        put(STYLE_PLAIN, "%s", member_text(code, "text"));
        put_line(STYLE_STRONG, "%s", member_is(node, "kind", "decision") ? "  ◇" : "");
    }
}

static void put_edge(const json_t *graph, const json_t *edge, bool is_last)
{
    const json_t *branch = json_object_get(edge, "branch");
    const json_t *to = member_at(graph, "nodes", (size_t)member_int(edge, "to"));
    const char *label = member_text(edge, "label");

    put(STYLE_FAINT, "%14s%s ", "", is_last ? "└─" : "├─");
    if (*label) {
        put_mark(edge);
        put(STYLE_PLAIN, "%-5s ", label);
    }
    put(STYLE_PLAIN, "→ [%lld]", member_int(to, "id"));
    if (member_is(to, "kind", "exit"))
        put(STYLE_FAINT, " exit");
    else
        put(STYLE_FAINT, " line %lld", member_int(to, "line"));
    if (member_int(branch, "tests") > 0) {
        put(STYLE_PLAIN, ", ");
        put_count(member_int(branch, "tests"), "test", "tests");
    } else if (branch && member_is(edge, "status", "uncovered")) {
        put(STYLE_WARNING, "  :%lld:%lld:%s", member_int(branch, "line"),
            member_int(branch, "column"), member_flag(branch, "outcome") ? "true" : "false");
        if (*member_text(branch, "offer"))
            put(STYLE_NOTE, "  test %s takes it", member_text(branch, "offer"));
    }
    end_line();
}

static void put_edges_from(const json_t *graph, long long id)
{
    const json_t *held = NULL, *edge;
    size_t index;

    json_array_foreach (json_object_get(graph, "edges"), index, edge) {
        if (member_int(edge, "from") != id)
            continue;
        if (held)
            put_edge(graph, held, false);
        held = edge;
    }
    /* What only leads to the next node needs no arrow. */
    if (held && (*member_text(held, "label") || member_int(held, "to") != id + 1))
        put_edge(graph, held, true);
}

void render_graph(const Invocation *invocation, const json_t *graph)
{
    const json_t *item;
    size_t index;
    const char *missed = NULL;
    long long branches = 0, covered = 0, gained = 0;

    json_array_foreach (json_object_get(graph, "edges"), index, item) {
        const bool is_branch = json_object_get(item, "branch") != NULL;

        branches += is_branch;
        covered += is_branch && member_is(item, "status", "covered");
        gained += is_branch && member_is(item, "status", "new");
        if (is_branch && !missed && member_is(item, "status", "uncovered"))
            missed = member_text(json_object_get(item, "branch"), "target");
    }
    put_place(member_text(graph, "root"), graph);
    put(STYLE_PLAIN, "%s: %lld of ", member_text(graph, "function"), covered);
    put_count(branches, "branch", "branches");
    put(STYLE_PLAIN, " covered");
    if (gained > 0)
        put(STYLE_NOTE, ", and %lld newly", gained);
    end_line();
    new_paragraph();
    json_array_foreach (json_object_get(graph, "nodes"), index, item) {
        put_node(item);
        put_edges_from(graph, member_int(item, "id"));
    }
    new_paragraph();
    for (size_t i = 0; i < COUNT(looks); i++) {
        put(looks[i].style, "%s ", looks[i].mark);
        put(STYLE_FAINT, "%s   ", looks[i].meaning);
    }
    put_line(STYLE_FAINT, "◇ decision");
    if (missed)
        put_next_target(invocation, "amplify", member_text(graph, "root"), missed,
                        "get a test for a missed branch");
}
