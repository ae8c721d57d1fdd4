#include "server/changes.h"

#include "explore/script.h"
#include "model/error.h"
#include "server/encode.h"
#include "server/questions.h"
#include "workspace/changes.h"

static void note_listing(Request *request, json_t *answer)
{
    Workspace *workspace = request->workspace;
    json_auto_t *changes = json_incref(json_object_get(answer, "changes"));

    if (changes == NULL)
        return;
    json_decref(workspace->listed);
    workspace->listed = json_incref(changes);
    json_object_update_new(answer, encode_changes(workspace, changes));
}

static void ask(Request *request)
{
    request->amend = note_listing;
    questions_ask(request, answer_changes);
}

/* An order would displace the very comparison that it wants. A search takes too long to wait for.
 */
static void await_background(Request *request)
{
    if (agenda_board(request->workspace->agenda)->report->state == STATE_RED)
        ask(request);
    else
        request_await(request, UNTIL_IDLE, ask);
}

void changes_start_listing(Request *request)
{
    Params *params = &request->params;

    if (params->timeline && params->since != NULL) {
        request_refuse(request, RPC_INVALID_PARAMS,
                       "a timeline is of the latest saves, and takes no `since`; leave one out");
    } else if (request->workspace->subject.mode == MODE_WATCHED) {
        params->since = params->since != NULL ? params->since : g_strdup("save");
        request_await(request, UNTIL_TESTS, await_background);
    } else {
        ask(request);
    }
}

/* The changes of behaviour that the user has been shown, and has not accepted. */
static json_t *open_changes(const Workspace *workspace)
{
    json_auto_t *shown = encode_report_changes(agenda_board(workspace->agenda)->report);
    json_t *by_id = json_object();

    json_array_extend(shown, workspace->listed);

    json_auto_t *sorted = encode_changes(workspace, shown);

    EACH_JSON(change, json_object_get(sorted, "changes"))
    if (g_str_equal(runner_text(change, "verdict"), "changed"))
        json_object_set(by_id, runner_text(change, "id"), change);
    return by_id;
}

/* Those that the request's id means: one, or without an id all. */
static json_t *choose(const Request *request, GError **error)
{
    json_auto_t *open = open_changes(request->workspace);
    json_auto_t *chosen = json_array();
    const char *prefix = g_strcmp0(request->params.id, "all") != 0 ? request->params.id : NULL;
    const char *id;
    json_t *change;

    json_object_foreach (open, id, change)
        if (prefix == NULL || g_str_has_prefix(id, prefix))
            json_array_append(chosen, change);
    if (prefix == NULL || json_array_size(chosen) == 1)
        return g_steal_pointer(&chosen);
    if (json_array_size(chosen) > 1)
        fail(error, DARN_ERROR_INVALID, "%zu changes start with '%s'; give more of the id",
             json_array_size(chosen), prefix);
    else
        fail(error, DARN_ERROR_NOT_FOUND, "there is no open change '%s'; `darn changes` lists them",
             prefix);
    return NULL;
}

static void flush_decisions(Request *request)
{
    decisions_flush(request->services->decisions, &request->error);
}

static void reply_result(Request *request)
{
    request_reply(request, g_steal_pointer(&request->result));
}

static void accept_chosen(Request *request)
{
    g_autoptr(GError) error = NULL;
    json_t *chosen = choose(request, &error);

    if (chosen == NULL) {
        request_fail(request, error);
        return;
    }
    request->result = json_pack("{so so}", "root", encode_text(request->root), "accepted", chosen);
    EACH_JSON(change, chosen)
    workspace_dismiss(request->workspace, runner_text(change, "id"));
    request_offload(request, flush_decisions, reply_result);
}

/* To accept all is to accept what the latest save is found to have changed. */
static void await_changes(Request *request)
{
    gboolean is_red = agenda_board(request->workspace->agenda)->report->state == STATE_RED;

    request_await(request, is_red ? UNTIL_NOW : UNTIL_IDLE, accept_chosen);
}

void changes_start_accept(Request *request)
{
    request_await(request, UNTIL_TESTS, await_changes);
}
