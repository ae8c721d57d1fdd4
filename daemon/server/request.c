#include "server/request.h"

#include "model/error.h"
#include "model/path.h"
#include "server/encode.h"

/* How long past its deadline a job may take to publish its last report. */
#define GRACE (200 * G_TIME_SPAN_MILLISECOND)

static void clear_request(gpointer data)
{
    Request *request = data;

    params_clear(&request->params);
    location_clear(&request->location);
    g_free(request->root);
    g_clear_pointer(&request->report, report_unref);
    g_clear_pointer(&request->version, version_unref);
    g_clear_pointer(&request->errand, errand_unref);
    g_clear_pointer(&request->pipeline, pipeline_unref);
    g_clear_error(&request->error);
    json_decref(request->result);
    json_decref(request->changes);
    json_decref(request->id);
}

/* Work that is off the loop holds a reference, so it can outlast the request. */
static void release(Request *request)
{
    g_rc_box_release_full(request, clear_request);
}

static void end(Request *request, gboolean abandoned)
{
    g_queue_remove(&request->client->requests, request);
    request->client = NULL;
    g_clear_pointer(&request->timer, event_free);
    if (request->workspace) {
        workspace_unobserve(request->workspace, request->observer);
        if (request->workspace->rehearsal)
            rehearsal_abandon(request->workspace->rehearsal, request);
        if (request->ordered)
            agenda_release(request->workspace->agenda, request->ticket, abandoned);
    }
    release(request);
}

void request_abandon(Request *request)
{
    end(request, TRUE);
}

void request_reply(Request *request, json_t *result)
{
    client_reply(request->client, request->id, result);
    g_debug("answered: %s", request->method->name);
    end(request, FALSE);
}

void request_reply_result(Request *request)
{
    request_reply(request, g_steal_pointer(&request->result));
}

/* So that the client's next request cannot see the report from before the write. */
void request_reply_written(Request *request)
{
    request_await(request, UNTIL_NOW, request_reply_result);
}

void request_refuse(Request *request, RpcCode code, const char *message)
{
    client_refuse_with(request->client, request->id, code, message,
                       code == RPC_WRONG_VERSION ? g_steal_pointer(&request->result) : NULL);
    end(request, FALSE);
}

void request_fail(Request *request, const GError *error)
{
    RpcCode code = RPC_FAILED;

    if (g_error_matches(error, DARN_ERROR, DARN_ERROR_INVALID))
        code = RPC_INVALID_PARAMS;
    else if (g_error_matches(error, DARN_ERROR, DARN_ERROR_STALE))
        code = RPC_STALE;
    else if (g_error_matches(error, DARN_ERROR, DARN_ERROR_NOT_FOUND))
        code = request->workspace ? RPC_NOT_FOUND : RPC_NO_WORKSPACE;
    request_refuse(request, code, error->message);
}

static const Board *board_of(const Request *request)
{
    return agenda_board(request->workspace->agenda);
}

void request_reply_report(Request *request)
{
    const Report *report = board_of(request)->report;
    gboolean cut_short = request->ordered && request->deadline && !report->search.complete &&
                         g_get_monotonic_time() >= request->deadline;

    if (cut_short) {
        request_reply(request, encode_report(request->workspace, report, TRUE));
    } else {
        client_reply_board(request->client, request->id, request->workspace);
        end(request, FALSE);
    }
}

/* Whether the board may be shown to this client: it is behind no save and no order of theirs. */
static gboolean is_board_current(const Request *request)
{
    return workspace_has_passed(request->workspace, request->barrier) &&
           (!request->ordered || agenda_has_shown(request->workspace->agenda, request->ticket));
}

static void on_timeout(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Request *request = data;
    g_autoptr(Report) blank = report_new();
    const Report *report = is_board_current(request) ? board_of(request)->report : blank;

    blank->phase = PHASE_TESTING;
    request_reply(request, encode_report(request->workspace, report, TRUE));
}

