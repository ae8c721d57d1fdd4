#include "server/client.h"

#include "model/each.h"
#include "server/encode.h"
#include "server/methods.h"

enum { MAX_OPEN_REQUESTS = 1024 };

typedef struct {
    Client *client;
    Workspace *workspace;
    GHook *observer;
    guint64 revision;
} Subscription;

static void send_answer(Client *client, json_t *id, const char *member, json_t *value)
{
    if (id)
        connection_send(client->connection,
                        json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, member, value));
    else
        json_decref(value);
}

void client_reply(Client *client, json_t *id, json_t *result)
{
    send_answer(client, id, "result", result);
}

void client_reply_board(Client *client, json_t *id, Workspace *workspace)
{
    if (id)
        connection_send_with(client->connection, json_pack("{ss sO}", "jsonrpc", "2.0", "id", id),
                             "result", encode_board(workspace));
}

void client_refuse_with(Client *client, json_t *id, RpcCode code, const char *message, json_t *data)
{
    send_answer(
        client, id, "error",
        json_pack("{si so so*}", "code", code, "message", encode_text(message), "data", data));
}

static void client_refuse(Client *client, json_t *id, RpcCode code, const char *message)
{
    client_refuse_with(client, id, code, message, NULL);
}

void client_send_report(Client *client, const char *method, const Workspace *workspace,
                        const Report *report)
{
    connection_send(client->connection,
                    json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params",
                              encode_report(workspace, report, FALSE)));
}

void client_notify(Client *client, const char *method, Workspace *workspace, guint64 *revision)
{
    const Board *board = agenda_board(workspace->agenda);

    if (*revision == board->revision)
        return;
    *revision = board->revision;
    connection_send_with(client->connection,
                         json_pack("{ss ss}", "jsonrpc", "2.0", "method", method), "params",
                         encode_board(workspace));
}

static void on_news(gpointer data)
{
    Subscription *subscription = data;

    client_notify(subscription->client, NOTIFICATION_REPORT, subscription->workspace,
                  &subscription->revision);
}

static void subscription_free(gpointer data)
{
    Subscription *subscription = data;

    workspace_unobserve(subscription->workspace, subscription->observer);
    g_free(subscription);
}

void client_subscribe(Client *client, Workspace *workspace)
{
    Subscription *subscription = g_new(Subscription, 1);

    *subscription = (Subscription){
        .client = client,
        .workspace = workspace,
        .observer = workspace_observe(workspace, on_news, subscription),
        .revision = agenda_board(workspace->agenda)->revision,
    };
    g_hash_table_insert(client->subscriptions, workspace, subscription);
}

void client_unsubscribe(Client *client, Workspace *workspace)
{
    g_hash_table_remove(client->subscriptions, workspace);
}

static void dispatch(Client *client, json_t *id, const char *name, json_t *params)
{
    const Method *method = methods_find(name);

    g_debug("request: %.80s", name);
    if (!method) {
        g_autofree char *message = g_strdup_printf("there is no method `%.80s`", name);

        client_refuse(client, id, RPC_METHOD_NOT_FOUND, message);
    } else if (!client->greeted && !method->before_hello) {
        client_refuse(client, id, RPC_WRONG_VERSION, "the first request must be `hello`");
    } else if (client->requests.length >= MAX_OPEN_REQUESTS) {
        client_refuse(client, id, RPC_TOO_LARGE, "too many requests are open; wait for answers");
    } else {
        request_start(client, id, method, params);
    }
}

static void take_message(Client *client, json_t *message)
{
    json_t *id = json_object_get(message, "id");
    const char *version = json_string_value(json_object_get(message, "jsonrpc"));
    const char *method = json_string_value(json_object_get(message, "method"));
    gboolean good_id = json_is_string(id) || json_is_number(id) || json_is_null(id);

    if (g_strcmp0(version, "2.0") == 0 && method && (good_id || !id))
        dispatch(client, id, method, json_object_get(message, "params"));
    else
        client_refuse(client, good_id ? id : json_null(), RPC_INVALID_REQUEST,
                      "a request is one object, with \"jsonrpc\": \"2.0\", a `method`, and a "
                      "string or number as its `id`");
}

static void on_line(const char *line, gsize length, gpointer client)
{
    if (!line) {
        client_refuse(client, json_null(), RPC_TOO_LARGE, "a request may be 4 MiB long at most");
        return;
    }

    json_error_t problem;
    json_auto_t *message = json_loadb(line, length, JSON_DECODE_ANY, &problem);

    if (message)
        take_message(client, message);
    else
        client_refuse(client, json_null(), RPC_PARSE_ERROR, problem.text);
}

static void on_closed(gpointer data)
{
    Client *client = data;
    g_autoptr(GPtrArray) watched = registry_watched(client->server->registry);

    while (client->requests.head)
        request_abandon(client->requests.head->data);
    EACH (Workspace, workspace, watched)
        workspace_release(workspace, client);
    client_free(client);
}

void client_accept(Server *server, int fd)
{
    static const ConnectionHandlers handlers = {on_line, on_closed};
    Client *client = g_new0(Client, 1);

    client->server = server;
    client->connection = connection_new(server->services.base, fd, &handlers, client);
    client->subscriptions = g_hash_table_new_full(NULL, NULL, NULL, subscription_free);
    g_queue_push_tail(&server->clients, client);
    server_review(server);
}

void client_free(Client *client)
{
    Server *server = client->server;

    while (client->requests.head)
        request_refuse(client->requests.head->data, RPC_FAILED,
                       "the daemon was stopped; run the command again");
    g_hash_table_unref(client->subscriptions);
    connection_free(client->connection);
    g_queue_remove(&server->clients, client);
    g_free(client);
    server_review(server);
}
