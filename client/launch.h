/* Starting the daemon. */
#pragma once

#include "client/outcome.h"

/* Runs the `darnd` that lies beside this program, and returns once a daemon is listening. The
 * daemon inherits no descriptor, terminal, working folder or signal state. Of several that are
 * started at once, darnd itself keeps one. */
bool launch_daemon(json_t **error);

/* The path of `name` in this program's folder, to be freed. */
char *launch_beside(const char *name);
