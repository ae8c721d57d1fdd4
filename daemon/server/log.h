/* The daemon's log: every GLib message, from any thread, with its time to the millisecond. The log
 * and its one predecessor hold about 1 MiB each. g_debug() lines need DARN_DEBUG=1. */
#pragma once

#include <glib.h>

/* With `echo`, standard error gets a copy of each line. */
gboolean log_open(gboolean echo, GError **error);

/* Sends whatever is written to standard error into the log. */
void log_capture_stderr(void);
