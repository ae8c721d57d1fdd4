/* The socket's framing hands over each line that is not blank, however the bytes arrive. */
#include "tests/fuzz/fuzz.h"

#include <sys/socket.h>
#include <unistd.h>

#include "server/connection.h"

typedef struct {
    Connection *connection;
    GString *heard;
} Server;

static void on_line(const char *line, gsize length, gpointer data)
{
    Server *server = data;
    json_t *message = json_loadb(line, length, JSON_DECODE_ANY, NULL);

    g_string_append_c(g_string_append_len(server->heard, line, (gssize)length), '\n');
    if (message != NULL)
        connection_send(server->connection, json_pack("{so}", "result", message));
}

static void on_closed(gpointer data)
{
    g_clear_pointer(&((Server *)data)->connection, connection_free);
}

static GString *whole_lines(const GString *input)
{
    GString *lines = g_string_new(NULL);
    const char *last = input->str + input->len;

    for (const char *at = input->str, *end; (end = memchr(at, '\n', last - at)) != NULL;
         at = end + 1)
        if (at + strspn(at, " \t\r") < end)
            g_string_append_len(lines, at, end - at + 1);
    return lines;
}

static void fuzz(const GString *input)
{
    static const ConnectionHandlers handlers = {on_line, on_closed};
    struct event_base *base = event_base_new();
    g_autoptr(GString) heard = g_string_new(NULL);
    g_autoptr(GString) expected = whole_lines(input);
    Server server = {.heard = heard};
    int ends[2];

    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
    server.connection = connection_new(base, ends[0], &handlers, &server);
    for (gsize at = 0, size; at < input->len; at += size) {
        size = MIN(input->len - at, 1 + (guchar)input->str[at] % 61U);
        g_assert_no_errno(write(ends[1], input->str + at, size));
        event_base_loop(base, EVLOOP_NONBLOCK);
    }
    shutdown(ends[1], SHUT_WR);
    while (server.connection != NULL)
        event_base_loop(base, EVLOOP_ONCE);
    g_assert_true(g_string_equal(heard, expected));
    close(ends[1]);
    event_base_free(base);
}
