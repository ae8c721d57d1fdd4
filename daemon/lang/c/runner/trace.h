/* The trace: every program that a project's own commands started, as the spy logged them. */
#pragma once

#include "lang/c/runner/command.h"

typedef struct Launch {
    struct Launch *parent; /* NULL for the command itself */
    GPtrArray *children;
    const char *pid, *executable, *streams;
    const char *name; /* of the program, without its folder */
    gboolean built, stubbed;
    Command *command; /* that would start it again */
} Launch;

/* Runs a line of shell in the root, under the spy, and adds its Launches in order. With `stub`, the
 * programs that have been built since a real time in nanoseconds succeed without running. */
int trace_run(const char *line, gint64 since, gboolean stub, GPtrArray *launches, GString *printed);
