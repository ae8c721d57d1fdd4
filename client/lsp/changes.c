#include "client/lsp/changes.h"

#include "client/member.h"
#include "client/render/changes.h"

bool change_is_news(const json_t *change, const json_t *report)
{
    return change_is_open(change) && member_count(report, "fixes") == 0;
}

char *change_summary(const json_t *change)
{
    const long long inputs = member_int(change, "inputs");

    if (member_is(change, "verdict", "same"))
        return format("Same behaviour on %lld %s", inputs, inputs == 1 ? "input" : "inputs");
    if (member_is(change, "verdict", "unchecked"))
        return format("Behaviour not checked");
    return format(*member_text(change, "restores") ? "Earlier behaviour restored"
                                                   : "Behaviour changed");
}

void change_describe(const json_t *change, Prose *prose)
{
    const json_t *witness = json_object_get(change, "witness"), *domain;
    AUTO_FREE char *summary = change_summary(change);
    size_t i;

    prose_heading(prose, "%s: %s", member_text(change, "function"), summary);
    if (json_is_object(witness)) {
        prose_code(prose, "", member_text(witness, "call"));
        prose_item(prose, "Before: %s", member_text(witness, "before"));
        prose_item(prose, "Now: %s", member_text(witness, "after"));
    }
    if (*member_text(change, "reason"))
        prose_item(prose, "%s", member_text(change, "reason"));
    json_array_foreach (json_object_get(change, "domains"), i, domain)
        prose_item(prose, "Differs in: %s", json_string_value(domain));
}
