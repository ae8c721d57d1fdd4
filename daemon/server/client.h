/* A connected client: its JSON-RPC framing, unanswered requests and subscriptions. */
#pragma once

#include "proto/protocol.h"
#include "server/connection.h"
#include "server/server.h"

typedef struct {
    Server *server;
    Connection *connection;
    gboolean greeted;
    GQueue requests;
    GHashTable *subscriptions; /* by Workspace */
} Client;

/* Adds itself to the server's clients, and leaves when the connection closes. */
void client_accept(Server *server, int fd);

/* Answers what is unanswered with an error, and hangs up. */
void client_free(Client *client);

/* A NULL id is a notification's, which gets no answer. These take the result's reference. */
void client_reply(Client *client, json_t *id, json_t *result);
void client_refuse_with(Client *client, json_t *id, RpcCode code, const char *message,
                        json_t *data);
void client_reply_board(Client *client, json_t *id, Workspace *workspace);

/* Sends the workspace's report as this notification, unless *revision says it has been sent. */
void client_notify(Client *client, const char *method, Workspace *workspace, guint64 *revision);

/* The same with a report that is not on the board. */
void client_send_report(Client *client, const char *method, const Workspace *workspace,
                        const Report *report);

void client_subscribe(Client *client, Workspace *workspace);
void client_unsubscribe(Client *client, Workspace *workspace);
