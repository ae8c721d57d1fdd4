#include "client/lsp/commands.h"

#include "client/lsp/checks.h"
#include "client/lsp/daemon.h"
#include "client/lsp/editor.h"
#include "client/lsp/page.h"
#include "client/lsp/paths.h"
#include "client/lsp/show.h"
#include "client/lsp/watching.h"
#include "client/member.h"

typedef struct Action Action;

typedef struct {
    const Action *action;
    Folder *folder;
    const Document *document; /* may be NULL */
    const char *argument;     /* the second; may be NULL */
} Order;

typedef enum {
    NEEDS_NOTHING,
    NEEDS_WATCHING, /* it runs the folder's code */
    NEEDS_SAVING,   /* and the daemon then writes a file, which the editor must be free to load */
} Needs;

struct Action {
    const char *name;
    void (*run)(const Order *order);
    Needs needs;

    /* For forward(). */
    const char *method, *param; /* the daemon's, and what the argument is to it */
    bool writes;                /* the parameter `write` */
    Answered answered;          /* gets the folder; NULL to show only an error */
};

static void forward(const Order *order)
{
    const Action *action = order->action;
    json_t *params = folder_params(order->folder);

    if (action->param && order->argument)
        json_object_set_new(
            params, action->param,
            json_pack(strcmp(action->param, "targets") == 0 ? "[s]" : "s", order->argument));
    if (action->writes)
        json_object_set_new(params, "write", json_true());
    daemon_call(action->method, params, action->answered ? action->answered : editor_show_error,
                order->folder);
}

/* Takes the user to a test that the daemon has written. */
static void reveal(const Folder *folder, const json_t *test)
{
    AUTO_PAGE Page *page = page_open(folder, member_text(test, "file"));
    json_auto_t *start = json_pack("{sI si}", "line", member_int(test, "line") - 1, "character", 0);

    editor_show(MESSAGE_INFO, "added a test at %s:%lld", page->file, member_int(test, "line"));
    if (editor.shows_documents)
        editor_call(
            "window/showDocument",
            json_pack("{ss s{sO sO}}", "uri", page->uri, "selection", "start", start, "end", start),
            NULL, NULL);
}

static void on_test_added(json_t *result, json_t *error, void *folder)
{
    if (json_is_object(json_object_get(result, "fix")))
        reveal(folder, json_object_get(result, "fix"));
    editor_show_error(NULL, error, NULL);
}

static void on_amplified(json_t *result, json_t *error, void *folder)
{
    AUTO_FREE char *summary = show_amplified(result);
    const json_t *test;
    size_t i;

    json_array_foreach (json_object_get(result, "tests"), i, test) {
        if (json_equal(json_object_get(test, "id"), member_at(result, "written", 0))) {
            reveal(folder, test);
            return;
        }
    }
    editor_show(error ? MESSAGE_ERROR : MESSAGE_WARNING, "%s",
                error ? member_text(error, "message") : summary);
}

static void on_undone(json_t *result, json_t *error, void *folder)
{
    if (result)
        editor_show(MESSAGE_INFO, "took back: %s", member_text(result, "description"));
    editor_show_error(NULL, error, folder);
}

static void check_file(const Order *order)
{
    checks_run(order->folder, order->document, true);
}

static void check_all(const Order *order)
{
    for (Folder *folder = folders; folder; folder = folder->next) {
        bool is_open = folder == order->folder;

        for (const Document *document = documents; document; document = document->next)
            is_open |= folders_around(document->path) == folder;
        if (is_open && member_flag(folder->saved, "watched"))
            checks_run(folder, NULL, true);
    }
}

/* A document that is in no project stands for its folder. */
static void watch(const Order *order)
{
    AUTO_FREE char *dir =
        order->folder ? format("%s", order->folder->root) : path_folder(order->document->path);

    watching_begin(dir);
}

