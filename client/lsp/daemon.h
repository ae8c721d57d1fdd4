/* The language server's link to the daemon, on which requests overlap. */
#pragma once

#include "client/lsp/calls.h"

#include <stdbool.h>

typedef struct {
    void (*connected)(void);
    void (*lost)(void);
    void (*notified)(const char *method, json_t *params);
} DaemonHandlers;

/* Call this first. `handlers` must last. */
void daemon_listen(const DaemonHandlers *handlers);

/* Connects, starting a daemon if need be. Where that fails, it tells the user. */
bool daemon_start(void);

/* Connects only if a daemon is running: one that the user has stopped stays stopped. */
void daemon_rejoin(void);

/* To poll for reading; -1 while there is no link. */
int daemon_descriptor(void);

/* Takes in all that has arrived. */
void daemon_read(void);

/* Takes `params`. `answered` is called exactly once, at once if there is no link. */
void daemon_call(const char *method, json_t *params, Answered answered, void *data);
