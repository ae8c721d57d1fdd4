#include "client/render/coverage.h"

#include "client/member.h"
#include "client/render/place.h"

enum { TESTS_SHOWN = 20, PERCENT = 100, WELL_COVERED = 90, POORLY_COVERED = 60 };

static const char *const measures[] = {"lines", "branches", "functions"};

static void put_totals(const json_t *totals)
{
    for (size_t i = 0; i < COUNT(measures); i++) {
        const json_t *measure = json_object_get(totals, measures[i]);
        const long long covered = member_int(measure, "covered");
        const long long total = member_int(measure, "total");
        const long long percent = total > 0 ? PERCENT * covered / total : PERCENT;
        AUTO_FREE char *counts = format("%lld/%lld", covered, total);

        if (total == 0)
            put(STYLE_FAINT, "%4s %-13s", "-", "");
        else
            put(percent >= WELL_COVERED    ? STYLE_ADDED
                : percent < POORLY_COVERED ? STYLE_REMOVED
                                           : STYLE_PLAIN,
                "%3lld%% %-13s", percent, counts);
    }
}

static void put_rows(const json_t *result)
{
    const json_t *file;
    size_t index;

    put_line(STYLE_STRONG, "%-18s%-18s%-18s%s", "Lines", "Branches", "Functions", "File");
    json_array_foreach (json_object_get(result, "files"), index, file) {
        put_totals(json_object_get(file, "totals"));
        put_path(STYLE_PLAIN, member_text(result, "root"), member_text(file, "file"));
        end_line();
    }
    if (member_count(result, "files") > 1) {
        put_totals(json_object_get(result, "totals"));
        put_line(STYLE_STRONG, "in all");
    }
    if (member_int(result, "unseen") > 0) {
        put(STYLE_WARNING, "Not counted: ");
        put_count(member_int(result, "unseen"), "test", "tests");
        put_line(STYLE_PLAIN, " that cannot run with darn's probes.");
    }
}

static long long missed_in(const json_t *file)
{
    const json_t *branches = json_object_get(json_object_get(file, "totals"), "branches");

    return member_int(branches, "total") - member_int(branches, "covered");
}

void render_coverage_table(const Invocation *invocation, const json_t *result)
{
    const json_t *worst = member_at(result, "files", 0), *file;
    size_t index;

    if (!worst) {
        put_line(STYLE_PLAIN,
                 "There is no source file to measure; `darn doctor` says what was found.");
        return;
    }
    put_rows(result);
    json_array_foreach (json_object_get(result, "files"), index, file)
        if (missed_in(file) > missed_in(worst))
            worst = file;
    if (missed_in(worst) > 0) {
        new_paragraph();
        put_next_target(invocation, "coverage", member_text(result, "root"),
                        member_text(worst, "file"), "see what is missed");
    }
}

char *describe_missed_branch(const json_t *branch)
{
    static const struct {
        const char *kind, *never[2];
    } phrases[] = {
        {"condition", {"is never false", "is never true"}},
        {"presence", {"is never missing", "never has a value"}},
        {"items", {"never ends", "never has an item"}},
        {"case", {"", "is never entered"}},
        {"switch", {"always finds a case", ""}},
        {"catch", {"", "never catches"}},
    };

    for (size_t i = 0; i < COUNT(phrases); i++)
        if (member_is(branch, "kind", phrases[i].kind))
            return format("`%s` %s", member_text(branch, "code"),
                          phrases[i].never[member_flag(branch, "outcome")]);
    return format("`%s` is missed", member_text(branch, "code"));
}

/* A file's items by their line: an array of arrays, with null where a line has none. */
static json_t *by_line(const json_t *file, const char *member)
{
    json_t *table = must(json_array()), *item;
    size_t index;

    json_array_foreach (json_object_get(file, member), index, item) {
        const long long line = member_int(item, "line");

        while ((long long)json_array_size(table) <= line)
            json_array_append_new(table, json_null());
        if (json_is_null(json_array_get(table, (size_t)line)))
            json_array_set_new(table, (size_t)line, must(json_array()));
        json_array_append(json_array_get(table, (size_t)line), item);
    }
    return table;
}

/* Returns the first branch that it names. */
static const json_t *put_source_line(const json_t *line, const json_t *branches, long long number,
                                     const char *text)
{
    const json_t *first = NULL, *branch;
    const bool missed = line && !member_flag(line, "covered");
    size_t index;

    put(STYLE_FAINT, "%5lld ", number);
    if (!line)
        put(STYLE_PLAIN, "%6s", "");
    else if (missed || member_int(line, "tests") == 0)
        put(missed ? STYLE_BAD : STYLE_ADDED, "%6s", missed ? "never" : "load");
    else
        put(STYLE_ADDED, "%6lld", member_int(line, "tests"));
    put(STYLE_FAINT, " | ");
    put_line(missed ? STYLE_REMOVED : STYLE_PLAIN, "%s", text);
    json_array_foreach (branches, index, branch) {
        if (missed || member_flag(branch, "covered"))
            continue;
        put(STYLE_FAINT, "%12s | ", "");
        put(STYLE_WARNING, "^ %lld:%lld:%s ", number, member_int(branch, "column"),
            member_flag(branch, "outcome") ? "true" : "false");

        AUTO_FREE char *gap = describe_missed_branch(branch);

        put(STYLE_PLAIN, "%s", gap);
        end_line();
        first = first ? first : branch;
    }
    return first;
}

static void put_reaching_tests(const json_t *result, const json_t *file)
{
    const size_t count = member_count(file, "reached_by");

    new_paragraph();
    put(STYLE_STRONG, "Reached by ");
    put_count((long long)count, "test", "tests");
    put_line(STYLE_PLAIN, "%s", count > 0 ? ":" : ".");
    for (size_t i = 0; i < count && i < TESTS_SHOWN; i++) {
        put(STYLE_PLAIN, "    ");
        put_place(member_text(result, "root"), member_at(file, "reached_by", i));
        put_line(STYLE_PLAIN, "%s", member_text(member_at(file, "reached_by", i), "test"));
    }
    if (count > TESTS_SHOWN)
        put_line(STYLE_FAINT, "    ... and %zu more, which --json lists", count - TESTS_SHOWN);
}

void render_covered_source(const Invocation *invocation, const json_t *result)
{
    const json_t *file = member_at(result, "files", 0), *next = NULL;
    AUTO_FREE char *path = format("%s/%s", member_text(result, "root"), member_text(file, "file"));
    AUTO_FREE char *text = NULL;
    json_auto_t *lines = by_line(file, "lines");
    json_auto_t *branches = by_line(file, "branches");
    FILE *stream = fopen(path, "re");
    size_t room = 0;

    put_line(STYLE_STRONG, "%5s %6s", "Line", "Tests");
    for (long long number = 1; stream && getline(&text, &room, stream) >= 0; number++) {
        if (number < member_int(file, "first_line") || number > member_int(file, "last_line"))
            continue;
        text[strcspn(text, "\r\n")] = '\0';

        const json_t *missed =
            put_source_line(json_array_get(json_array_get(lines, (size_t)number), 0),
                            json_array_get(branches, (size_t)number), number, text);

        next = next ? next : missed;
    }
    if (stream)
        fclose(stream);
    new_paragraph();
    put_rows(result);
    if (json_object_get(file, "reached_by"))
        put_reaching_tests(result, file);
    if (next) {
        new_paragraph();
        put_next_target(invocation, "cfg", member_text(result, "root"), member_text(next, "target"),
                        "see its function's graph");
    }
}
