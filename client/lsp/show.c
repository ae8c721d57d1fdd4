#include "client/lsp/show.h"

#include "client/lsp/changes.h"
#include "client/lsp/diagnostics.h"
#include "client/lsp/editor.h"
#include "client/lsp/paths.h"
#include "client/member.h"

static size_t count_news(const json_t *report)
{
    size_t count = 0;

    for (size_t i = 0; i < member_count(report, "changes"); i++)
        count += change_is_news(member_at(report, "changes", i), report);
    return count;
}

char *show_summary(const json_t *report)
{
    const json_t *tests = json_object_get(report, "tests");
    const json_t *testing = json_object_get(report, "testing");
    const size_t fixes = member_count(report, "fixes");
    const bool busy = member_flag(report, "busy");

    if (!report)
        return format("not running");
    if (member_is(report, "state", "green") && count_news(report) > 0)
        return format("%lld passed, %zu changed", member_int(tests, "passed"), count_news(report));
    if (member_is(report, "state", "green"))
        return format("%lld passed", member_int(tests, "passed"));
    if (member_is(report, "state", "red") && fixes > 0)
        return format("%lld failed, %zu %s", member_int(tests, "failed"), fixes,
                      fixes == 1 ? "fix" : "fixes");
    if (member_is(report, "state", "red"))
        return format("%lld failed%s", member_int(tests, "failed"), busy ? ", searching" : "");
    if (member_is(report, "state", "broken"))
        return format("broken");
    if (busy && member_int(testing, "all_files") > 1)
        return format("testing, %lld of %lld files", member_int(testing, "files"),
                      member_int(testing, "all_files"));
    if (busy)
        return format("testing");
    return format("%s", member_flag(report, "watched") ? "no verdict" : "not watched");
}

char *show_amplified(const json_t *result)
{
    const json_t *goal = member_at(result, "goals", 0);
    const size_t count = member_count(result, "tests");

    if (count > 0)
        return format("found %zu %s", count, count == 1 ? "test" : "tests");
    if (member_is(goal, "status", "covered"))
        return format("a test takes this branch already");
    return format("found no test%s%s", *member_text(goal, "reason") ? ": " : "",
                  member_text(goal, "reason"));
}

static void send_status(const Folder *folder)
{
    const json_t *report = folder_report(folder);
    AUTO_FREE char *uri = path_to_uri(folder->alias);
    AUTO_FREE char *summary = show_summary(report);
    const bool paused = member_flag(folder->saved, "paused");

    /* clang-format off */
    editor_notify("darn/status", json_pack("{ss ss+ ss sb sb sb sb ss sI sI ss}",
        "uri", uri,
        "summary", summary, paused ? ", paused" : "",
        "state", report ? member_text(report, "state") : "unknown",
        "busy", member_flag(report, "busy"),
        "watched", member_flag(folder->saved, "watched"),
        "paused", paused,
        "unsaved", folder->trial && json_object_size(folder->texts) > 0,
        "digest", member_text(folder->saved, "digest"),
        "fixes", (json_int_t)member_count(report, "fixes"),
        "changed", (json_int_t)count_news(report),
        "problem", member_text(member_at(report, "problems", 0), "message")));
    /* clang-format on */
}

static void send_progress(const Folder *folder, const char *kind)
{
    AUTO_FREE char *summary = show_summary(folder_report(folder));

    editor_notify("$/progress",
                  json_pack("{ss s{ss ss* ss}}", "token", folder->progress_token, "value", "kind",
                            kind, "title", strcmp(kind, "begin") == 0 ? "darn" : NULL, "message",
                            summary));
}

static void show_progress(Folder *folder);

static void on_token(json_t *result, json_t *error, void *data)
{
    Folder *folder = data;

    (void)result;
    folder->progress = error ? PROGRESS_NONE : PROGRESS_BEGUN;
    if (error)
        return;
    send_progress(folder, "begin");
    show_progress(folder);
}

static void show_progress(Folder *folder)
{
    static unsigned tokens;
    const bool busy = member_flag(folder_report(folder), "busy");

    if (folder->progress == PROGRESS_BEGUN) {
        send_progress(folder, busy ? "report" : "end");
        folder->progress = busy ? PROGRESS_BEGUN : PROGRESS_NONE;
    } else if (folder->progress == PROGRESS_NONE && busy) {
        free(folder->progress_token);
        folder->progress_token = format("darn-%u", ++tokens);
        folder->progress = PROGRESS_ASKED;
        editor_call("window/workDoneProgress/create",
                    json_pack("{ss}", "token", folder->progress_token), on_token, folder);
    }
}

/* A search sends many reports, and most change no lens. */
static void refresh_lenses(Folder *folder)
{
    const json_t *report = folder_report(folder);
    json_auto_t *before = folder->lensed;

    folder->lensed =
        json_pack("[ss sI b O? O? O?]", member_text(report, "state"), member_text(report, "phase"),
                  member_text(report, "digest"), member_int(report, "generation"),
                  folder->trial != NULL, json_object_get(report, "tests"),
                  json_object_get(report, "fixes"), json_object_get(report, "changes"));
    if (!json_equal(before, folder->lensed))
        editor_call("workspace/codeLens/refresh", NULL, NULL, NULL);
}

void show_folder(Folder *folder)
{
    diagnostics_publish(folder);
    if (editor.shows_progress)
        show_progress(folder);
    if (editor.wants_status)
        send_status(folder);
    if (editor.refreshes_lenses && !member_is(folder_report(folder), "state", "unknown"))
        refresh_lenses(folder);
}
