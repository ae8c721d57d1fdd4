/* Reads compilations, archives and links out of the command lines of a trace. */
#pragma once

#include "lang/c/runner/recipe.h"
#include "lang/c/runner/trace.h"

typedef struct {
    Recipe *recipe;
    GHashTable *makers;  /* from a path to the last Step that wrote it */
    GHashTable *foreign; /* from the path of an input that no Step made to one that took it */
} Works;

/* Whether it is a compiler's driver or an archiver. */
gboolean launch_is_tool(const Launch *launch);

/* Adds the steps that one launch took, if any. */
void works_add(Works *works, const Launch *launch);

/* The step that last made a file, under whatever name; or NULL. */
Step *works_find(const Works *works, const char *path, const char *folder);
