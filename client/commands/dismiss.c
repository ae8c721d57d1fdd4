#include "client/member.h"
#include "client/render/place.h"

static void render(const Invocation *invocation, const json_t *result)
{
    const json_t *fix = json_object_get(result, "fix");

    put_line(STYLE_PLAIN, "Dismissed %s: %s", member_text(fix, "id"),
             member_text(fix, "description"));
    if (member_is(fix, "family", "test"))
        put_line(STYLE_PLAIN, "`darn amplify` will look for another.");
    else if (member_int(result, "others") > 0)
        put_next(invocation, "fixes", NULL, "see the others");
    else
        put_line(STYLE_PLAIN, "There is no other fix so far.");
}

const Command dismiss_command = {
    .name = "dismiss",
    .operands = "ID",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Never offer this fix, or this test, again",
    .method = METHOD_DISMISS,
    .operand_param = "id",
    .render = render,
};
