/* A link to the daemon: JSON-RPC messages over its socket, as proto/socket.md specifies. It prints
 * nothing. */
#pragma once

#include "client/outcome.h"

typedef struct Link Link;

/* Connects and shakes hands. It starts a daemon if none is running, and replaces one that is older
 * than this client or whose program has been upgraded. */
Link *link_open(json_t **error);

/* Only connects. If no daemon is running, the result is NULL and *error is not set. */
Link *link_connect(json_t **error);

/* The handshake, and its result. */
json_t *link_greet(Link *link, json_t **error);

void link_close(Link **link);
#define AUTO_LINK __attribute__((cleanup(link_close)))

/* Sends a request, taking the reference to `params`. */
bool link_send(Link *link, const char *method, json_t *params, json_t **error);

/* The next message, which is a result or a notification: an error from the daemon sets *error, as a
 * lost connection does. NULL with no error once `timeout_ms` passes in silence. */
enum { LINK_FOREVER = -1 };
json_t *link_receive(Link *link, int timeout_ms, json_t **error);

/* For requests that overlap: the id of the last one sent, the descriptor to poll, and the next
 * message whatever it is. Only a lost connection sets *error. */
int link_last_id(const Link *link);
int link_descriptor(const Link *link);
json_t *link_read(Link *link, int timeout_ms, json_t **error);

/* Sends a request and returns its result, for requests that a working daemon answers at once. */
json_t *link_call(Link *link, const char *method, json_t *params, json_t **error);

/* Waits for the daemon to close the connection. */
bool link_await_end(Link *link, json_t **error);
