#include "client/command.h"
#include "client/member.h"
#include "client/output.h"

/* As wide as the longest level, and a space. */
#define INDENT "        "

static void render_check(const json_t *check)
{
    Style style = STYLE_NOTE;

    if (member_is(check, "level", "ok"))
        style = STYLE_GOOD;
    else if (member_is(check, "level", "missing"))
        style = STYLE_BAD;
    put(style, "%-*s", (int)strlen(INDENT), member_text(check, "level"));
    put(STYLE_STRONG, "%s: ", member_text(check, "subject"));
    put_text(member_text(check, "detail"), INDENT, NO_LIMIT);
    put_text(member_text(check, "advice"), INDENT, NO_LIMIT);
}

static void render(const Invocation *invocation, const json_t *result)
{
    (void)invocation;
    put(STYLE_STRONG, "%s", member_text(result, "root"));
    put_line(STYLE_PLAIN, " (%s)", member_flag(result, "watched") ? "watched" : "not watched");
    for (size_t i = 0; i < member_count(result, "checks"); i++)
        render_check(member_at(result, "checks", i));
}

static ExitStatus outcome(const json_t *result)
{
    for (size_t i = 0; i < member_count(result, "checks"); i++)
        if (member_is(member_at(result, "checks", i), "level", "missing"))
            return EXIT_RED;
    return EXIT_GREEN;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "Show what was detected, and how to get what is missing",
    .details = "It runs none of the folder's code.",
    .method = METHOD_DOCTOR,
    .sends_env = true,
    .render = render,
    .outcome = outcome,
};
