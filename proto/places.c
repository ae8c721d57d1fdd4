#include "proto/places.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *variable;
    const char *in_home; /* the default, below the home folder */
} Base;

static const Base runtime = {"XDG_RUNTIME_DIR", NULL};
static const Base cache = {"XDG_CACHE_HOME", "/.cache"};
static const Base state = {"XDG_STATE_HOME", "/.local/state"};

static const struct {
    const Base *base;
    const char *tail;
} places[] = {
    [PLACE_RUNTIME] = {&runtime, ""},       [PLACE_SOCKET] = {&runtime, "/socket"},
    [PLACE_LOCK] = {&runtime, "/lock"},     [PLACE_CACHE] = {&cache, ""},
    [PLACE_STATE] = {&state, ""},           [PLACE_LOG] = {&state, "/log"},
    [PLACE_OLD_LOG] = {&state, "/log.old"},
};

/* The XDG specification has relative paths ignored. */
static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);

    return value && value[0] == '/' ? value : NULL;
}

static const char *home_folder(void)
{
    const char *home = absolute_variable("HOME");
    const struct passwd *user = home ? NULL : getpwuid(geteuid());

    if (user)
        return user->pw_dir;
    return home ? home : "";
}

static char *path_below(const Base *base, const char *middle, const char *tail)
{
    const char *folder = absolute_variable(base->variable);
    char *path = NULL;
    int length = asprintf(&path, "%s%s/darn%s%s", folder ? folder : home_folder(),
                          folder ? "" : base->in_home, middle, tail);

    return length < 0 ? NULL : path;
}

char *places_path(PlaceName name)
{
    /* With no runtime folder, the socket lies beside the state that its daemon owns. */
    if (places[name].base == &runtime && !absolute_variable(runtime.variable))
        return path_below(&state, "/run", places[name].tail);
    return path_below(places[name].base, "", places[name].tail);
}

bool places_is_private(const char *folder)
{
    struct stat status;

    if (lstat(folder, &status) < 0)
        return false;
    errno = EPERM;
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

bool places_address(struct sockaddr_un *address)
{
    char *path = places_path(PLACE_SOCKET);
    bool fits = path && strlen(path) < sizeof address->sun_path;

    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (fits)
        memcpy(address->sun_path, path, strlen(path) + 1);
    free(path);
    errno = ENAMETOOLONG;
    return fits;
}

bool places_peer_is_user(int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

bool places_daemon_is_running(void)
{
    char *path = places_path(PLACE_LOCK);
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool held = fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) < 0;

    if (fd >= 0)
        close(fd);
    free(path);
    return held;
}

int places_connect(void)
{
    struct sockaddr_un address;

    if (!places_address(&address))
        return -1;

    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int problem = EPERM;

    if (fd < 0)
        return -1;
    if (connect(fd, (const struct sockaddr *)&address, sizeof address) < 0)
        problem = errno;
    else if (places_peer_is_user(fd))
        return fd;
    close(fd);
    errno = problem;
    return -1;
}