static gboolean is_ready(Request *request)
{
    Workspace *workspace = request->workspace;
    const Params *params = &request->params;

    if (!workspace_has_passed(workspace, request->barrier))
        return FALSE;
    if (request->barrier) {
        request->barrier = 0;
        request->ticket = agenda_await(workspace->agenda, request->until, request->arrived);
    }
    if (params->given & PARAM_AFTER && board_of(request)->generation <= params->after)
        return FALSE;
    return agenda_reached(workspace->agenda, request->ticket, request->until);
}

static void on_news(gpointer data)
{
    Request *request = data;

    if (!request->waiting)
        return;
    if (is_ready(request)) {
        request->waiting = FALSE;
        request->next(request);
    } else if (request->params.progress && !request->params.texts && is_board_current(request)) {
        client_notify(request->client, NOTIFICATION_PROGRESS, request->workspace,
                      &request->revision);
    }
}

static void wait_for(Request *request, Until until, Step next)
{
    request->until = until;
    request->next = next;
    request->waiting = TRUE;
    on_news(request);
}

void request_await(Request *request, Until until, Step next)
{
    request->barrier = workspace_sync(request->workspace);
    wait_for(request, until, next);
}

void request_poll(Request *request, Step next)
{
    wait_for(request, UNTIL_NOW, next);
}

void request_order(Request *request, const Job *job, Until until, Step next)
{
    request->ordered = TRUE;
    request->ticket = agenda_order(request->workspace->agenda, job);
    if (job->deadline)
        timer_set(request->timer, job->deadline + GRACE - g_get_monotonic_time());
    wait_for(request, until, next);
}

void request_resolve_test(Request *request)
{
    char **test = &request->params.test;
    const char *path = *test ? path_within(request->workspace->subject.root, *test) : NULL;

    if (path)
        memmove(*test, path, strlen(path) + 1);
}

static void do_work(gpointer data)
{
    Request *request = data;

    request->work(request);
}

static void after_work(gpointer data)
{
    Request *request = data;

    if (request->client && request->error)
        request_fail(request, request->error);
    else if (request->client)
        request->next(request);
    release(request);
}

void request_offload(Request *request, Step work, Step next)
{
    request->work = work;
    request->next = next;
    loop_offload(request->services->loop, NULL, do_work, after_work, g_rc_box_acquire(request));
}

static void locate(Request *request)
{
    location_find(&request->location, request->params.dir, request->method->find,
                  request->services->cache);
}

static void enter_workspace(Request *request)
{
    const Method *method = request->method;
    gboolean has_timeout = request->params.given & PARAM_TIMEOUT && !method->times_itself;
    g_autoptr(GError) error = NULL;

    request->workspace =
        registry_find(request->client->server->registry, &request->location, method->find, &error);
    if (!request->workspace) {
        request_fail(request, error);
        return;
    }
    request->root = g_strdup(request->workspace->subject.root);
    request->observer = workspace_observe(request->workspace, on_news, request);
    if (has_timeout || method->timeout) {
        request->deadline =
            request->arrived + (has_timeout ? request->params.timeout : method->timeout);
        request->timer = evtimer_new(request->services->base, on_timeout, request);
        timer_set(request->timer, request->deadline - g_get_monotonic_time());
    }
    method->start(request);
}

void request_start(Client *client, json_t *id, const Method *method, json_t *params)
{
    Request *request = g_rc_box_new0(Request);
    g_autoptr(GError) error = NULL;

    request->client = client;
    request->services = &client->server->services;
    request->method = method;
    request->id = json_incref(id);
    request->arrived = g_get_monotonic_time();
    g_queue_push_tail(&client->requests, request);
    if (!params_read(&request->params, params, method->required, method->optional, &error))
        request_fail(request, error);
    else if (!request->params.dir)
        method->start(request);
    else if (registry_recall(client->server->registry, request->params.dir, method->find,
                             &request->location))
        enter_workspace(request);
    else
        request_offload(request, locate, enter_workspace);
}

void request_flush_decisions(Request *request)
{
    decisions_flush(request->services->decisions, &request->error);
}
