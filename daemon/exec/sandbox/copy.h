/* A private copy of a workspace, in darn's cache, for where an overlay is not to be had. */
#pragma once

#include "exec/sandbox.h"

typedef struct {
    char *home; /* holds the two below; removing it removes the copy */
    char *root;
    char *tmp;
    int lock; /* while it is held, no daemon takes the copy for the leavings of a crash */
} Copy;

/* The first call also removes the copies that a crash left behind. */
Copy *copy_make(const SandboxSpec *spec, GError **error);

/* Leaves the files: the launcher removes them, once the last process that used them is dead. */
void copy_free(Copy *copy);
