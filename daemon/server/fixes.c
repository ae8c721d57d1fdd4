#include "server/fixes.h"

#include "model/each.h"
#include "server/encode.h"
#include "server/offers.h"
#include "workspace/apply.h"

#include <string.h>

/* Sets request->fix to a fix or a suggested test, and takes the next step; or ends the request. */
static void choose_fix(Request *request, Step next)
{
    const Workspace *workspace = request->workspace;
    const Board *board = agenda_board(workspace->agenda);
    g_autoptr(GError) error = NULL;

    if (offers_have_id(request->params.id) && workspace->subject.version) {
        request->version = version_ref(workspace->subject.version);
        request_offload(request, offers_choose, next);
        return;
    }
    request->fix = board_find_fix(board, request->params.id, &error);
    request->report = report_ref(board->report);
    if (request->fix)
        next(request);
    else
        request_fail(request, error);
}

static void describe_fix(Request *request)
{
    request->result =
        json_pack("{so so}", "root", encode_text(request->root), "fix", encode_fix(request->fix));
}

static void show_fix(Request *request)
{
    json_t *fix = encode_fix(request->fix);

    json_object_set_new(fix, "root", encode_text(request->root));
    request_reply(request, fix);
}

static void choose_to_show(Request *request)
{
    choose_fix(request, show_fix);
}

void fixes_start_show(Request *request)
{
    request_await(request, UNTIL_RECALLED, choose_to_show);
}

static void dismiss_fix(Request *request)
{
    describe_fix(request);
    json_object_set_new(request->result, "others", json_integer(request->report->fixes->len - 1));
    workspace_dismiss(request->workspace, request->fix->id);
    request_offload(request, request_flush_decisions, request_reply_result);
}

static void choose_to_dismiss(Request *request)
{
    choose_fix(request, dismiss_fix);
}

void fixes_start_dismiss(Request *request)
{
    request_await(request, UNTIL_RECALLED, choose_to_dismiss);
}

static void write_fix(Request *request)
{
    g_autofree char *label = g_strjoin(" ", request->fix->id, request->fix->description, NULL);

    apply_patch(request->services->decisions, request->root, label, request->fix->patch,
                &request->error);
}

static void apply_fix(Request *request)
{
    describe_fix(request);
    request_offload(request, write_fix, request_reply_written);
}

static void choose_to_apply(Request *request)
{
    choose_fix(request, apply_fix);
}

void fixes_start_apply(Request *request)
{
    request_await(request, UNTIL_RECALLED, choose_to_apply);
}

static void write_undo(Request *request)
{
    g_autofree char *label = NULL;
    g_autoptr(GPtrArray) patch =
        apply_undo(request->services->decisions, request->root, &label, &request->error);

    if (!patch)
        return;

    char *description = label;
    const char *id = strsep(&description, " ");
    json_t *files = json_array();

    EACH (Change, change, patch)
        json_array_append_new(files, encode_text(change->path));
    request->result =
        json_pack("{so so so so}", "root", encode_text(request->root), "id", encode_text(id),
                  "description", encode_text(description ? description : ""), "files", files);
}

void fixes_start_undo(Request *request)
{
    request_offload(request, write_undo, request_reply_written);
}
