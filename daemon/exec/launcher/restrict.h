/* What a process gives up before it becomes the sandboxed program. */
#pragma once

#include <glib.h>

/* Moves into a network namespace that has only a loopback, if the machine allows one. */
gboolean restrict_network(void);

/* Low priority, no core dumps, no terminal, and a ceiling that leaves room for `processes`.
 * `descriptors` is the soft limit on those, or 0 to leave it. */
void restrict_resources(guint processes, guint descriptors);

/* Drops every capability, for good. Sets errno on failure. */
gboolean restrict_privileges(void);
