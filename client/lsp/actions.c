/* Quick fixes. They are offered where a fix applies, and on the tests that it repairs. */
#include "client/lsp/commands.h"
#include "client/lsp/features.h"
#include "client/lsp/page.h"
#include "client/member.h"
#include "client/memory.h"

typedef struct {
    const Page *page;
    const json_t *report;
    json_int_t first, last; /* the lines asked about */
} Selection;

static bool has_fix(const Selection *selection, const json_t *fix)
{
    return range_is_on(page_fix_range(selection->page, fix), selection->first, selection->last);
}

/* The names, as keys, of the tests that fail on the selected lines or that a fix there repairs. */
static json_t *tests_at_stake(const Selection *selection)
{
    json_t *tests = must(json_object());
    const json_t *item, *name;
    size_t i, j;

    json_array_foreach (json_object_get(selection->report, "failures"), i, item)
        if (range_is_on(page_range(selection->page, item), selection->first, selection->last))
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

static json_t *dismissal(const Page *page, const json_t *fix)
{
    AUTO_FREE char *title = format("Dismiss: %s", member_text(fix, "description"));

    return json_pack("{ss ss so}", "title", title, "kind", "quickfix", "command",
                     commands_refer(COMMAND_DISMISS, title, page->uri, member_text(fix, "id")));
}

static bool wants_quick_fixes(const json_t *params)
{
    const json_t *only = json_object_get(json_object_get(params, "context"), "only"), *kind;
    json_auto_t *ours = must(json_string("quickfix"));
    size_t i;

    json_array_foreach (only, i, kind)
        if (json_equal(kind, ours))
            return true;
    return !json_is_array(only);
}

json_t *actions_list(const json_t *params)
{
    AUTO_PAGE Page *page = wants_quick_fixes(params) ? page_of_request(params) : NULL;
    json_t *actions = must(json_array());

    if (!page)
        return actions;

    const json_t *range = json_object_get(params, "range"), *fix, *best_here = NULL;
    const Selection selection = {page, folder_report(page->folder),
                                 member_int(json_object_get(range, "start"), "line"),
                                 member_int(json_object_get(range, "end"), "line")};
    json_auto_t *tests = tests_at_stake(&selection);
    size_t i;

    json_array_foreach (json_object_get(selection.report, "fixes"), i, fix) {
        if (repairs_any(fix, tests))
            json_array_append_new(actions,
                                  quick_fix(&selection, fix, json_array_size(actions) == 0));
        if (!best_here && has_fix(&selection, fix))
            best_here = fix;
    }
    /* The daemon remembers dismissals only of the fixes for saved files. */
    if (best_here && !page->folder->trial)
        json_array_append_new(actions, dismissal(page, best_here));
    return actions;
}
