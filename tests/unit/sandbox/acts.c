#include "tests/unit/sandbox/acts.h"

#include <glib.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/un.h>
#include <unistd.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in port;
    struct sockaddr_un path;
} Address;

static Address parse(const char *text)
{
    Address address = {.path = {.sun_family = AF_UNIX}};

    if (g_ascii_isdigit(*text))
        address.port = (struct sockaddr_in){.sin_family = AF_INET,
                                            .sin_port = htons(strtoul(text, NULL, 10)),
                                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
    else
        g_strlcpy(address.path.sun_path, text, sizeof address.path.sun_path);
    return address;
}

int act_listen(const char *address)
{
    Address local = parse(address);
    int fd = socket(local.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    return bind(fd, &local.any, sizeof local.path) == 0 && listen(fd, 8) == 0 ? fd : -1;
}

int act(const char *verb, const char *argument)
{
    Address address = parse(argument);
    socklen_t size = sizeof address.path;

    if (g_str_equal(verb, "hoard")) {
        if (mmap(NULL, strtoul(argument, NULL, 10) << 20, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED)
            return EXIT_FAILURE;
        return write(STDOUT_FILENO, "full\n", strlen("full\n")) < 0 || pause();
    }
    if (g_str_equal(verb, "serve") && getsockname(act_listen(argument), &address.any, &size) < 0)
        return EXIT_FAILURE;
    return connect(socket(address.any.sa_family, SOCK_STREAM, 0), &address.any, size) < 0;
}
