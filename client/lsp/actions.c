/* Code actions. A fix is offered where it applies and on the tests that it repairs, a decision on a
 * function whose behaviour has changed, and a new test on a branch that none takes. */
#include "client/lsp/changes.h"
#include "client/lsp/commands.h"
#include "client/lsp/features.h"
#include "client/lsp/page.h"
#include "client/member.h"
#include "client/render/coverage.h"

typedef struct {
    const Page *page;
    const json_t *report;
    json_int_t first, last; /* the lines asked about */
} Selection;

static bool has_fix(const Selection *selection, const json_t *fix)
{
    return range_is_on(page_fix_range(selection->page, fix), selection->first, selection->last);
}

static bool has_item(const Selection *selection, const json_t *item)
{
    return range_is_on(page_range(selection->page, item), selection->first, selection->last);
}

/* The names, as keys, of the tests that fail on the selected lines or that a fix there repairs. */
static json_t *tests_at_stake(const Selection *selection)
{
    json_t *tests = must(json_object());
    const json_t *item, *name;
    size_t i, j;

    json_array_foreach (json_object_get(selection->report, "failures"), i, item)
        if (has_item(selection, item))
            json_object_set_new(tests, member_text(item, "test"), json_true());
    json_array_foreach (json_object_get(selection->report, "fixes"), i, item)
        if (has_fix(selection, item))
            json_array_foreach (json_object_get(item, "repairs"), j, name)
                json_object_set_new(tests, json_string_value(name), json_true());
    return tests;
}

static bool repairs_any(const json_t *fix, const json_t *tests)
{
    for (size_t i = 0; i < member_count(fix, "repairs"); i++)
        if (json_object_get(tests, json_string_value(member_at(fix, "repairs", i))))
            return true;
    return false;
}

static json_t *quick_fix(const Selection *selection, const json_t *fix, bool is_first)
{
    json_t *edit = page_workspace_edit(selection->page->folder, fix);
    const bool likely = member_is(fix, "confidence", "likely");
    AUTO_FREE char *place =
        has_fix(selection, fix)
            ? format("%s", "")
            : format(" at %s:%lld", member_text(fix, "file"), member_int(fix, "line"));
    AUTO_FREE char *title = format("%s fix%s: %s", likely ? "Likely" : "Possible", place,
                                   member_text(fix, "description"));

    return edit ? json_pack("{ss ss sb so}", "title", title, "kind", "quickfix", "isPreferred",
                            is_first && likely, "edit", edit)
                : NULL;
}

/* Takes `title`. */
static void add_command(json_t *actions, const Selection *selection, const char *command,
                        const char *argument, char *title)
{
    AUTO_FREE char *owned = title;

    json_array_append_new(
        actions, json_pack("{ss ss so}", "title", owned, "kind", "quickfix", "command",
                           commands_refer(command, owned, selection->page->uri, argument)));
}

static bool wants_quick_fixes(const json_t *params)
{
    const json_t *only = json_object_get(json_object_get(params, "context"), "only");

    return !json_is_array(only) || lists(only, "quickfix");
}

static void add_fixes(json_t *actions, const Selection *selection)
{
    json_auto_t *tests = tests_at_stake(selection);
    const json_t *fix, *best_here = NULL;
    size_t i;

    json_array_foreach (json_object_get(selection->report, "fixes"), i, fix) {
        if (repairs_any(fix, tests))
            json_array_append_new(actions,
                                  quick_fix(selection, fix, json_array_size(actions) == 0));
        if (!best_here && has_fix(selection, fix))
            best_here = fix;
    }
    /* The daemon takes decisions only on what it has found in saved files. */
    if (best_here && !selection->page->folder->trial)
        add_command(actions, selection, COMMAND_DISMISS, member_text(best_here, "id"),
                    format("Dismiss: %s", member_text(best_here, "description")));
}

static void add_changes(json_t *actions, const Selection *selection)
{
    static const struct {
        const char *command, *title;
    } choices[] = {
        {COMMAND_ACCEPT, "Accept the new behaviour"},
        {COMMAND_PIN, "Accept, and add a test of the new behaviour"},
        {COMMAND_REJECT, "Add a test that demands the old behaviour"},
    };
    const json_t *change;
    size_t i;

    json_array_foreach (json_object_get(selection->report, "changes"), i, change)
        if (change_is_news(change, selection->report) && has_item(selection, change))
            for (size_t j = 0; j < COUNT(choices); j++)
                add_command(actions, selection, choices[j].command, member_text(change, "id"),
                            format("%s of %s", choices[j].title, member_text(change, "function")));
}

static Selection select_lines(const Page *page, const json_t *params)
{
    const json_t *range = json_object_get(params, "range");

    return (Selection){page, page ? folder_report(page->folder) : NULL, range_line(range),
                       member_int(json_object_get(range, "end"), "line")};
}

static void add_branches(const Inquiry *inquiry)
{
    const Selection selection = select_lines(inquiry->page, inquiry->params);
    json_auto_t *missed = coverage_missed_branches(inquiry);
    const json_t *branch;
    size_t i;

    json_array_foreach (missed, i, branch) {
        AUTO_FREE char *gap = describe_missed_branch(branch);

        if (range_is_on(page_range_at(inquiry->page, member_int(branch, "line"), 0),
                        selection.first, selection.last))
            add_command(inquiry->found, &selection, COMMAND_AMPLIFY, member_text(branch, "target"),
                        format("Add a test: %s", gap));
    }
    inquiry_reply(inquiry);
}

void actions_list(const Inquiry *inquiry)
{
    AUTO_PAGE Page *page =
        wants_quick_fixes(inquiry->params) ? page_of_request(inquiry->params, PAGE_SHOWN) : NULL;
    const Selection selection = select_lines(page, inquiry->params);

    add_fixes(inquiry->found, &selection);
    add_changes(inquiry->found, &selection);
    /* A fix does not wait for the daemon. */
    if (member_is(selection.report, "state", "green"))
        inquiry_look_up(inquiry, METHOD_COVERAGE, add_branches);
    else
        inquiry_reply(inquiry);
}
