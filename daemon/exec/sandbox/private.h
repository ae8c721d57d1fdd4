/* What the files that implement exec/sandbox.h know of a sandbox. */
#pragma once

#include "exec/sandbox.h"
#include "exec/sandbox/copy.h"
#include "exec/sandbox/view.h"

struct Sandbox {
    SandboxSettings settings; /* with the mode in force, never SANDBOX_AUTO */
    char *root;               /* as the program sees it */
    pid_t pid;                /* of bubblewrap, or else of the launcher */
    int channel, output, control;
    View *view;
    Copy *copy;                    /* NULL under bubblewrap */
    GPtrArray *writable, *granted; /* paths */
    GPtrArray *hidden;             /* folders that bubblewrap replaced with empty, writable ones */
    gboolean network;              /* granted */
    gboolean private_network;
    gboolean frozen;
    char *ending;   /* once known */
    char *fallback; /* why SANDBOX_AUTO did not get bubblewrap */
};

/* "ROOT: REASON" for each workspace whose last sandbox fell back to Landlock. Any thread. */
GStrv sandbox_fallbacks(void);
