#include "client/render/report.h"

#include "client/member.h"
#include "client/progress.h"
#include "client/render/changes.h"
#include "client/render/fix.h"
#include "client/render/model.h"
#include "client/render/place.h"

enum { FINDINGS_SHOWN = 5, MESSAGE_LINES = 8, PROBLEM_LINES = 20, FIXES_SHOWN = 5 };

#define INDENT "    "

static const struct {
    const char *member, *label;
    Style style;
} test_lists[] = {
    {"blocked", "blocked", STYLE_WARNING},
    {"flaky", "flaky", STYLE_WARNING},
    {"failures", "failed", STYLE_BAD},
};

static bool is_red(const json_t *report)
{
    return member_is(report, "state", "red");
}

static bool is_unwritten(const json_t *report)
{
    for (size_t i = 0; i < member_count(report, "failures"); i++)
        if (!member_flag(member_at(report, "failures", i), "unwritten"))
            return false;
    return member_count(report, "failures") > 0;
}

/* In a folder that is not watched, the timeout ends the work as well as the wait. */
static bool is_working(const json_t *report)
{
    return member_flag(report, "busy") &&
           (member_flag(report, "watched") || !member_flag(report, "timed_out"));
}

static void put_remainder(const json_t *report, const char *member, const char *label)
{
    const size_t count = member_count(report, member);

    if (count > FINDINGS_SHOWN)
        put_line(STYLE_FAINT, "... and %zu more %s, which --json lists", count - FINDINGS_SHOWN,
                 label);
}

static void render_problems(const json_t *report)
{
    const bool fatal =
        member_is(report, "state", "broken") || member_is(report, "state", "unknown");

    for (size_t i = 0; i < member_count(report, "problems") && i < FINDINGS_SHOWN; i++) {
        const json_t *problem = member_at(report, "problems", i);

        put_place(member_text(report, "root"), problem);
        put(fatal ? STYLE_BAD : STYLE_WARNING, "%s: ", fatal ? "error" : "warning");
        put_text(member_text(problem, "message"), INDENT, PROBLEM_LINES);
    }
    put_remainder(report, "problems", "like these");
}

void render_findings(const json_t *report)
{
    render_problems(report);
    for (size_t list = 0; list < COUNT(test_lists); list++) {
        const char *member = test_lists[list].member, *label = test_lists[list].label;

        for (size_t i = 0; i < member_count(report, member) && i < FINDINGS_SHOWN; i++) {
            const json_t *test = member_at(report, member, i);

            put_place(member_text(report, "root"), test);
            put(test_lists[list].style, "%s: ", label);
            put(STYLE_PLAIN, "%s", member_text(test, "test"));
            put_line(STYLE_FAINT, "%s",
                     member_flag(test, "unwritten") ? " (its code is not written yet)" : "");
            put_text(member_text(test, "message"), INDENT, MESSAGE_LINES);
        }
        put_remainder(report, member, label);
    }
}

static void render_suspect(const char *root, const json_t *suspect)
{
    static const struct {
        const char *member, *phrase;
    } signs[] = {
        {"edited", "edited since the tests last passed"},
        {"on_stack", "on a failure's stack"},
        {"hinted", "named in a test's title"},
    };

    put_place(root, suspect);
    put(STYLE_NOTE, "suspect: ");
    put(STYLE_PLAIN, "reached by ");
    put_count(member_int(suspect, "failing"), "failing test", "failing tests");
    put(STYLE_PLAIN, " and ");
    put_count(member_int(suspect, "passing"), "passing", "passing");
    for (size_t i = 0; i < COUNT(signs); i++)
        if (member_flag(suspect, signs[i].member))
            put(STYLE_PLAIN, "; %s", signs[i].phrase);
    end_line();
    put_text(member_text(suspect, "code"), INDENT, 1);
}

void render_suspects(const json_t *report, size_t limit)
{
    for (size_t i = 0; i < member_count(report, "suspects") && i < limit; i++) {
        if (i == 0)
            new_paragraph();
        render_suspect(member_text(report, "root"), member_at(report, "suspects", i));
    }
}

void put_state(const json_t *item, int width)
{
    static const Style styles[] = {
        [EXIT_GREEN] = STYLE_GOOD, [EXIT_RED] = STYLE_BAD, [EXIT_TROUBLE] = STYLE_WARNING};

    put(styles[outcome_of_report(item)], "%-*s", width, member_text(item, "state"));
}

static const char *reason_for_no_verdict(const json_t *report)
{
    if (member_is(report, "state", "broken"))
        return "the code does not parse or build";
    if (is_working(report))
        return "the tests are still running";
    if (member_flag(report, "timed_out"))
        return "the time ran out before the tests ended";
    return "there is no verdict on these files";
}

