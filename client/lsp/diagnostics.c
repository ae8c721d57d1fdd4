#include "client/lsp/diagnostics.h"

#include "client/lsp/changes.h"
#include "client/lsp/editor.h"
#include "client/lsp/page.h"
#include "client/member.h"
#include "client/render/fix.h"
#include "client/render/report.h"

typedef enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFO, SEVERITY_HINT } Severity;

typedef struct Kind Kind;

/* One of the report's lists. `describe` returns NULL for an item that gets no diagnostic. */
struct Kind {
    const char *list, *code;
    Severity severity;
    json_t *(*describe)(const Kind *kind, const Page *page, const json_t *item, size_t index);
};

/* Takes `range`, which may be NULL, and `message`. */
static json_t *diagnostic(json_t *range, const char *code, Severity severity, char *message)
{
    AUTO_FREE char *owned = message;

    return range ? json_pack("{so ss ss si ss}", "range", range, "source", "darn", "code", code,
                             "severity", severity, "message", owned)
                 : NULL;
}

static json_t *describe_test(const Kind *kind, const Page *page, const json_t *test, size_t index)
{
    (void)index;
    return diagnostic(
        page_range(page, test), kind->code, kind->severity,
        format("%s: %s\n%s", kind->code, member_text(test, "test"), member_text(test, "message")));
}

static json_t *describe_problem(const Kind *kind, const Page *page, const json_t *problem,
                                size_t index)
{
    const json_t *report = folder_report(page->folder);
    const bool fatal = !member_is(report, "state", "green") && !member_is(report, "state", "red");

    (void)index;
    return diagnostic(page_range(page, problem), kind->code,
                      fatal ? SEVERITY_ERROR : kind->severity,
                      format("%s", member_text(problem, "message")));
}

/* Only the best fix for each group of failures is marked. The others are among its quick fixes. */
static json_t *describe_fix(const Kind *kind, const Page *page, const json_t *fix, size_t index)
{
    const size_t repairs = member_count(fix, "repairs");

    if (!fix_breaks_ground(fix, json_object_get(folder_report(page->folder), "fixes"), index))
        return NULL;
    return diagnostic(page_fix_range(page, fix), kind->code,
                      member_is(fix, "confidence", "likely") ? kind->severity : SEVERITY_INFO,
                      format("%s fix: %s (repairs %zu %s)", member_text(fix, "confidence"),
                             member_text(fix, "description"), repairs,
                             repairs == 1 ? "test" : "tests"));
}

/* Suspects stand in for a fix once the search has found none. */
static json_t *describe_suspect(const Kind *kind, const Page *page, const json_t *suspect,
                                size_t index)
{
    const json_t *report = folder_report(page->folder);

    if (index >= SUSPECTS_IN_REPORT || member_flag(report, "busy") ||
        member_count(report, "fixes") > 0)
        return NULL;
    if (index == 0 && member_int(report, "withheld") > 0)
        return diagnostic(page_range(page, suspect), kind->code, SEVERITY_INFO,
                          format("hint: there is a fix that starts here"));
    return diagnostic(page_range(page, suspect), kind->code, kind->severity,
                      format("suspect: reached by %lld failing and %lld passing tests",
                             member_int(suspect, "failing"), member_int(suspect, "passing")));
}

static json_t *describe_change(const Kind *kind, const Page *page, const json_t *change,
                               size_t index)
{
    const json_t *witness = json_object_get(change, "witness");

    (void)index;
    if (!change_is_news(change, folder_report(page->folder)))
        return NULL;
    return diagnostic(page_range(page, change), kind->code, kind->severity,
                      format("behaviour changed: %s now %s", member_text(witness, "call"),
                             member_text(witness, "after")));
}

static const Kind kinds[] = {
    {"fixes", "fix", SEVERITY_WARNING, describe_fix},
    {"failures", "failed", SEVERITY_ERROR, describe_test},
    {"problems", "problem", SEVERITY_WARNING, describe_problem},
    {"changes", "changed", SEVERITY_INFO, describe_change},
    {"flaky", "flaky", SEVERITY_WARNING, describe_test},
    {"blocked", "blocked", SEVERITY_INFO, describe_test},
    {"suspects", "suspect", SEVERITY_HINT, describe_suspect},
};

/* Adds the parameters of publishDiagnostics to `wanted`, unless the file has none. */
static void describe_file(const Folder *folder, const char *file, json_t *wanted)
{
    const json_t *report = folder_report(folder);
    AUTO_PAGE Page *page = page_open(folder, file);
    json_auto_t *found = must(json_array());

    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        for (size_t i = 0; i < member_count(report, kind->list); i++) {
            const json_t *item = member_at(report, kind->list, i);

            if (member_is(item, "file", file))
                json_array_append_new(found, kind->describe(kind, page, item, i));
        }
    }
    if (json_array_size(found) > 0)
        json_object_set_new(wanted, page->uri,
                            json_pack("{ss so* sO}", "uri", page->uri, "version",
                                      page->document ? json_integer(page->document->version) : NULL,
                                      "diagnostics", found));
}

static json_t *describe_all(const Folder *folder)
{
    const json_t *report = folder_report(folder);
    json_auto_t *seen = must(json_object());
    json_t *wanted = must(json_object());

    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        for (size_t i = 0; i < member_count(report, kind->list); i++) {
            const char *file = member_text(member_at(report, kind->list, i), "file");

            if (*file && *file != '/' && !json_object_get(seen, file))
                describe_file(folder, file, wanted);
            json_object_set_new(seen, file, json_true());
        }
    }
    return wanted;
}

void diagnostics_publish(Folder *folder)
{
    static const char method[] = "textDocument/publishDiagnostics";
    json_auto_t *before = folder->published;
    const char *uri;
    json_t *params;

    folder->published = describe_all(folder);
    json_object_foreach (folder->published, uri, params)
        if (!json_equal(params, json_object_get(before, uri)))
            editor_notify(method, json_incref(params));
    json_object_foreach (before, uri, params)
        if (!json_object_get(folder->published, uri))
            editor_notify(method, json_pack("{ss s[]}", "uri", uri, "diagnostics"));
}
