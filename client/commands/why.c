#include "client/member.h"
#include "client/render/place.h"
#include "client/render/report.h"

enum { SUSPECTS_SHOWN = 10 };

static void add_params(const Invocation *invocation, json_t *params)
{
    const char *formula = invocation->options[OPTION_FORMULA];

    if (formula)
        json_object_set_new(params, "formula", protocol_pack_bytes(formula));
}

static void render(const Invocation *invocation, const json_t *report)
{
    if (member_count(report, "suspects") == 0) {
        render_report(invocation, report);
        return;
    }
    render_suspects(report, SUSPECTS_SHOWN);
    new_paragraph();
    render_verdict(report);
    render_search(report);
    if (member_count(report, "fixes") > 0)
        put_next(invocation, "show", NULL, "read the best");
}

static ExitStatus outcome(const json_t *report)
{
    return outcome_of_listing(report, "suspects");
}

const Command why_command = {
    .name = "why",
    .options = TAKES(OPTION_FORMULA),
    .summary = "Show the most suspicious lines, with the evidence",
    .method = METHOD_WHY,
    .add_params = add_params,
    .render = render,
    .outcome = outcome,
};
