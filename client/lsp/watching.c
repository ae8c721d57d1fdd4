#include "client/lsp/watching.h"

#include "client/command.h"
#include "client/lsp/checks.h"
#include "client/lsp/daemon.h"
#include "client/lsp/editor.h"
#include "client/lsp/paths.h"
#include "client/lsp/show.h"
#include "client/member.h"

#define CONSENT "Watch"

static json_t *scopes; /* of URIs */

static struct {
    int subscriptions; /* that are unanswered */
    void (*next)(const json_t *params);
    json_t *params;
} waiting;

static void follow_settings(Folder *folder)
{
    const bool runs =
        member_flag(folder->saved, "watched") && !member_flag(folder->saved, "paused");

    if (editor.run_on_save ? !folder->paused_here : folder->paused_here || !runs)
        return;
    folder->paused_here = !editor.run_on_save;
    if (editor.run_on_save)
        daemon_call(METHOD_RESUME, folder_params(folder), NULL, NULL);
    else
        daemon_call(METHOD_PAUSE, json_pack("{ss sb}", "dir", folder->root, "hold", true), NULL,
                    NULL);
}

void watching_follow_settings(void)
{
    for (Folder *folder = folders; folder; folder = folder->next)
        follow_settings(folder);
}

void watching_take_report(json_t *report)
{
    Folder *folder = folders_add(member_text(report, "root"));
    const bool moved_on =
        member_int(folder->saved, "generation") != member_int(report, "generation");

    /* A check of the saved texts gives way to any later word on them. */
    if (!member_is(folder->saved, "digest", member_text(report, "digest")) ||
        (moved_on && json_object_size(folder->texts) == 0))
        folder_drop_trial(folder);
    json_decref(folder->saved);
    folder->saved = json_incref(report);
    follow_settings(folder);
    show_folder(folder);
}

static json_t *with_environment(const char *dir)
{
    return json_pack("{so so}", "dir", protocol_pack_bytes(dir), "env", command_environment());
}

static void on_watched(json_t *workspace, json_t *error, void *data)
{
    editor_show_error(workspace, error, data);
    for (const Document *document = documents; document && !error; document = document->next)
        if (path_below(member_text(workspace, "root"), document->path))
            watching_look_again(document);
}

void watching_begin(const char *dir)
{
    daemon_call(METHOD_WATCH, with_environment(dir), on_watched, NULL);
}

static void on_consent(json_t *choice, json_t *error, void *data)
{
    const Folder *folder = data;

    if (error) /* The editor cannot ask. */
        editor_show(MESSAGE_INFO, "to test each save, run `darn watch` in %s", folder->alias);
    else if (member_is(choice, "title", CONSENT) && daemon_start())
        watching_begin(folder->root);
}

void watching_ask(Folder *folder)
{
    AUTO_FREE char *question =
        format("Watch %s? Its tests will run on every save, in a sandbox.", folder->alias);
    json_t *params = editor_message(MESSAGE_INFO, question);

    folder->asked = true;
    json_object_set_new(params, "actions",
                        json_pack("[{ss} {ss}]", "title", CONSENT, "title", "Not now"));
    editor_call("window/showMessageRequest", params, on_consent, folder);
}

/* Not a library that the user has only jumped into, whether it lies elsewhere or in the project. */
static bool is_users_project(const Folder *folder)
{
    bool in_scope = json_array_size(scopes) == 0;

    for (const Folder *other = folders; other; other = other->next)
        if (other != folder && path_below(other->root, folder->root))
            return false;
    for (size_t i = 0; i < json_array_size(scopes); i++) {
        AUTO_FREE char *spelt = path_from_uri(json_string_value(json_array_get(scopes, i)));
        AUTO_FREE char *scope = path_resolve(spelt);

        in_scope |= path_below(scope, folder->root) || path_below(folder->root, scope);
    }
    return in_scope;
}

