#include "client/member.h"
#include "client/render/diff.h"
#include "client/render/place.h"

static void add_params(const Invocation *invocation, json_t *params)
{
    const char *word = invocation->operands[1];

    json_object_set_new(params, "id", protocol_pack_bytes(invocation->operands[0]));
    json_object_set_new(params, "wanted", json_boolean(strcmp(word, "wanted") == 0));
}

static bool check_operands(const Invocation *invocation, json_t **error)
{
    const char *word = invocation->operands[1];

    return strcmp(word, "wanted") == 0 || strcmp(word, "unwanted") == 0 ||
           error_set(error, RPC_INVALID_PARAMS, "say `wanted` or `unwanted`; see `darn help mark`");
}

static void render(const Invocation *invocation, const json_t *result)
{
    render_diff(member_text(result, "display"));
    new_paragraph();
    put_line(STYLE_GOOD, "Marked %s as %s.", invocation->operands[0], invocation->operands[1]);
    put_next(invocation, "repair", NULL, "search with it");
}

const Command mark_command = {
    .name = "mark",
    .operands = "INSTANCE wanted|unwanted",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Say whether a model should have an instance",
    .details = "`darn show` lists the instances that a fix rests on. This adds a command for one\n"
               "to the model, which every fix must then meet. `darn undo` takes it back.",
    .method = METHOD_MARK,
    .check = check_operands,
    .add_params = add_params,
    .render = render,
};