/* Through the editor, so that its own undo takes the fix back. */
static void apply(const Order *order)
{
    const json_t *fix;
    size_t i;

    json_array_foreach (json_object_get(folder_report(order->folder), "fixes"), i, fix) {
        if (order->argument && !member_is(fix, "id", order->argument))
            continue;

        json_t *edit = page_workspace_edit(order->folder, fix);

        if (!edit)
            break;
        editor_call("workspace/applyEdit",
                    json_pack("{ss so}", "label", member_text(fix, "description"), "edit", edit),
                    editor_show_error, NULL);
        return;
    }
    editor_show(MESSAGE_WARNING, "there is no fix for the text as it stands; save or check it");
}

static const Action actions[] = {
    {"darn.checkFile", check_file, .needs = NEEDS_WATCHING},
    {"darn.checkAll", check_all, .needs = NEEDS_WATCHING},
    {COMMAND_RERUN, forward, NEEDS_WATCHING, METHOD_RERUN, .param = "test"},
    {COMMAND_APPLY, apply, .needs = NEEDS_NOTHING},
    {COMMAND_DISMISS, forward, NEEDS_NOTHING, METHOD_DISMISS, .param = "id"},
    {COMMAND_ACCEPT, forward, NEEDS_WATCHING, METHOD_ACCEPT, .param = "id"},
    {COMMAND_PIN, forward, NEEDS_SAVING, METHOD_ACCEPT, "id", true, on_test_added},
    {COMMAND_REJECT, forward, NEEDS_SAVING, METHOD_REJECT, "id", false, on_test_added},
    {COMMAND_AMPLIFY, forward, NEEDS_SAVING, METHOD_AMPLIFY, "targets", true, on_amplified},
    {"darn.addTest", forward, NEEDS_SAVING, METHOD_APPLY, "id", false, on_test_added},
    {"darn.undo", forward, NEEDS_SAVING, METHOD_UNDO, .answered = on_undone},
    {"darn.watch", watch, .needs = NEEDS_NOTHING},
    {"darn.unwatch", forward, .method = METHOD_UNWATCH},
    {"darn.pause", forward, .method = METHOD_PAUSE},
    {"darn.resume", forward, .method = METHOD_RESUME},
};

json_t *commands_names(void)
{
    json_t *names = must(json_array());

    for (size_t i = 0; i < COUNT(actions); i++)
        json_array_append_new(names, json_string(actions[i].name));
    return names;
}

json_t *commands_refer(const char *name, const char *title, const char *uri, const char *argument)
{
    return must(
        json_pack("{ss ss s[ss]}", "title", title, "command", name, "arguments", uri, argument));
}

static const char *uri_of(const json_t *params)
{
    return json_string_value(member_at(params, "arguments", 0));
}

static const Document *document_of(const json_t *params)
{
    return uri_of(params) ? documents_find(uri_of(params)) : documents;
}

static void run(const json_t *params)
{
    const char *uri = uri_of(params);
    Order order = {.document = document_of(params),
                   .argument = json_string_value(member_at(params, "arguments", 1))};

    for (size_t i = 0; i < COUNT(actions); i++)
        if (member_is(params, "command", actions[i].name))
            order.action = &actions[i];
    if (order.document)
        order.folder = folders_around(order.document->path);
    else
        order.folder = uri ? folders_around_uri(uri) : folders;

    if (!order.action)
        editor_show(MESSAGE_ERROR, "there is no command %s", member_text(params, "command"));
    else if (!order.folder && !(order.document && order.action->run == watch))
        editor_show(MESSAGE_WARNING,
                    "this file is in no project; have darn watch its folder first");
    else if (order.action->needs >= NEEDS_WATCHING && !member_flag(order.folder->saved, "watched"))
        watching_ask(order.folder);
    else if (order.action->needs == NEEDS_SAVING && checks_has_unsaved_text(order.folder))
        editor_show(MESSAGE_WARNING, "this works on the files as they are saved; save yours first");
    else
        order.action->run(&order);
}

json_t *commands_execute(const json_t *params)
{
    if (daemon_start()) {
        watching_look_again(document_of(params));
        watching_then(run, params);
    }
    return NULL;
}
