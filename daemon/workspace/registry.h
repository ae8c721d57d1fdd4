/* The registry: every open workspace, and which one a folder belongs to. For the loop's thread. */
#pragma once

#include "workspace/workspace.h"

typedef struct Registry Registry;

/* Opens the folders that were being watched. */
Registry *registry_new(const Services *services);
void registry_free(Registry *registry);

/* Those that are watched or paused, sorted by root. */
GPtrArray *registry_watched(const Registry *registry);

typedef enum {
    FIND_WATCHED,  /* the innermost watched workspace around the folder, which need not exist */
    FIND_AS_SPELT, /* the same, without following links, and so without the disk */
    FIND_ANY,      /* the innermost claimed workspace, else the project */
    FIND_CLAIM,    /* the inner of those two, else the folder itself */
} Find;

/* Where a folder lies on disk. */
typedef struct {
    char *folder;  /* canonical */
    char *project; /* the root around it; may be NULL */
    GError *error; /* why the folder cannot be used */
} Location;

/* Fills in a location from memory, which works for FIND_AS_SPELT and for a watched root. */
gboolean registry_recall(const Registry *registry, const char *folder, Find find,
                         Location *location);

/* Fills in a location from the disk. It blocks, and so is for any thread but the loop's. */
void location_find(Location *location, const char *folder, Find find, Cache *cache);
void location_clear(Location *location);

/* Opens the workspace if need be; observe it, or it is never closed. DARN_ERROR_NOT_FOUND if there
 * is none. */
Workspace *registry_find(Registry *registry, const Location *location, Find find, GError **error);

/* What follows `root` in `path`, without the slash; NULL if the path lies outside it. */
const char *path_within(const char *root, const char *path);
