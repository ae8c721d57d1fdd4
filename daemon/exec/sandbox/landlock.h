/* Landlock, the kernel's unprivileged access control, used as far as the running kernel has it. */
#pragma once

#include <glib.h>

/* The first version of the kernel's interface to confine each thing. */
enum {
    LANDLOCK_ABI_WRITES = 1,
    LANDLOCK_ABI_RENAMES = 2, /* before it, no file can move between folders at all */
    LANDLOCK_ABI_TRUNCATION = 3,
    LANDLOCK_ABI_TCP = 4,
    LANDLOCK_ABI_SCOPES = 6, /* signals and abstract sockets */
    LANDLOCK_ABI_SOCKET_FILES = 9,
    LANDLOCK_ABI_UDP = 10,
};

typedef struct {
    GStrv writable;
    GStrv granted;   /* writable too, and sockets there may be reached */
    gboolean ports;  /* reach only the ports that the program's own servers may be given */
    gboolean scoped; /* reach only the program's own abstract sockets */
} LandlockRules;

/* 0 if this kernel has no Landlock, or forbids it. */
int landlock_abi(void);

/* Confines the calling process, which has set no_new_privs, for good. Sets errno on failure. */
gboolean landlock_confine(const LandlockRules *rules);
