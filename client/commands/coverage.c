#include "client/render/coverage.h"
#include "client/member.h"
#include "client/render/lcov.h"

#include <limits.h>

/* The table of all files needs none of their lines. */
static void add_params(const Invocation *invocation, json_t *params)
{
    command_add_targets(invocation, params);
    if (invocation->operand_count == 0 && !invocation->options[OPTION_LCOV] &&
        !invocation->options[OPTION_JSON])
        json_object_set_new(params, "brief", json_true());
}

static void render(const Invocation *invocation, const json_t *result)
{
    if (invocation->options[OPTION_LCOV])
        render_lcov(result);
    else if (invocation->operand_count > 0 && member_count(result, "files") == 1)
        render_covered_source(invocation, result);
    else
        render_coverage_table(invocation, result);
}

static ExitStatus outcome(const json_t *result)
{
    return member_count(result, "files") > 0 ? EXIT_GREEN : EXIT_RED;
}

const Command coverage_command = {
    .name = "coverage",
    .operands = "[PATH...]",
    .max_operands = INT_MAX,
    .options = TAKES(OPTION_LCOV) | TAKES(OPTION_TEST),
    .summary = "Show which lines and branches the tests reach",
    .details = "One file is shown line by line. FILE:LINE and FILE:FUNCTION also name the tests\n"
               "that get there. Only the tests that a change has outdated are run.",
    .method = METHOD_COVERAGE,
    .sends_env = true,
    .reports_progress = true,
    .add_params = add_params,
    .render = render,
    .outcome = outcome,
};
