#include "server/connection.h"

#include "proto/protocol.h"

#include <errno.h>
#include <event2/buffer.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10 };

struct Connection {
    int fd;
    struct event *readable, *writable;
    GString *line; /* as much of it as has come */
    struct evbuffer *output;
    gboolean skipping; /* the rest of a line that is too long */
    gboolean broken, lingering;
    const ConnectionHandlers *handlers;
    gpointer data;
};

static void take_input(Connection *connection, const char *text, gsize length, gboolean ends_line)
{
    GString *line = connection->line;

    if (!connection->skipping && line->len + length > PROTOCOL_MAX_REQUEST) {
        connection->skipping = TRUE;
        connection->handlers->line(NULL, 0, connection->data);
    }
    if (!connection->skipping)
        g_string_append_len(line, text, (gssize)length);
    if (!ends_line)
        return;
    if (!connection->skipping && strspn(line->str, " \t\r") < line->len)
        connection->handlers->line(line->str, line->len, connection->data);
    g_string_truncate(line, 0);
    connection->skipping = FALSE;
}

static void on_readable(evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Connection *connection = data;
    char buffer[READ_BYTES];
    ssize_t size = connection->broken ? 0 : read(fd, buffer, sizeof buffer);

    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) {
        connection->handlers->closed(connection->data);
        return;
    }
    for (ssize_t at = 0; at < size && !connection->broken && !connection->lingering;) {
        const char *end = memchr(buffer + at, '\n', (size_t)(size - at));
        ssize_t length = end ? end - (buffer + at) : size - at;

        take_input(connection, buffer + at, (gsize)length, end != NULL);
        at += length + 1;
    }
}

/* Closing is left to the loop, since whoever is sending still uses the connection. */
static void give_up(Connection *connection)
{
    connection->broken = TRUE;
    event_active(connection->readable, EV_READ, 0);
}

static void on_writable(evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Connection *connection = data;

    if (evbuffer_write(connection->output, fd) < 0 && errno != EAGAIN && errno != EINTR)
        give_up(connection);
    else if (evbuffer_get_length(connection->output) > 0)
        event_add(connection->writable, NULL);
}

static int append_output(const char *text, size_t length, void *output)
{
    return evbuffer_add(output, text, length);
}

static void append(Connection *connection, const char *text)
{
    evbuffer_add(connection->output, text, strlen(text));
}

void connection_send_with(Connection *connection, json_t *message, const char *name,
                          const char *value)
{
    json_auto_t *owned = message;
    size_t unread = evbuffer_get_length(connection->output);

    if (connection->broken)
        return;
    if (unread > PROTOCOL_MAX_REPLY) {
        g_message("dropped a client that does not read its messages");
        give_up(connection);
        return;
    }
    append(connection, "{");
    json_dump_callback(owned, append_output, connection->output, JSON_COMPACT | JSON_EMBED);
    if (name) {
        evbuffer_add_printf(connection->output, ",\"%s\":", name);
        append(connection, value);
    }
    append(connection, "}\n");
    if (unread == 0)
        on_writable(connection->fd, EV_WRITE, connection);
}

void connection_send(Connection *connection, json_t *message)
{
    connection_send_with(connection, message, NULL, NULL);
}

void connection_linger(Connection *connection)
{
    connection->lingering = TRUE;
    event_del(connection->readable);
}

Connection *connection_new(struct event_base *base, int fd, const ConnectionHandlers *handlers,
                           gpointer data)
{
    Connection *connection = g_new(Connection, 1);

    *connection = (Connection){
        .fd = fd,
        .readable = event_new(base, fd, EV_READ | EV_PERSIST, on_readable, connection),
        .writable = event_new(base, fd, EV_WRITE, on_writable, connection),
        .line = g_string_new(NULL),
        .output = evbuffer_new(),
        .handlers = handlers,
        .data = data,
    };
    event_add(connection->readable, NULL);
    return connection;
}

void connection_free(Connection *connection)
{
    event_free(connection->readable);
    event_free(connection->writable);
    evbuffer_free(connection->output);
    g_string_free(connection->line, TRUE);
    if (!connection->lingering)
        close(connection->fd);
    g_free(connection);
}
