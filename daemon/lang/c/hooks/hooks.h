/* The library that each test program is linked with. It uses libc alone, and exports only what
 * prelude.h declares and the functions of cmocka that it stands in for. */
#pragma once

#include "lang/c/hooks/console.h"

#define EXPORTED __attribute__((visibility("default")))

/* The runner's, or else a private one. */
extern Console *console;

/* Sends the runner a note. `name` may be NULL. */
void server_note(NoteKind kind, int number, const char *name);

/* The same if the console asks for steps, and then waits until the runner has taken it in. */
void server_step(NoteKind kind, int number);

/* Has fatal signals leave their stack in the console, unless something else handles them. */
void crash_trace(void);
