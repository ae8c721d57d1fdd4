/* Code lenses: the best fix for each group of failures, the behaviour of each edited function, the
 * state of each test, and the branches that no test takes. */
#include "client/lsp/changes.h"
#include "client/lsp/commands.h"
#include "client/lsp/editor.h"
#include "client/lsp/features.h"
#include "client/lsp/titles.h"
#include "client/member.h"
#include "client/render/coverage.h"
#include "client/render/fix.h"

/* Takes `range`, which may be NULL, and `title`. */
static void add_lens(json_t *lenses, const Page *page, json_t *range, char *title,
                     const char *command, const char *argument)
{
    AUTO_FREE char *owned = title;

    if (range)
        json_array_append_new(lenses,
                              json_pack("{so so}", "range", range, "command",
                                        commands_refer(command, owned, page->uri, argument)));
}

/* Where a check of unsaved text is shown, it has the last word on what fails. */
static const char *status_of(const Folder *folder, const json_t *test)
{
    const json_t *failure;
    size_t i;

    json_array_foreach (json_object_get(folder->trial, "failures"), i, failure)
        if (member_is(failure, "test", member_text(test, "test")))
            return "failed";
    return folder->trial && member_is(test, "status", "failed") ? "failed when saved"
                                                                : member_text(test, "status");
}

static void add_test(json_t *lenses, const Page *page, const json_t *test, json_int_t line)
{
    const char *status = status_of(page->folder, test);
    const char *mark = strcmp(status, "passed") == 0   ? "✓ "
                       : strcmp(status, "failed") == 0 ? "✗ "
                                                       : "";

    add_lens(lenses, page, page_range_at(page, line, 0), format("%s%s · Rerun", mark, status),
             COMMAND_RERUN, member_text(test, "test"));
}

static void add_fixes(json_t *lenses, const Page *page)
{
    const json_t *fixes = json_object_get(folder_report(page->folder), "fixes"), *fix;
    size_t i;

    json_array_foreach (fixes, i, fix)
        if (fix_breaks_ground(fix, fixes, i))
            add_lens(lenses, page, page_fix_range(page, fix),
                     format("Apply %s fix: %s", member_text(fix, "confidence"),
                            member_text(fix, "description")),
                     COMMAND_APPLY, member_text(fix, "id"));
}

static void add_changes(json_t *lenses, const Page *page)
{
    const json_t *report = folder_report(page->folder), *change;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change) {
        AUTO_FREE char *summary = change_summary(change);
        const bool can_accept = change_is_news(change, report);

        if (member_is(change, "verdict", "unchecked"))
            continue;
        add_lens(lenses, page, page_range(page, change),
                 format("%s%s", summary, can_accept ? " · Accept" : ""),
                 can_accept ? COMMAND_ACCEPT : "", member_text(change, "id"));
    }
}

/* One for each line. The code actions have the others. */
static void add_branches(const Inquiry *inquiry)
{
    json_auto_t *missed = coverage_missed_branches(inquiry);
    const json_t *branch;
    json_int_t last = 0;
    size_t i;

    json_array_foreach (missed, i, branch) {
        AUTO_FREE char *gap = describe_missed_branch(branch);
        const json_int_t line = member_int(branch, "line");

        if (line != last)
            add_lens(inquiry->found, inquiry->page, page_range_at(inquiry->page, line, 0),
                     format("%s · Add a test", gap), COMMAND_AMPLIFY,
                     member_text(branch, "target"));
        last = line;
    }
    inquiry_reply(inquiry);
}

static void add_tests(const Inquiry *inquiry)
{
    const Page *page = inquiry->page;
    const size_t count = page ? member_count(inquiry->result, "tests") : 0;
    json_auto_t *titles = count > 0 ? titles_index(page->text) : NULL;

    for (size_t i = 0; i < count; i++) {
        const json_t *test = member_at(inquiry->result, "tests", i);
        const json_int_t line = titles_take_line(titles, member_text(test, "test"));

        if (line > 0)
            add_test(inquiry->found, page, test, line);
    }
    /* Tests need no tests, and while one fails its fix is the thing to see. */
    if (page && count == 0 && member_is(folder_report(page->folder), "state", "green"))
        inquiry_look_up(inquiry, METHOD_COVERAGE, add_branches);
    else
        inquiry_reply(inquiry);
}

void lenses_list(const Inquiry *inquiry)
{
    AUTO_PAGE Page *page = page_of_request(inquiry->params, PAGE_SHOWN);

    if (page) {
        add_fixes(inquiry->found, page);
        if (json_array_size(inquiry->found) == 0)
            add_changes(inquiry->found, page);
    }
    inquiry_look_up(inquiry, METHOD_TESTS, add_tests);
}
