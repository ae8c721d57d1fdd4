#include "client/lsp/server.h"

#include "client/lsp/checks.h"
#include "client/lsp/commands.h"
#include "client/lsp/daemon.h"
#include "client/lsp/editor.h"
#include "client/lsp/features.h"
#include "client/lsp/watching.h"
#include "client/member.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { REJOIN_MS = 500, SYNC_FULL = 1, NOT_INITIALIZED = -32002 };

static enum { STAGE_NEW, STAGE_INITIALIZING, STAGE_SERVING, STAGE_SHUT_DOWN } stage;
static volatile sig_atomic_t told_to_exit;

static void add_scopes(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        watching_add_scope(member_text(json_array_get(list, i), "uri"));
}

static json_t *initialize(const json_t *params)
{
    stage = STAGE_INITIALIZING;
    add_scopes(json_object_get(params, "workspaceFolders"));
    if (member_count(params, "workspaceFolders") == 0)
        watching_add_scope(member_text(params, "rootUri"));

    /* clang-format off */
    return json_pack("{s{ss ss} s{ss s{sb si sb} sb s{s[s]} s{} s{so} s{s{sb sb}}}}",
        "serverInfo", "name", "darn", "version", PACKAGE_VERSION,
        "capabilities",
            "positionEncoding", editor_meet(params),
            "textDocumentSync", "openClose", true, "change", SYNC_FULL, "save", true,
            "hoverProvider", true,
            "codeActionProvider", "codeActionKinds", "quickfix",
            "codeLensProvider",
            "executeCommandProvider", "commands", commands_names(),
            "workspace", "workspaceFolders", "supported", true, "changeNotifications", true);
    /* clang-format on */
}

static void take_settings(const json_t *settings)
{
    editor_configure(settings);
    watching_follow_settings();
}

static void on_settings(json_t *sections, json_t *error, void *data)
{
    (void)error, (void)data;
    take_settings(json_array_get(sections, 0));
}

static json_t *change_settings(const json_t *params)
{
    const json_t *given = json_object_get(json_object_get(params, "settings"), "darn");

    if (given)
        take_settings(given);
    else if (editor.has_settings)
        editor_call("workspace/configuration", json_pack("{s[{ss}]}", "items", "section", "darn"),
                    on_settings, NULL);
    return NULL;
}

static json_t *initialized(const json_t *params)
{
    stage = STAGE_SERVING;
    daemon_start();
    return change_settings(params);
}

static json_t *shut_down(const json_t *params)
{
    (void)params;
    stage = STAGE_SHUT_DOWN;
    return NULL;
}

static json_t *change_folders(const json_t *params)
{
    add_scopes(json_object_get(json_object_get(params, "event"), "added"));
    return NULL;
}

static json_t *open_document(const json_t *params)
{
    const json_t *item = json_object_get(params, "textDocument");
    const Document *document = documents_put(item, json_object_get(item, "text"));

    if (document)
        watching_open(document);
    return NULL;
}

/* With no `contentChanges`, as when it is closed, the document is forgotten. */
static json_t *change_document(const json_t *params)
{
    const json_t *identifier = json_object_get(params, "textDocument");
    const json_t *last =
        member_at(params, "contentChanges", member_count(params, "contentChanges") - 1);
    Folder *folder = folders_around_uri(member_text(identifier, "uri"));

    documents_put(identifier, json_object_get(last, "text"));
    if (folder)
        checks_on_change(folder);
    return NULL;
}

static json_t *save_document(const json_t *params)
{
    watching_look_again(
        documents_find(member_text(json_object_get(params, "textDocument"), "uri")));
    return NULL;
}

typedef struct {
    const char *name;
    json_t *(*answer)(const json_t *params); /* NULL stands for null */
    InquiryStep inquire;                     /* in place of `answer` */
} Method;

static const Method methods[] = {
    {"initialize", .answer = initialize},
    {"initialized", .answer = initialized},
    {"shutdown", .answer = shut_down},
    {"workspace/didChangeConfiguration", .answer = change_settings},
    {"workspace/didChangeWorkspaceFolders", .answer = change_folders},
    {"workspace/executeCommand", .answer = commands_execute},
    {"textDocument/didOpen", .answer = open_document},
    {"textDocument/didChange", .answer = change_document},
    {"textDocument/didSave", .answer = save_document},
    {"textDocument/didClose", .answer = change_document},
    {"textDocument/codeAction", .inquire = actions_list},
    {"textDocument/codeLens", .inquire = lenses_list},
    {"textDocument/hover", .answer = hover_describe},
    {"darn/coverage", .inquire = coverage_mark_lines},
    {"darn/amplify", .inquire = coverage_find_tests},
    {"darn/graph", .inquire = coverage_draw_graph},
};

static const Method *find_method(const char *name)
{
    for (size_t i = 0; i < COUNT(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return &methods[i];
    return NULL;
}

/* A notification has no `id`, and gets no answer even if it is refused. */
static void refuse(json_t *id, int code, const char *message)
{
    if (id)
        editor_refuse(id, code, message);
}

static void dispatch(const char *name, json_t *id, json_t *params)
{
    const Method *method = find_method(name);
    const bool is_first = method && method->answer == initialize;

    if (strcmp(name, "exit") == 0) {
        told_to_exit = true;
    } else if (stage == STAGE_NEW && !is_first) {
        refuse(id, NOT_INITIALIZED, "the first request must be `initialize`");
    } else if (stage == STAGE_SHUT_DOWN || (stage != STAGE_NEW && is_first)) {
        refuse(id, RPC_INVALID_REQUEST, "it is too late for this request");
    } else if (!method) {
        refuse(id, RPC_METHOD_NOT_FOUND, "darn has no such method");
    } else if (method->inquire) {
        if (id)
            inquiry_start(id, params, method->inquire);
    } else {
        json_auto_t *result = method->answer(params);

        if (id)
            editor_reply(id, json_incref(result));
    }
}

static void take_message(json_t *message)
{
    if (!message)
        editor_refuse(NULL, RPC_PARSE_ERROR, "the message is not JSON");
    else if (json_object_get(message, "method"))
        dispatch(member_text(message, "method"), json_object_get(message, "id"),
                 json_object_get(message, "params"));
    else
        calls_answer(&editor.calls, message);
}

static void on_notified(const char *method, json_t *report)
{
    if (strcmp(method, NOTIFICATION_REPORT) == 0)
        watching_take_report(report);
    else if (strcmp(method, NOTIFICATION_PROGRESS) == 0)
        checks_take_progress(report);
}

/* False once the editor has gone. */
static bool serve_once(json_t **error)
{
    const bool serving = stage == STAGE_SERVING;
    const int until_check = serving ? checks_run_due() : -1;
    struct pollfd ends[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = serving ? daemon_descriptor() : -1, .events = POLLIN},
    };
    const bool is_alone = serving && ends[1].fd < 0;

    poll(ends, COUNT(ends), is_alone ? REJOIN_MS : until_check);
    if (is_alone)
        daemon_rejoin();
    if (ends[1].revents)
        daemon_read();
    return (!ends[0].revents || editor_read(take_message, error)) && !told_to_exit;
}

static void on_signal(int number)
{
    (void)number;
    told_to_exit = true;
}

ExitStatus server_run(json_t **error)
{
    static const DaemonHandlers handlers = {watching_connected, watching_lost, on_notified};

    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, on_signal);
    signal(SIGHUP, on_signal);
    daemon_listen(&handlers);
    while (serve_once(error))
        continue;
    return stage == STAGE_SHUT_DOWN ? EXIT_GREEN : EXIT_RED;
}
