/* darn's own requests, from which an editor draws coverage. docs/editors.md specifies them. */
#include "client/lsp/editor.h"
#include "client/lsp/features.h"
#include "client/member.h"
#include "client/render/graph.h"

static const char *status_of(const json_t *file, const json_t *line)
{
    const json_t *branch;
    size_t i;

    if (!member_flag(line, "covered"))
        return "uncovered";
    json_array_foreach (json_object_get(file, "branches"), i, branch)
        if (member_int(branch, "line") == member_int(line, "line") &&
            !member_flag(branch, "covered"))
            return "partial";
    return "covered";
}

/* A file without coverage, for whatever reason, has no marks. */
static void reply_marks(const Inquiry *inquiry)
{
    const json_t *file = inquiry->page ? member_at(inquiry->result, "files", 0) : NULL, *line;
    json_t *marks = must(json_array());
    size_t i;

    json_array_foreach (json_object_get(file, "lines"), i, line) {
        json_auto_t *range = page_range_at(inquiry->page, member_int(line, "line"), 0);

        if (range)
            json_array_append_new(marks,
                                  json_pack("{sI ss}", "line",
                                            member_int(json_object_get(range, "start"), "line"),
                                            "status", status_of(file, line)));
    }
    editor_reply(inquiry->id, marks);
}

void coverage_mark_lines(const Inquiry *inquiry)
{
    inquiry_ask(inquiry, METHOD_COVERAGE, inquiry->page ? inquiry->page->file : "", reply_marks);
}

static void reply_graph(const Inquiry *inquiry)
{
    json_auto_t *error = NULL;
    const json_t *graph = inquiry->result;
    AUTO_FREE char *svg = graph ? graph_to_svg(graph, &error) : NULL;

    if (svg)
        editor_reply(inquiry->id,
                     json_pack("{ss ss ss}", "function", member_text(graph, "function"), "target",
                               member_text(graph, "target"), "svg", svg));
    else
        inquiry_fail(error ? &(Inquiry){.id = inquiry->id, .error = error} : inquiry);
}

void coverage_draw_graph(const Inquiry *inquiry)
{
    const char *given = member_text(inquiry->params, "target");
    AUTO_FREE char *here =
        format("%s:%lld", inquiry->page ? inquiry->page->file : "",
               member_int(json_object_get(inquiry->params, "position"), "line") + 1);

    inquiry_ask(inquiry, METHOD_CFG, *given ? given : here, reply_graph);
}
