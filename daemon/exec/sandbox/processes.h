/* A process tree, as /proc shows it. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* The descendants of a process, as pid_t, parents first. Stops looking once it has over `limit`. */
GArray *processes_below(pid_t ancestor, guint limit);

/* Whether these processes together keep more than `bytes` resident. */
gboolean processes_exceed(const GArray *pids, guint64 bytes);