void render_verdict(const json_t *report)
{
    static const char *const outcomes[] = {"failed", "passed", "skipped", "flaky", "blocked"};
    const json_t *tests = json_object_get(report, "tests");
    const json_t *testing = json_object_get(report, "testing");
    const char *separator = ": ";

    put_state(report, 0);
    if (is_red(report) || member_is(report, "state", "green")) {
        for (size_t i = 0; i < COUNT(outcomes); i++) {
            if (member_int(tests, outcomes[i]) == 0)
                continue;
            put(STYLE_PLAIN, "%s", separator);
            put_count(member_int(tests, outcomes[i]), outcomes[i], outcomes[i]);
            separator = ", ";
        }
    } else {
        put(STYLE_PLAIN, ": %s", reason_for_no_verdict(report));
    }
    if (json_is_object(testing)) {
        AUTO_FREE char *run = progress_describe_run(testing);

        put(STYLE_FAINT, " (%s %s)", is_working(report) ? "so far," : "stopped after", run);
    }
    put_line(STYLE_WARNING, "%s", member_flag(report, "paused") ? " (paused)" : "");
}

static void render_attempts(const json_t *search)
{
    enum { FAMILIES_SHOWN = 12, FAMILIES_PER_LINE = 3 };
    const size_t count = member_count(search, "tried");

    for (size_t i = 0; i < count && i < FAMILIES_SHOWN; i++) {
        const json_t *attempt = member_at(search, "tried", i);
        const bool ends_line = i + 1 == count || (i + 1) % FAMILIES_PER_LINE == 0;

        put(STYLE_FAINT, "%s%s (%lld)%s", i % FAMILIES_PER_LINE == 0 ? INDENT : " ",
            member_text(attempt, "family"), member_int(attempt, "candidates"),
            i + 1 < count ? "," : "");
        if (ends_line)
            end_line();
    }
    if (count > FAMILIES_SHOWN)
        put_line(STYLE_FAINT, INDENT "and %zu more kinds of edit", count - FAMILIES_SHOWN);
}

void render_search(const json_t *report)
{
    const json_t *search = json_object_get(report, "search");
    const long long fixes = (long long)member_count(report, "fixes");
    const long long candidates = member_int(search, "candidates");

    if (!is_red(report))
        return;
    if (fixes == 0 && candidates == 0 && is_unwritten(report)) {
        put_line(STYLE_PLAIN,
                 "darn is not searching for a fix, since the code is not written yet.");
        return;
    }
    if (fixes == 0 && member_int(report, "withheld") > 0) {
        put_line(STYLE_PLAIN, "Hint: there is a fix that starts at the place above.");
        return;
    }
    if (fixes > 0)
        put_count(fixes, "fix", "fixes");
    else
        put(STYLE_PLAIN, "No fix");
    if (candidates > 0) {
        put(STYLE_PLAIN, " among ");
        put_count(candidates, "candidate", "candidates");
    }
    if (is_working(report))
        put(STYLE_PLAIN, " so far; still searching");
    else if (fixes == 0 && !member_flag(search, "complete"))
        put(STYLE_PLAIN, "; the search %s", candidates > 0 ? "stopped early" : "has not run");
    put_line(STYLE_PLAIN, ".");
    if (fixes == 0)
        render_attempts(search);
}

static void put_longer_repair(const Invocation *invocation)
{
    enum { LONG_SECONDS = 300 };
    const long doubled = 2 * (long)invocation->timeout;
    AUTO_FREE char *seconds = format("%ld", doubled > LONG_SECONDS ? doubled : LONG_SECONDS);

    put_next(invocation, "repair --timeout", seconds, "give it longer");
}

/* A problem that says what to type knows better than a guess made here. */
static bool names_a_command(const json_t *report)
{
    return strstr(member_text(member_at(report, "problems", 0), "message"), "`darn ") != NULL;
}

void render_next_step(const Invocation *invocation, const json_t *report)
{
    const bool unknown = member_is(report, "state", "unknown");

    if (member_count(report, "fixes") == 0 &&
        (member_int(report, "withheld") > 0 || (is_red(report) && names_a_command(report))))
        return;
    if (member_count(report, "fixes") > 0)
        put_next(invocation, "apply", member_text(member_at(report, "fixes", 0), "id"),
                 "apply the best");
    else if (member_flag(report, "paused"))
        put_next(invocation, "resume", NULL, "test saves again");
    else if (is_working(report))
        put_next(invocation, "status --wait", NULL,
                 member_is(report, "state", "green") ? "wait for the checks that follow"
                                                     : "wait for the result");
    else if (member_flag(report, "timed_out") ||
             (is_red(report) && !member_flag(json_object_get(report, "search"), "complete")))
        put_longer_repair(invocation);
    else if (is_red(report) && member_count(report, "suspects") > 0)
        put_next(invocation, "why", NULL, "see more suspects");
    else if (member_count(report, "blocked") > 0 || (unknown && !names_a_command(report)))
        put_next(invocation, "doctor", NULL, "see what is missing");
    else if (first_open_change(report))
        put_next(invocation, "accept", member_text(first_open_change(report), "id"),
                 "say that the change is intended");
}

void render_report(const Invocation *invocation, const json_t *report)
{
    render_findings(report);
    if (!is_red(report))
        render_open_changes(report, FINDINGS_SHOWN);
    if (member_count(report, "fixes") > 0)
        render_fixes(report, FIXES_SHOWN);
    else
        render_suspects(report, SUSPECTS_IN_REPORT);
    render_models(report);
    new_paragraph();
    render_verdict(report);
    render_search(report);
    render_next_step(invocation, report);
}
