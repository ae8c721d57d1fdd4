/* One client's socket, as lines in and JSON messages out. It never blocks. */
#pragma once

#include <event2/event.h>
#include <glib.h>
#include <jansson.h>

typedef struct Connection Connection;

/* Called from the loop, never from inside connection_send(). */
typedef struct {
    /* `line` is NULL for one that is longer than PROTOCOL_MAX_REQUEST, which is skipped. */
    void (*line)(const char *line, gsize length, gpointer data);

    /* The client hung up, or does not read. This should free the connection. */
    void (*closed)(gpointer data);
} ConnectionHandlers;

Connection *connection_new(struct event_base *base, int fd, const ConnectionHandlers *handlers,
                           gpointer data);
void connection_free(Connection *connection);

/* Takes the reference. */
void connection_send(Connection *connection, json_t *message);

/* The same with one more member, whose value is JSON already. */
void connection_send_with(Connection *connection, json_t *message, const char *name,
                          const char *value);

/* Reads no more, and keeps the socket open until the process exits. */
void connection_linger(Connection *connection);
