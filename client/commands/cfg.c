#include "client/render/graph.h"
#include "client/render/picture.h"

static void render(const Invocation *invocation, const json_t *graph)
{
    const char *picture = json_string_value(json_object_get(graph, "picture"));

    if (picture)
        fputs(picture, stdout);
    else
        render_graph(invocation, graph);
}

static void add_params(const Invocation *invocation, json_t *params)
{
    command_add_targets(invocation, params);
    if (invocation->options[OPTION_WITH])
        json_object_set_new(params, "id", protocol_pack_bytes(invocation->options[OPTION_WITH]));
}

static bool add_picture(const Invocation *invocation, json_t *graph, json_t **error)
{
    return picture_add(invocation, graph, graph_to_dot, error);
}

const Command cfg_command = {
    .name = "cfg",
    .operands = "FILE:FUNCTION",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(OPTION_DOT) | TAKES(OPTION_SVG) | TAKES(OPTION_TEST) | TAKES(OPTION_WITH),
    .summary = "Show a function's control-flow graph and its coverage",
    .details = "FILE:LINE names the function around that line, and FILE alone its top level.",
    .method = METHOD_CFG,
    .sends_env = true,
    .reports_progress = true,
    .add_params = add_params,
    .amend = add_picture,
    .render = render,
};
