/* The server: the daemon's life from a claimed socket to its exit. */
#pragma once

#include "server/listener.h"
#include "workspace/registry.h"

typedef struct {
    Services services;
    Registry *registry;
    Listener *listener; /* NULL once it is stopping */
    GQueue clients;
    GPtrArray *signals;
    struct event *idle_timer;
} Server;

/* Opens the stores and the watched folders. It takes the listener, even if it fails. */
Server *server_new(Listener *listener, const char *data_dir, GError **error);

/* Serves until it is stopped, then frees the server. If a job does not end soon after, this exits
 * the process, with the user's decisions safe. */
void server_run(Server *server);

/* Removes the socket at once, and ends server_run() when the current event is over. */
void server_stop(Server *server, const char *reason);

/* Starts or stops the countdown to an idle exit. Call it when a client comes or goes. */
void server_review(Server *server);
