#include "client/link.h"

#include "client/launch.h"
#include "client/member.h"
#include "proto/places.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
    PATIENCE_MS = 30000,
};

struct Link {
    int fd;
    int requests;
    bool ended;
    char *buffer;
    size_t used, capacity;
    size_t searched; /* bytes of the buffer known to hold no newline */
};

Link *link_connect(json_t **error)
{
    const int fd = places_connect();
    const int problem = errno;

    if (fd >= 0) {
        Link *link = must(malloc(sizeof *link));

        *link = (Link){.fd = fd, .buffer = must(malloc(READ_SIZE)), .capacity = READ_SIZE};
        return link;
    }
    if (problem != ENOENT && problem != ECONNREFUSED) {
        AUTO_FREE char *path = must(places_path(PLACE_SOCKET));

        error_set(error, RPC_FAILED,
                  "cannot connect to %s: %s; set XDG_RUNTIME_DIR to a short path of your own", path,
                  strerror(problem));
    }
    return NULL;
}

void link_close(Link **link)
{
    if (!*link)
        return;
    close((*link)->fd);
    free((*link)->buffer);
    free(*link);
    *link = NULL;
}

static bool lose(Link *link, json_t **error)
{
    link->ended = true;
    return error_set(error, RPC_FAILED, "the daemon has stopped; `darn log` may say why");
}

static bool give_up(const Link *link, json_t **error)
{
    struct ucred peer = {0};

    getsockopt(link->fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return error_set(error, RPC_FAILED, "the daemon does not answer; end it with `kill -9 %d`",
                     peer.pid);
}

bool link_send(Link *link, const char *method, json_t *params, json_t **error)
{
    json_auto_t *request = must(json_pack("{s:s, s:i, s:s, s:o}", "jsonrpc", "2.0", "id",
                                          ++link->requests, "method", method, "params", params));
    AUTO_FREE char *line = must(json_dumps(request, JSON_COMPACT));
    const size_t length = strlen(line);

    if (length > PROTOCOL_MAX_REQUEST)
        return error_set(error, RPC_TOO_LARGE,
                         "the arguments and environment are too large; name fewer paths");
    line[length] = '\n';
    for (size_t sent = 0; sent <= length;) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(send(link->fd, line + sent, length + 1 - sent, MSG_NOSIGNAL));

        if (count < 0)
            return lose(link, error);
        sent += (size_t)count;
    }
    return true;
}

/* False at the timeout, too. */
static bool read_more(Link *link, int timeout_ms, json_t **error)
{
    struct pollfd readable = {.fd = link->fd, .events = POLLIN};

    if (link->used > PROTOCOL_MAX_REPLY)
        return error_set(error, RPC_TOO_LARGE, "the daemon's answer is too large; run fewer tests");
    if (TEMP_FAILURE_RETRY(poll(&readable, 1, timeout_ms)) == 0)
        return false;
    if (link->used == link->capacity) {
        link->capacity *= 2;
        link->buffer = must(realloc(link->buffer, link->capacity));
    }

    const ssize_t count =
        TEMP_FAILURE_RETRY(read(link->fd, link->buffer + link->used, link->capacity - link->used));

    if (count <= 0)
        return lose(link, error);
    link->used += (size_t)count;
    return true;
}

int link_last_id(const Link *link)
{
    return link->requests;
}

int link_descriptor(const Link *link)
{
    return link->fd;
}

json_t *link_read(Link *link, int timeout_ms, json_t **error)
{
    const char *end;

    while (!(end = memchr(link->buffer + link->searched, '\n', link->used - link->searched))) {
        link->searched = link->used;
        if (!read_more(link, timeout_ms, error))
            return NULL;
    }

    const size_t length = (size_t)(end - link->buffer) + 1;
    json_t *message = json_loadb(link->buffer, length, JSON_ALLOW_NUL, NULL);

    link->used -= length;
    link->searched = 0;
    memmove(link->buffer, link->buffer + length, link->used);
    return message ? message : json_null();
}

json_t *link_receive(Link *link, int timeout_ms, json_t **error)
{
    json_auto_t *message = link_read(link, timeout_ms, error);

    if (!message || json_object_get(message, "result") || json_object_get(message, "method"))
        return json_incref(message);
    *error = json_incref(json_object_get(message, "error"));
    if (!*error)
        error_set(error, RPC_FAILED, "cannot read the daemon's answer; run `darn stop` and retry");
    return NULL;
}

json_t *link_call(Link *link, const char *method, json_t *params, json_t **error)
{
    if (!link_send(link, method, params, error))
        return NULL;

    json_auto_t *reply = link_receive(link, PATIENCE_MS, error);

    if (!reply && !*error)
        give_up(link, error);
    return json_incref(json_object_get(reply, "result"));
}

bool link_await_end(Link *link, json_t **error)
{
    json_auto_t *ending = NULL;

    while (read_more(link, PATIENCE_MS, &ending))
        link->used = 0;
    return link->ended || give_up(link, error);
}

json_t *link_greet(Link *link, json_t **error)
{
    return link_call(link, METHOD_HELLO, json_pack("{s:i}", "protocol", PROTOCOL_VERSION), error);
}

/* A service manager would only start its own daemon again, however old. */
static bool is_outdated(const json_t *daemon)
{
    if (!daemon || member_flag(daemon, "replaced"))
        return daemon != NULL;
    return !member_flag(daemon, "managed") &&
           (member_int(daemon, "protocol") < PROTOCOL_VERSION ||
            strverscmp(member_text(daemon, "version"), PACKAGE_VERSION) < 0);
}

/* Whether this is a daemon to work with. If not, and there is no error, it has gone. */
static bool meet(Link *link, json_t **error)
{
    json_auto_t *problem = NULL;
    json_auto_t *greeting = link_greet(link, &problem);

    if (is_outdated(greeting ? greeting : json_object_get(problem, "data"))) {
        link_send(link, METHOD_STOP, json_object(), &problem);
        link_await_end(link, error);
        return false;
    }
    if (!link->ended) /* One that has ended was on its way out. */
        *error = json_incref(problem);
    return greeting != NULL;
}

Link *link_open(json_t **error)
{
    Link *link = link_connect(error);

    if (link && meet(link, error))
        return link;
    link_close(&link);
    if (*error || !launch_daemon(error))
        return NULL;

    link = link_connect(error);
    if (!link && !*error)
        error_set(error, RPC_FAILED, "the daemon stopped as soon as it started; see `darn log`");

    json_auto_t *greeting = link ? link_greet(link, error) : NULL;

    if (!greeting)
        link_close(&link);
    return link;
}
