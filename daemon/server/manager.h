/* The service manager, where one started the daemon. Without libsystemd there is never one. */
#pragma once

/* The listening socket that it handed over, or -1. Call this once, before there are threads. */
int manager_take_socket(void);

/* Tells it a state, such as "READY=1". */
void manager_notify(const char *state);
