#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/place.h"
#include "client/render/report.h"

static void render(const Invocation *invocation, const json_t *report)
{
    if (member_count(report, "fixes") == 0) {
        render_report(invocation, report);
        return;
    }
    for (size_t i = 0; i < member_count(report, "fixes"); i++)
        render_fix_title(member_text(report, "root"), member_at(report, "fixes", i));
    new_paragraph();
    render_search(report);
    put_next(invocation, "show", member_text(member_at(report, "fixes", 0), "id"), "read the best");
    render_next_step(invocation, report);
}

static ExitStatus outcome(const json_t *report)
{
    return outcome_of_listing(report, "fixes");
}

const Command fixes_command = {
    .name = "fixes",
    .summary = "List every fix, best first",
    .method = METHOD_FIXES,
    .render = render,
    .outcome = outcome,
};
