#include "client/render/tests.h"

#include "client/member.h"
#include "client/render/place.h"

enum { TESTS_SHOWN = 12, MISSES_SHOWN = 12, NAMES_SHOWN = 5, PERCENT = 100 };

static void put_target(Style style, const json_t *result, const char *target)
{
    if (strchr(target, ':'))
        put_path(style, member_text(result, "root"), target);
    else
        put(style, "mutant %s", target);
}

static void put_gain(const json_t *gain)
{
    put_count(member_int(gain, "branches"), "branch", "branches");
    put(STYLE_PLAIN, " and ");
    put_count(member_int(gain, "lines"), "line", "lines");
}

static void put_heading(const json_t *result, const json_t *test)
{
    put(STYLE_GOOD, "test %s", member_text(test, "id"));
    put(STYLE_PLAIN, " for ");
    put_target(STYLE_STRONG, result, json_string_value(member_at(test, "covers", 0)));
    put(STYLE_PLAIN, " adds ");
    put_gain(json_object_get(test, "gain"));
    put(STYLE_PLAIN, ", in %s", member_flag(test, "creates") ? "a new " : "");
    put_path(STYLE_PLAIN, member_text(result, "root"), member_text(test, "file"));
    put_line(STYLE_FAINT, "%s", member_flag(test, "best") ? "" : " (an alternative)");
}

static void put_tests(const json_t *result)
{
    const json_t *test;
    size_t index;

    json_array_foreach (json_object_get(result, "tests"), index, test) {
        if (index <= TESTS_SHOWN)
            new_paragraph();
        put_heading(result, test);
        if (index >= TESTS_SHOWN)
            continue;
        put_text(member_text(test, "code"), "    ", NO_LIMIT);
        if (json_is_false(json_object_get(test, "sensitive")))
            put_line(STYLE_WARNING, "It would also pass if the branch went the other way: darn "
                                    "found no input on which that shows.");
    }
}

static void put_covered(const json_t *result, const json_t *goal)
{
    const size_t count = member_count(goal, "reached_by");

    new_paragraph();
    put_target(STYLE_STRONG, result, member_text(goal, "target"));
    put_line(STYLE_PLAIN, " is %s already%s",
             member_is(goal, "kind", "mutant") ? "killed" : "covered",
             count > 0 ? ", by" : ", while its file loads.");
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        const json_t *test = member_at(goal, "reached_by", i);

        put(STYLE_PLAIN, "    %s  ", member_text(test, "test"));
        put_path(STYLE_FAINT, member_text(result, "root"), member_text(test, "file"));
        end_line();
    }
    if (count > NAMES_SHOWN)
        put_line(STYLE_FAINT, "    ... and %zu more", count - NAMES_SHOWN);
}

static void put_missed(const json_t *result, const json_t *goal)
{
    new_paragraph();
    put(STYLE_WARNING, "no test");
    put(STYLE_PLAIN, " for ");
    put_target(STYLE_STRONG, result, member_text(goal, "target"));
    put_line(STYLE_PLAIN, ": %s", member_text(goal, "reason"));
    if (*member_text(goal, "nearest")) {
        put(STYLE_FAINT, "    nearest: ");
        put_line(STYLE_PLAIN, "%s", member_text(goal, "nearest"));
    }
}

/* Returns how many were missed. */
static size_t put_goals(const json_t *result)
{
    const json_t *goal;
    size_t index, missed = 0;

    json_array_foreach (json_object_get(result, "goals"), index, goal) {
        if (member_is(goal, "status", "covered"))
            put_covered(result, goal);
        else if (member_is(goal, "status", "missed") && missed++ < MISSES_SHOWN)
            put_missed(result, goal);
    }
    if (missed > MISSES_SHOWN)
        put_line(STYLE_FAINT, "... and %zu more, which --json lists", missed - MISSES_SHOWN);
    return missed;
}

static bool searched_in_vain(const json_t *result)
{
    for (size_t i = 0; i < member_count(result, "goals"); i++)
        if (member_flag(member_at(result, "goals", i), "searched"))
            return true;
    return false;
}

static void put_total(const json_t *result)
{
    const json_t *gain = json_object_get(result, "gain");
    const json_t *branches = json_object_get(result, "branches");
    const double covered = (double)member_int(branches, "covered");
    const double total = (double)member_int(branches, "total");

    if (member_count(result, "written") > 0) {
        put(STYLE_GOOD, "Wrote ");
        put_count((long long)member_count(result, "written"), "test", "tests");
        put(STYLE_PLAIN, ", for ");
    } else {
        put(STYLE_PLAIN, "The best would add ");
    }
    put_gain(gain);
    if (member_int(gain, "branches") > 0)
        put(STYLE_PLAIN, ": from %.1f%% of all branches to %.1f%%", PERCENT * covered / total,
            PERCENT * (covered + (double)member_int(gain, "branches")) / total);
    put_line(STYLE_PLAIN, ".");
}

void render_tests(const Invocation *invocation, const json_t *result)
{
    const json_t *first = member_at(result, "tests", 0);

    put_tests(result);

    const size_t missed = put_goals(result);

    new_paragraph();
    if (first) {
        put_total(result);
        put_line(STYLE_PLAIN, "The tests expect what the code does now; check that this is right.");
    }
    if (member_count(result, "written") > 0)
        put_next(invocation, "undo", NULL, "take them back");
    else if (first)
        put_next(invocation, "apply", member_text(first, "id"), "add one");
    if (first && member_count(result, "tests") > 1 && member_count(result, "written") == 0)
        put_line(STYLE_PLAIN, "To add the best for each target, run this again with --write.");
    if (searched_in_vain(result))
        put_line(STYLE_PLAIN, "Where no input was found, a --timeout searches for longer.");
    if (first || missed > 0)
        return;
    if (member_count(result, "goals") > 0)
        put_line(STYLE_PLAIN, "To get a test all the same, add --anyway.");
    else
        put_line(STYLE_GOOD, "The tests take every branch there already.");
}
