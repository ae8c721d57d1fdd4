#include "server/methods.h"

#include "model/each.h"
#include "model/error.h"
#include "model/path.h"
#include "server/changes.h"
#include "server/encode.h"
#include "server/fixes.h"
#include "server/marks.h"
#include "server/questions.h"
#include "server/unsaved.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Steps that several methods share */

static void reply_workspace(Request *request)
{
    request_reply(request, encode_workspace(request->workspace));
}

static void take_env(Request *request)
{
    if (request->params.env)
        workspace_set_env(request->workspace, request->params.env);
}

/* The daemon */

/* After an upgrade, the runners on disk are not those that this program was built with. */
static gboolean is_program_replaced(void)
{
    struct stat program;

    return stat("/proc/self/exe", &program) == 0 && program.st_nlink == 0;
}

static void start_hello(Request *request)
{
    const Listener *listener = request->client->server->listener;

    request->result = json_pack("{si ss si sb sb}", "protocol", PROTOCOL_VERSION, "version",
                                PACKAGE_VERSION, "pid", getpid(), "replaced", is_program_replaced(),
                                "managed", listener && listener_is_managed(listener));
    request->client->greeted = request->params.protocol == PROTOCOL_VERSION;
    if (request->client->greeted)
        request_reply_result(request);
    else
        request_refuse(request, RPC_WRONG_VERSION,
                       "the running daemon is version " PACKAGE_VERSION
                       ", which speaks another protocol; run `darn stop`, then try again");
}

static void start_stop(Request *request)
{
    server_stop(request->client->server, "a client asked");
    connection_linger(request->client->connection);
    request_reply(request, json_object());
}

/* Watching */

static void start_list(Request *request)
{
    g_autoptr(GPtrArray) watched = registry_watched(request->client->server->registry);
    json_t *list = json_array();

    EACH (Workspace, workspace, watched)
        json_array_append_new(list, encode_workspace(workspace));
    request_reply(request, json_pack("{so}", "workspaces", list));
}

static void change_mode(Request *request, Mode mode)
{
    workspace_set_mode(request->workspace, mode);
    request_offload(request, request_flush_decisions, reply_workspace);
}

static void confirm_watch(Request *request)
{
    Workspace *workspace = request->workspace;

    if (!workspace->failure) {
        /* Where the folder was watched already, the environment may be new. */
        agenda_check(workspace->agenda, request->arrived);
        request_offload(request, request_flush_decisions, reply_workspace);
        return;
    }

    g_autofree char *message = g_strdup(workspace->failure->message);

    workspace_set_mode(workspace, MODE_UNWATCHED);
    request_refuse(request, RPC_FAILED, message);
}

static void start_watch(Request *request)
{
    take_env(request);
    workspace_set_mode(request->workspace, MODE_WATCHED);
    request_await(request, UNTIL_NOW, confirm_watch);
}

static void start_unwatch(Request *request)
{
    change_mode(request, MODE_UNWATCHED);
}

static void start_pause(Request *request)
{
    if (!request->params.hold) {
        change_mode(request, MODE_PAUSED);
        return;
    }
    workspace_hold(request->workspace, request->client);
    reply_workspace(request);
}

static void start_resume(Request *request)
{
    change_mode(request, MODE_WATCHED);
}

/* Running tests */

/* A path as the pipeline wants it, or NULL. It may name the workspace through a symbolic link. */
static char *resolve_path(const Request *request, const char *path, GError **error)
{
    g_autofree char *full = g_canonicalize_filename(path, request->location.folder);
    g_autofree char *real = realpath(full, NULL);

    if (!real) {
        fail(error, DARN_ERROR_INVALID, "cannot use %s: %s", path, g_strerror(errno));
        return NULL;
    }

    const char *inside = path_within(request->root, real);

    if (!inside)
        fail(error, DARN_ERROR_INVALID, "%s is outside the workspace %s", path, request->root);
    return g_strdup(inside);
}

static void resolve_paths(Request *request)
{
    GStrv paths = request->params.paths;

    for (char **path = paths; *path; path++) {
        char *resolved = resolve_path(request, *path, &request->error);

        if (!resolved)
            return;
        g_free(*path);
        *path = resolved;
    }
    /* The root itself narrows nothing. */
    if (g_strv_contains((const char *const *)paths, ""))
        g_clear_pointer(&request->params.paths, g_strfreev);
}

