/* The socket, and the right to be the user's one daemon.
 *
 * Two locks decide that. Daemons that start together take turns under a lock on the runtime folder,
 * so all but the first find a socket that answers. The winner holds the lock file until it exits,
 * which makes a successor wait while it finishes writing. */
#pragma once

#include <event2/event.h>
#include <glib.h>

typedef struct Listener Listener;

/* Blocks, briefly. NULL with no error if a daemon is already running. Clients can connect from now
 * on, and wait for listener_start(). */
Listener *listener_claim(GError **error);

typedef struct {
    void (*accepted)(int fd, gpointer data); /* a non-blocking connection from this user */
    void (*lost)(gpointer data);             /* the socket was removed or replaced */
} ListenerHandlers;

void listener_start(Listener *listener, struct event_base *base, const ListenerHandlers *handlers,
                    gpointer data);

/* Whether the socket is a service manager's, which starts a daemon for the next client. */
gboolean listener_is_managed(const Listener *listener);

/* Removes the socket, unless it is managed. The lock stays until the process exits. */
void listener_close(Listener *listener);
