/* The thread that starts and reaps the processes of sandboxes. It lives as long as the daemon,
 * because bubblewrap's --die-with-parent watches the starting thread and not its process. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Starts argv[0] in a process group of its own, with `fds[i]` as its descriptor i and no others.
 * Returns its id, or -1. The id stays reserved, even after it exits, until spawner_release(). */
pid_t spawner_start(char *const *argv, char *const *env, const int *fds, int count, GError **error);

/* Has the process reaped whenever it exits. Returns at once. */
void spawner_release(pid_t pid);