/* To name no tests is a mistake in the request, and says nothing of the workspace. */
static void reply_run(Request *request)
{
    g_autoptr(Report) report = report_ref(agenda_board(request->workspace->agenda)->report);
    const Problem *problem = each_at(report->problems, 0);

    if (report->state == STATE_UNKNOWN && problem != NULL &&
        (g_str_has_prefix(problem->message, NO_SUCH_PATH_NOTE) ||
         g_str_has_prefix(problem->message, NO_SUCH_TEST_NOTE)))
        request_refuse(request, RPC_INVALID_PARAMS, problem->message);
    else
        request_reply_report(request);
}

static void order_repair(Request *request)
{
    Job job = {
        .kind = JOB_REPAIR,
        .paths = request->params.paths,
        .first = request->params.first,
        .hint = request->params.hint,
        .started = request->arrived,
        .deadline = request->deadline,
    };

    request_order(request, &job, UNTIL_IDLE, reply_run);
}

static void scan_for_repair(Request *request)
{
    take_env(request);
    request_await(request, UNTIL_NOW, order_repair);
}

static void start_repair(Request *request)
{
    if (request->params.paths && !*request->params.paths)
        g_clear_pointer(&request->params.paths, g_strfreev);
    if (request->params.paths)
        request_offload(request, resolve_paths, scan_for_repair);
    else
        scan_for_repair(request);
}

static void order_rerun(Request *request)
{
    request_resolve_test(request);

    char *test = request->params.test;
    Job job = {.kind = JOB_SAVE, .rerun = test ? test : "", .started = request->arrived};

    request_order(request, &job, UNTIL_TESTS, reply_run);
}

static void start_rerun(Request *request)
{
    take_env(request);
    request_await(request, UNTIL_NOW, order_rerun);
}

/* Reports */

static void start_fresh_report(Request *request)
{
    request_await(request, UNTIL_RECALLED, request_reply_report);
}

static void reply_why(Request *request)
{
    const Report *report = agenda_board(request->workspace->agenda)->report;
    json_t *json = encode_report(request->workspace, report, FALSE);

    json_object_set_new(json, "suspects", encode_suspects(report, request->params.formula));
    request_reply(request, json);
}

static void start_why(Request *request)
{
    request_await(request, UNTIL_RECALLED, reply_why);
}

static void start_status(Request *request)
{
    if (request->params.given & PARAM_WAIT)
        request_await(request, request->params.wait, request_reply_report);
    else if (request->workspace->subject.mode == MODE_UNWATCHED)
        start_fresh_report(request);
    else
        request_poll(request, request_reply_report);
}

static void add_subscription(Request *request)
{
    client_subscribe(request->client, request->workspace);
    request_reply_report(request);
}

static void start_subscribe(Request *request)
{
    request_await(request, UNTIL_RECALLED, add_subscription);
}

static void start_unsubscribe(Request *request)
{
    client_unsubscribe(request->client, request->workspace);
    request_reply(request, json_object());
}

static void diagnose(Request *request)
{
    g_autoptr(GPtrArray) checks =
        pipeline_diagnose(request->root, request->version, (const char *const *)request->params.env,
                          request->services->data_dir, request->report);

    json_object_set_new(request->result, "checks", encode_checks(checks));
}

static void examine(Request *request)
{
    const Workspace *workspace = request->workspace;

    if (workspace->failure) {
        request_refuse(request, RPC_FAILED, workspace->failure->message);
        return;
    }
    request->version = version_ref(workspace->subject.version);
    request->report = report_ref(agenda_board(workspace->agenda)->report);
    request->result = json_pack("{so sb}", "root", encode_text(request->root), "watched",
                                workspace->subject.mode != MODE_UNWATCHED);
    /* In a watched folder, what matters is the environment that saves are tested in. */
    if (!request->params.env || workspace->subject.mode != MODE_UNWATCHED) {
        g_strfreev(request->params.env);
        request->params.env = g_strdupv(workspace->subject.env);
    }
    request_offload(request, diagnose, request_reply_result);
}

static void start_doctor(Request *request)
{
    request_await(request, UNTIL_RECALLED, examine);
}

#define WAITING (PARAM_TIMEOUT | PARAM_PROGRESS)
#define ASKING (PARAM_ENV | PARAM_TARGETS | PARAM_PROGRESS)

