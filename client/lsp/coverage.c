/* darn's own requests, from which an editor draws coverage. docs/editors.md specifies them. */
#include "client/lsp/editor.h"
#include "client/lsp/features.h"
#include "client/lsp/show.h"
#include "client/member.h"
#include "client/render/graph.h"

static const json_t *file_of(const Inquiry *inquiry)
{
    return inquiry->page ? member_at(inquiry->result, "files", 0) : NULL;
}

enum { KEY_SIZE = 24 };

static const char *line_key(const json_t *item, char key[static KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "%lld", member_int(item, "line"));
    return key;
}

/* The lines, as keys, of the items that are not covered. */
static json_t *uncovered_lines(const json_t *items)
{
    json_t *lines = must(json_object());
    const json_t *item;
    size_t i;

    json_array_foreach (items, i, item)
        if (!member_flag(item, "covered"))
            json_object_set_new(lines, line_key(item, (char[KEY_SIZE]){0}), json_true());
    return lines;
}

static bool has_line(const json_t *set, const json_t *placed)
{
    return json_object_get(set, line_key(placed, (char[KEY_SIZE]){0})) != NULL;
}

json_t *coverage_missed_branches(const Inquiry *inquiry)
{
    json_auto_t *unreached = uncovered_lines(json_object_get(file_of(inquiry), "lines"));
    json_t *missed = must(json_array()), *branch;
    size_t i;

    json_array_foreach (json_object_get(file_of(inquiry), "branches"), i, branch)
        if (!member_flag(branch, "covered") && !has_line(unreached, branch))
            json_array_append(missed, branch);
    return missed;
}

/* A file without coverage, for whatever reason, has no marks. */
static void reply_marks(const Inquiry *inquiry)
{
    json_auto_t *partial = uncovered_lines(json_object_get(file_of(inquiry), "branches"));
    const json_t *line;
    size_t i;

    json_array_foreach (json_object_get(file_of(inquiry), "lines"), i, line) {
        json_auto_t *range = page_range_at(inquiry->page, member_int(line, "line"), 0);
        const char *reached = has_line(partial, line) ? "partial" : "covered";

        if (range)
            json_array_append_new(inquiry->found,
                                  json_pack("{sI ss}", "line", range_line(range), "status",
                                            member_flag(line, "covered") ? reached : "uncovered"));
    }
    inquiry_reply(inquiry);
}

void coverage_mark_lines(const Inquiry *inquiry)
{
    inquiry_look_up(inquiry, METHOD_COVERAGE, reply_marks);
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

    inquiry_ask(inquiry, METHOD_CFG,
                json_pack("{s[o] sO*}", "targets", protocol_pack_bytes(*given ? given : here), "id",
                          json_object_get(inquiry->params, "test")),
                reply_graph);
}

static void reply_tests(const Inquiry *inquiry)
{
    if (!inquiry->result) {
        inquiry_fail(inquiry);
        return;
    }

    AUTO_FREE char *summary = show_amplified(inquiry->result);

    editor_reply(inquiry->id, json_pack("{ss sO}", "summary", summary, "tests",
                                        json_object_get(inquiry->result, "tests")));
}

void coverage_find_tests(const Inquiry *inquiry)
{
    inquiry_ask(inquiry, METHOD_AMPLIFY,
                json_pack("{s[s]}", "targets", member_text(inquiry->params, "target")),
                reply_tests);
}
