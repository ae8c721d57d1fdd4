#include "server/changes.h"

#include "explore/script.h"
#include "model/error.h"
#include "server/encode.h"
#include "server/questions.h"
#include "workspace/apply.h"
#include "workspace/changes.h"

static void reply_listing(Request *request)
{
    Workspace *workspace = request->workspace;
    json_t *changes = json_object_get(request->result, "changes");

    if (changes != NULL) {
        json_decref(workspace->listed);
        workspace->listed = json_incref(changes);
        json_object_update_new(request->result, encode_changes(workspace, changes));
    }
    request_reply_result(request);
}

static void ask(Request *request)
{
    request->answered = reply_listing;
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

    EACH_JSON (change, json_object_get(sorted, "changes"))
        if (g_str_equal(runner_text(change, "verdict"), "changed"))
            json_object_set(by_id, runner_text(change, "id"), change);
    return by_id;
}

static gboolean means_all(const Request *request)
{
    return request->params.id == NULL || g_str_equal(request->params.id, "all");
}

/* Those that the request's id means: one, or without an id all. */
static json_t *choose(const Request *request, GError **error)
{
    json_auto_t *open = open_changes(request->workspace);
    json_auto_t *chosen = json_array();
    const char *prefix = means_all(request) ? NULL : request->params.id;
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

static void accept_chosen(Request *request)
{
    if (request->result == NULL)
        request->result = json_pack("{so}", "root", encode_text(request->root));
    json_object_set(request->result, "accepted", request->changes);
    EACH_JSON (change, request->changes)
        workspace_dismiss(request->workspace, runner_text(change, "id"));
    request_offload(request, request_flush_decisions, request_reply_written);
}

static gboolean rejects(const Request *request)
{
    return g_str_equal(request->method->name, METHOD_REJECT);
}

static Patch *read_patch(const char *base64)
{
    gsize size;
    guchar *data = g_base64_decode(base64, &size);
    g_autoptr(GVariant) packed = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(PATCH_VARIANT), data, size, FALSE, g_free, data));

    return patch_from_variant(packed);
}

static void write_test(Request *request)
{
    const json_t *change = json_array_get(request->changes, 0);
    g_autoptr(GPtrArray) patch = read_patch(runner_text(request->result, "patch"));
    Change *page = patch->pdata[0];
    g_autofree char *description =
        g_strdup_printf("a test of how %s %s", runner_text(change, "function"),
                        rejects(request) ? "behaved" : "now behaves");
    g_autofree char *label = g_strjoin(" ", request->params.id, description, NULL);
    Fix fix = {request->params.id, {page->path, 0, 0}, description, "test", .patch = patch};

    json_decref(request->result);
    request->result =
        json_pack("{so so}", "root", encode_text(request->root), "fix", encode_fix(&fix));
    apply_patch(request->services->decisions, request->root, label, patch, &request->error);
}

static void on_test_drafted(Request *request)
{
    request_offload(request, write_test, rejects(request) ? request_reply_written : accept_chosen);
}

static void decide(Request *request)
{
    g_autoptr(GError) error = NULL;

    request->changes = choose(request, &error);
    if (request->changes == NULL) {
        request_fail(request, error);
    } else if (!rejects(request) &&
               (!request->params.write || json_array_size(request->changes) == 0)) {
        accept_chosen(request);
    } else if (json_array_size(request->changes) == 0) {
        request_refuse(request, RPC_NOT_FOUND,
                       "there is no change to reject; `darn changes` looks for some");
    } else if (json_array_size(request->changes) != 1) {
        request_refuse(request, RPC_INVALID_PARAMS,
                       "a test is written for one change; give its id from `darn changes`");
    } else {
        g_free(request->params.id);
        request->params.id = g_strdup(runner_text(json_array_get(request->changes, 0), "id"));
        request->answered = on_test_drafted;
        questions_ask(request, rejects(request) ? answer_old_test : answer_new_test);
    }
}

/* To accept all is to accept what the latest save is found to have changed. */
static void await_changes(Request *request)
{
    gboolean is_red = agenda_board(request->workspace->agenda)->report->state == STATE_RED;

    request_await(request, is_red || !means_all(request) ? UNTIL_NOW : UNTIL_IDLE, decide);
}

void changes_start_decision(Request *request)
{
    request_await(request, UNTIL_TESTS, await_changes);
}