static const Method methods[] = {
    {METHOD_HELLO, start_hello, PARAM_PROTOCOL, .before_hello = TRUE},
    {METHOD_STOP, start_stop, .before_hello = TRUE},
    {METHOD_GLANCE, reply_workspace, PARAM_DIR, .find = FIND_AS_SPELT, .before_hello = TRUE},
    {METHOD_LIST, start_list, .required = 0},
    {METHOD_WATCH, start_watch, PARAM_DIR, PARAM_ENV, .find = FIND_CLAIM},
    {METHOD_UNWATCH, start_unwatch, PARAM_DIR, .find = FIND_WATCHED},
    {METHOD_PAUSE, start_pause, PARAM_DIR, PARAM_HOLD, .find = FIND_WATCHED},
    {METHOD_RESUME, start_resume, PARAM_DIR, .find = FIND_WATCHED},
    {METHOD_REPAIR, start_repair, PARAM_DIR,
     PARAM_ENV | PARAM_PATHS | PARAM_FIRST | PARAM_HINT | WAITING, .find = FIND_CLAIM,
     .timeout = G_TIME_SPAN_MINUTE},
    {METHOD_RERUN, start_rerun, PARAM_DIR, PARAM_ENV | PARAM_TEST | WAITING, .find = FIND_ANY},
    {METHOD_CHECK, unsaved_start_check, PARAM_DIR | PARAM_TEXTS, PARAM_FIRST | WAITING,
     .find = FIND_WATCHED, .times_itself = TRUE},
    {METHOD_STATUS, start_status, PARAM_DIR, PARAM_WAIT | PARAM_AFTER | WAITING, .find = FIND_ANY},
    {METHOD_SUBSCRIBE, start_subscribe, PARAM_DIR, .find = FIND_ANY},
    {METHOD_UNSUBSCRIBE, start_unsubscribe, PARAM_DIR, .find = FIND_ANY},
    {METHOD_FIXES, start_fresh_report, PARAM_DIR, .find = FIND_ANY},
    {METHOD_WHY, start_why, PARAM_DIR, PARAM_FORMULA, .find = FIND_ANY},
    {METHOD_TESTS, questions_start_tests, PARAM_DIR, ASKING, .find = FIND_ANY},
    {METHOD_COVERAGE, questions_start_coverage, PARAM_DIR, ASKING | PARAM_TEST | PARAM_BRIEF,
     .find = FIND_ANY},
    {METHOD_CFG, questions_start_cfg, PARAM_DIR | PARAM_TARGETS, ASKING | PARAM_TEST | PARAM_ID,
     .find = FIND_ANY},
    {METHOD_AMPLIFY, questions_start_amplify, PARAM_DIR,
     ASKING | PARAM_TEST | PARAM_TIMEOUT | PARAM_WRITE | PARAM_ANYWAY | PARAM_TOGETHER | PARAM_SORT,
     .find = FIND_ANY, .times_itself = TRUE},
    {METHOD_MUTANTS, questions_start_mutants, PARAM_DIR, ASKING | PARAM_TIMEOUT, .find = FIND_ANY,
     .times_itself = TRUE},
    {METHOD_CHANGES, changes_start_listing, PARAM_DIR,
     PARAM_ENV | PARAM_SINCE | PARAM_TIMELINE | WAITING, .find = FIND_ANY, .times_itself = TRUE},
    {METHOD_ACCEPT, changes_start_decision, PARAM_DIR, PARAM_ID | PARAM_WRITE, .find = FIND_ANY},
    {METHOD_REJECT, changes_start_decision, PARAM_DIR, PARAM_ID, .find = FIND_ANY},
    {METHOD_DOCTOR, start_doctor, PARAM_DIR, PARAM_ENV, .find = FIND_PROSPECT},
    {METHOD_SHOW, fixes_start_show, PARAM_DIR, PARAM_ID, .find = FIND_ANY},
    {METHOD_APPLY, fixes_start_apply, PARAM_DIR, PARAM_ID, .find = FIND_ANY},
    {METHOD_UNDO, fixes_start_undo, PARAM_DIR, .find = FIND_ANY},
    {METHOD_MARK, marks_start, PARAM_DIR | PARAM_ID | PARAM_WANTED, .find = FIND_ANY},
    {METHOD_DISMISS, fixes_start_dismiss, PARAM_DIR | PARAM_ID, .find = FIND_ANY},
};

const Method *methods_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(methods); i++)
        if (g_str_equal(methods[i].name, name))
            return &methods[i];
    return NULL;
}
