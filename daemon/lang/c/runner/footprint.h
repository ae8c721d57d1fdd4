/* A build's footprint: which files of the view it read, and which it wrote. */
#pragma once

#include <glib.h>

typedef struct Footprint Footprint;

/* Starts to watch. First it makes every source newer than any object, so that whatever the user has
 * built already is built again, in sight of the spy. */
Footprint *footprint_start(void);

/* The real time in nanoseconds that all that the build writes is no older than. */
gint64 footprint_since(const Footprint *footprint);

/* Fills two sets of absolute paths, and frees it. A file that was written does not count as read,
 * and a folder is only listed if it is new and empty. */
void footprint_finish(Footprint *footprint, GHashTable *read, GHashTable *written);