/* There is nothing to ask about a folder in which darn finds no tests to run. */
static void on_examined(json_t *result, json_t *error, void *folder)
{
    bool has_tests = !error;

    for (size_t i = 0; i < member_count(result, "checks"); i++) {
        const json_t *check = member_at(result, "checks", i);

        has_tests &= !member_is(check, "subject", "tests") || !member_is(check, "level", "missing");
    }
    if (has_tests && !member_flag(result, "watched"))
        watching_ask(folder);
}

static void consider_asking(Folder *folder)
{
    if (!editor.ask_to_watch || folder->asked || !is_users_project(folder))
        return;
    folder->asked = true;
    daemon_call(METHOD_DOCTOR, with_environment(folder->root), on_examined, folder);
}

static void learn_alias(Folder *folder, const char *uri)
{
    AUTO_FREE char *spelt = path_from_uri(uri);

    for (char *end = strchr(spelt, '\0'); end && end > spelt; end = strrchr(spelt, '/')) {
        *end = '\0';

        AUTO_FREE char *real = path_resolve(spelt);

        if (strcmp(real, folder->root) == 0) {
            free(folder->alias);
            folder->alias = format("%s", spelt);
            return;
        }
    }
}

static void join(json_t *report, const json_t *context)
{
    const char *uri = member_text(context, "uri");
    const Document *document = member_flag(context, "opened") ? documents_find(uri) : NULL;
    Folder *folder = folders_add(member_text(report, "root"));

    learn_alias(folder, uri);
    watching_take_report(report);
    if (!document)
        return;
    if (member_flag(report, "watched") && editor.run_on_open)
        checks_on_open(folder, document);
    else if (!member_flag(report, "watched"))
        consider_asking(folder);
}

/* An error means that the file is in no project, which is nothing to tell the user. */
static void on_subscribed(json_t *report, json_t *error, void *data)
{
    json_auto_t *context = data;

    if (!error)
        join(report, context);
    if (--waiting.subscriptions > 0 || !waiting.params)
        return;

    json_auto_t *params = waiting.params;

    waiting.params = NULL;
    waiting.next(params);
}

void watching_then(void (*next)(const json_t *params), const json_t *params)
{
    if (waiting.subscriptions == 0) {
        next(params);
        return;
    }
    json_decref(waiting.params);
    waiting.params = json_deep_copy(params);
    waiting.next = next;
}

static void subscribe(const char *dir, const char *uri, bool opened)
{
    waiting.subscriptions++;
    daemon_call(METHOD_SUBSCRIBE, json_pack("{so}", "dir", protocol_pack_bytes(dir)), on_subscribed,
                json_pack("{ss sb}", "uri", uri, "opened", opened));
}

static void subscribe_document(const Document *document, bool opened)
{
    AUTO_FREE char *dir = path_folder(document->path);

    subscribe(dir, document->uri, opened);
}

void watching_open(const Document *document)
{
    subscribe_document(document, true);
}

void watching_look_again(const Document *document)
{
    const Folder *folder = document ? folders_around(document->path) : NULL;

    if (document && !(folder && member_flag(folder->saved, "watched")))
        subscribe_document(document, false);
}

void watching_add_scope(const char *uri)
{
    AUTO_FREE char *dir = path_from_uri(uri);

    if (!dir)
        return;
    if (!scopes)
        scopes = must(json_array());
    json_array_append_new(scopes, json_string(uri));
    subscribe(dir, uri, false);
}

void watching_connected(void)
{
    for (size_t i = 0; i < json_array_size(scopes); i++) {
        const char *uri = json_string_value(json_array_get(scopes, i));
        AUTO_FREE char *dir = path_from_uri(uri);

        subscribe(dir, uri, false);
    }
    for (const Document *document = documents; document; document = document->next)
        subscribe_document(document, false);
}

void watching_lost(void)
{
    for (Folder *folder = folders; folder; folder = folder->next) {
        folder_drop_trial(folder);
        json_decref(folder->saved);
        folder->saved = NULL;
        folder->paused_here = false;
        show_folder(folder);
    }
}
