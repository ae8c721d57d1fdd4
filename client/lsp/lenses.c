/* Code lenses: the state of each test, and the best fix for each group of failures. */
#include "client/lsp/commands.h"
#include "client/lsp/editor.h"
#include "client/lsp/features.h"
#include "client/lsp/titles.h"
#include "client/member.h"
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

static void add_tests(json_t *lenses, const Page *page, const json_t *tests)
{
    json_auto_t *titles = titles_index(page->text);
    const json_t *test;
    size_t i;

    json_array_foreach (tests, i, test) {
        const char *name = member_text(test, "test"), *status = member_text(test, "status");
        const char *mark = member_is(test, "status", "passed")   ? "✓ "
                           : member_is(test, "status", "failed") ? "✗ "
                                                                 : "";
        const json_int_t line = titles_take_line(titles, name);

        if (line > 0)
            add_lens(lenses, page, page_range_at(page, line, 0),
                     format("%s%s · Rerun", mark, status), COMMAND_RERUN, name);
    }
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

static void reply(const Inquiry *inquiry)
{
    json_t *lenses = must(json_array());

    if (inquiry->page) {
        add_fixes(lenses, inquiry->page);
        add_tests(lenses, inquiry->page, json_object_get(inquiry->result, "tests"));
    }
    editor_reply(inquiry->id, lenses);
}

void lenses_list(const Inquiry *inquiry)
{
    inquiry_ask(inquiry, METHOD_TESTS, inquiry->page ? inquiry->page->file : "", reply);
}
