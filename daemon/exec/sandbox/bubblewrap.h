/* bubblewrap's command line: the namespaces and mounts of one sandbox. */
#pragma once

#include "exec/sandbox.h"

/* Adds to `argv` all that comes before the launcher's own command, and to `hidden` the folders
 * that are private to the sandbox. Fails, with the reason, if no overlay of this workspace could
 * be true to it or bubblewrap is not installed. */
gboolean bubblewrap_command(const SandboxSpec *spec, const char *launcher, GPtrArray *argv,
                            GPtrArray *hidden, GError **error);
