#include "client/member.h"
#include "client/render/tests.h"

#include <limits.h>

static void add_params(const Invocation *invocation, json_t *params)
{
    command_add_targets(invocation, params);
    if (invocation->options[OPTION_WRITE])
        json_object_set_new(params, "write", json_true());
    if (invocation->options[OPTION_ANYWAY])
        json_object_set_new(params, "anyway", json_true());
    if (invocation->options[OPTION_TOGETHER])
        json_object_set_new(params, "together", json_true());
    if (invocation->options[OPTION_SORT])
        json_object_set_new(params, "sort", protocol_pack_bytes(invocation->options[OPTION_SORT]));
}

static ExitStatus outcome(const json_t *result)
{
    return member_count(result, "tests") > 0 ? EXIT_GREEN : EXIT_RED;
}

const Command amplify_command = {
    .name = "amplify",
    .operands = "[FILE[:FUNCTION|:LINE[:true|:false]]|MUTANT...]",
    .max_operands = INT_MAX,
    .options = TAKES(OPTION_WRITE) | TAKES(OPTION_TEST) | TAKES(OPTION_TIMEOUT) |
               TAKES(OPTION_ANYWAY) | TAKES(OPTION_TOGETHER) | TAKES(OPTION_SORT),
    .summary = "Write tests for branches that the suite misses",
    .details =
        "A branch gets up to three tests, and each missed branch of a function, a file or a\n"
        "folder gets one. A survivor's id from `darn mutants` gets a test that kills it.\n"
        "Without a target it takes all the code, or what the --test that it starts from\n"
        "reaches. Every test has passed in a private copy; only --write or `darn apply`\n"
        "changes your files.",
    .option_help = {[OPTION_TIMEOUT] = "search this long for inputs"},
    .method = METHOD_AMPLIFY,
    .sends_env = true,
    .reports_progress = true,
    .activity = "Looking for inputs and proving tests",
    .add_params = add_params,
    .render = render_tests,
    .outcome = outcome,
};
