#include "client/lsp/checks.h"

#include "client/clock.h"
#include "client/lsp/daemon.h"
#include "client/lsp/diagnostics.h"
#include "client/lsp/editor.h"
#include "client/lsp/paths.h"
#include "client/lsp/show.h"
#include "client/member.h"

enum { TYPING_PAUSE_MS = 300, ASKED_SECONDS = 60 };

static struct {
    Folder *folder;
    long long at;
} due;

/* From each file to its bytes. */
static json_t *unsaved_texts(const Folder *folder, const Document *only)
{
    json_t *texts = must(json_object());

    for (const Document *document = documents; document; document = document->next) {
        const char *file = path_below(folder->root, document->path);
        AUTO_FREE char *bytes =
            file && (!only || document == only) ? document_unsaved(document) : NULL;

        if (bytes)
            json_object_set_new(texts, file, protocol_pack_bytes(bytes));
    }
    return texts;
}

/* While an older check is unanswered, what arrives may be about that one's texts. */
static void take_report(Folder *folder, json_t *report)
{
    if (!folder || folder->checks != 1 || !folder->texts)
        return;
    json_decref(folder->trial);
    folder->trial = json_incref(report);
    if (!report)
        folder_drop_trial(folder);
    show_folder(folder);
}

void checks_take_progress(json_t *report)
{
    take_report(folders_find(member_text(report, "root")), report);
}

static void on_checked(json_t *report, json_t *error, void *data)
{
    Folder *folder = data;

    (void)error;
    take_report(folder, report);
    folder->checks--;
}

static void on_checked_for_user(json_t *report, json_t *error, void *data)
{
    const char *problem = member_text(member_at(report, "problems", 0), "message");
    AUTO_FREE char *summary = show_summary(report);

    on_checked(report, error, data);
    if (report)
        editor_show(member_is(report, "state", "green") ? MESSAGE_INFO : MESSAGE_WARNING,
                    "%s%s%.*s", summary, *problem ? ": " : "", (int)strcspn(problem, "\n"),
                    problem);
    else if (error_code(error) != RPC_STALE)
        editor_show_error(NULL, error, NULL);
}

void checks_run(Folder *folder, const Document *only, bool asked)
{
    json_t *params = folder_params(folder);

    folder_drop_trial(folder);
    folder->texts = unsaved_texts(folder, only);
    folder->checks++;
    json_object_set(params, "texts", folder->texts);
    json_object_set_new(params, "progress", json_true());
    if (asked)
        json_object_set_new(params, "timeout", json_integer(ASKED_SECONDS));
    daemon_call(METHOD_CHECK, params, asked ? on_checked_for_user : on_checked, folder);
}

void checks_on_open(Folder *folder, const Document *document)
{
    AUTO_FREE char *unsaved = document_unsaved(document);

    if (unsaved ||
        (member_is(folder->saved, "state", "unknown") && !member_flag(folder->saved, "busy")))
        checks_run(folder, NULL, false);
}

bool checks_has_unsaved_text(const Folder *folder)
{
    json_auto_t *texts = unsaved_texts(folder, NULL);

    return json_object_size(texts) > 0;
}

/* Whether the check is about text that was undone, or closed without saving. */
static bool is_of_discarded_text(const Folder *folder)
{
    const char *file;
    json_t *text;

    json_object_foreach (folder->texts, file, text) {
        AUTO_FREE char *path = format("%s/%s", folder->root, file);

        if (!documents_at(path))
            return true;
    }
    return json_object_size(folder->texts) > 0 && !checks_has_unsaved_text(folder);
}

void checks_on_change(Folder *folder)
{
    if (is_of_discarded_text(folder)) {
        folder_drop_trial(folder);
        show_folder(folder);
    } else {
        diagnostics_publish(folder);
    }
    due.folder = editor.run_on_change ? folder : NULL;
    due.at = now_ms() + TYPING_PAUSE_MS;
}

int checks_run_due(void)
{
    Folder *folder = due.folder;
    const long long left = due.at - now_ms();

    if (!folder || left > 0)
        return folder ? (int)left : -1;
    due.folder = NULL;
    /* A pause that the user ordered holds for typing too. */
    if (member_flag(folder->saved, "watched") &&
        (!member_flag(folder->saved, "paused") || folder->paused_here) &&
        checks_has_unsaved_text(folder))
        checks_run(folder, NULL, false);
    return -1;
}
