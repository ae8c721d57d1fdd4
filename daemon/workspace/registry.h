/* The registry: every open workspace, and which one a folder belongs to. For the loop's thread. */
#pragma once

#include "workspace/location.h"
#include "workspace/workspace.h"

typedef struct Registry Registry;

/* Opens the folders that were being watched. */
Registry *registry_new(const Services *services);
void registry_free(Registry *registry);

/* Those that are watched or paused, sorted by root. */
GPtrArray *registry_watched(const Registry *registry);

/* Fills in a location from memory, which works for FIND_AS_SPELT and for a watched root. */
gboolean registry_recall(const Registry *registry, const char *folder, Find find,
                         Location *location);

/* Opens the workspace if need be; observe it, or it is never closed. DARN_ERROR_NOT_FOUND if there
 * is none. */
Workspace *registry_find(Registry *registry, const Location *location, Find find, GError **error);
