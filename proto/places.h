/* Where the daemon keeps its files, and how to reach it. Both ends ask here, so that they agree. */
#pragma once

#include <stdbool.h>
#include <sys/un.h>

typedef enum {
    PLACE_RUNTIME, /* the private folder of the next two */
    PLACE_SOCKET,
    PLACE_LOCK,
    PLACE_CACHE, /* a folder */
    PLACE_STATE, /* the folder of the user's decisions, and of the next two */
    PLACE_LOG,
    PLACE_OLD_LOG, /* what the log held before it last filled up */
} PlaceName;

/* An absolute path, to be freed; NULL if memory ran out. Creates nothing. */
char *places_path(PlaceName name);

/* Whether this is a real folder that the user owns and nobody else may enter. Sets errno if not. */
bool places_is_private(const char *folder);

/* False, with ENAMETOOLONG, if the socket's path does not fit in an address. */
bool places_address(struct sockaddr_un *address);

/* Whether the other end of a connected socket runs as this user. */
bool places_peer_is_user(int fd);

/* Whether a daemon holds the lock. Unlike connecting, asking this makes systemd start none. */
bool places_daemon_is_running(void);

/* A blocking, close-on-exec connection to the user's daemon, or -1 and errno: ENOENT or
 * ECONNREFUSED if none is running, EPERM if another user's process answered. */
int places_connect(void);
