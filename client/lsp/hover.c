/* Hovers: the diff and the evidence of the fixes on a line, and of those for a test that fails
 * there; and on an edited function, how its behaviour compares. */
#include "client/lsp/changes.h"
#include "client/lsp/features.h"
#include "client/lsp/page.h"
#include "client/lsp/prose.h"
#include "client/member.h"

enum { FIXES_SHOWN = 2, TESTS_SHOWN = 5 };

/* The lines around a change are in view already, and so is the file's name if there is only one. */
static char *abridge(const char *diff)
{
    const char *hunk = strstr(diff, "\n@@"), *body = hunk ? strchr(hunk + 1, '\n') : NULL;
    const char *line = body && !strstr(body, "\n@@") ? body + 1 : diff;
    char *kept = must(malloc(strlen(diff) + 1)), *end = kept;

    for (size_t length; *line; line += length) {
        length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (*line != ' ' && *line != '\\')
            end = mempcpy(end, line, length);
    }
    *end = '\0';
    return kept;
}

static void describe_fix(Prose *prose, const json_t *fix)
{
    const size_t repairs = member_count(fix, "repairs");
    AUTO_FREE char *diff = abridge(member_text(fix, "display"));

    prose_heading(prose, "%s fix at %s:%lld: %s",
                  member_is(fix, "confidence", "likely") ? "Likely" : "Possible",
                  member_text(fix, "file"), member_int(fix, "line"),
                  member_text(fix, "description"));
    prose_code(prose, "diff", diff);
    for (size_t i = 0; i < repairs && i < TESTS_SHOWN; i++)
        prose_item(prose, "Repairs: %s", json_string_value(member_at(fix, "repairs", i)));
    if (repairs > TESTS_SHOWN)
        prose_item(prose, "Repairs %zu more", repairs - TESTS_SHOWN);
    for (size_t i = 0; i < member_count(fix, "evidence"); i++)
        prose_item(prose, "%s", json_string_value(member_at(fix, "evidence", i)));
}

static bool repairs_test_on(const Page *page, const json_t *fix, json_int_t line)
{
    const json_t *failure, *name;
    size_t i, j;

    json_array_foreach (json_object_get(folder_report(page->folder), "failures"), i, failure)
        if (range_is_on(page_range(page, failure), line, line))
            json_array_foreach (json_object_get(fix, "repairs"), j, name)
                if (json_equal(name, json_object_get(failure, "test")))
                    return true;
    return false;
}

static void describe_fixes(Prose *prose, const Page *page, json_int_t line)
{
    const json_t *fix;
    size_t i, shown = 0;

    json_array_foreach (json_object_get(folder_report(page->folder), "fixes"), i, fix) {
        json_auto_t *edit = shown < FIXES_SHOWN ? page_workspace_edit(page->folder, fix) : NULL;

        if (edit && (range_is_on(page_fix_range(page, fix), line, line) ||
                     repairs_test_on(page, fix, line))) {
            describe_fix(prose, fix);
            shown++;
        }
    }
}

static void describe_changes(Prose *prose, const Page *page, json_int_t line)
{
    const json_t *change;
    size_t i;

    json_array_foreach (json_object_get(folder_report(page->folder), "changes"), i, change)
        if (range_is_on(page_range(page, change), line, line))
            change_describe(change, prose);
}

json_t *hover_describe(const json_t *params)
{
    AUTO_PAGE Page *page = page_of_request(params, PAGE_SHOWN);
    const json_int_t line = member_int(json_object_get(params, "position"), "line");
    Prose prose;

    if (!page)
        return NULL;
    prose_begin(&prose);
    describe_fixes(&prose, page, line);
    describe_changes(&prose, page, line);

    json_t *contents = prose_end(&prose);

    return contents ? json_pack("{so}", "contents", contents) : NULL;
}
