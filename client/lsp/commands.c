#include "client/lsp/commands.h"

#include "client/lsp/checks.h"
#include "client/lsp/daemon.h"
#include "client/lsp/editor.h"
#include "client/lsp/page.h"
#include "client/lsp/watching.h"
#include "client/member.h"

typedef struct Action Action;

typedef struct {
    const Action *action;
    Folder *folder;
    const Document *document; /* may be NULL */
    const char *argument;     /* the second; may be NULL */
} Order;

struct Action {
    const char *name;
    void (*run)(const Order *order);
    bool needs_watching;
    const char *method, *param; /* for forward(): the daemon's, and what the argument is to it */
};

static void forward(const Order *order)
{
    json_t *params = folder_params(order->folder);

    if (order->action->param && order->argument)
        json_object_set_new(params, order->action->param, json_string(order->argument));
    daemon_call(order->action->method, params, editor_show_error, NULL);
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

static void watch(const Order *order)
{
    watching_begin(order->folder);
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
    {"darn.checkFile", check_file, .needs_watching = true},
    {"darn.checkAll", check_all, .needs_watching = true},
    {COMMAND_RERUN, forward, true, METHOD_RERUN, "test"},
    {COMMAND_APPLY, apply, .needs_watching = false},
    {COMMAND_DISMISS, forward, false, METHOD_DISMISS, "id"},
    {"darn.watch", watch, .needs_watching = false},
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

static void run(const json_t *params)
{
    const char *uri = json_string_value(member_at(params, "arguments", 0));
    Order order = {.document = uri ? documents_find(uri) : documents,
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
    else if (!order.folder)
        editor_show(MESSAGE_WARNING,
                    "this file is in no project; `darn doctor` says what it needs");
    else if (order.action->needs_watching && !member_flag(order.folder->saved, "watched"))
        watching_ask(order.folder);
    else
        order.action->run(&order);
}

json_t *commands_execute(const json_t *params)
{
    if (daemon_start())
        watching_then(run, params);
    return NULL;
}
