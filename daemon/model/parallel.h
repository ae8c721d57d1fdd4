/* Does one piece of blocking work on several threads at once. */
#pragma once

#include <glib.h>

typedef void (*ParallelWork)(guint index, gpointer data);

/* Calls `work` with each index below `count`, the first on the calling thread, and waits for all.
 */
void parallel(guint count, ParallelWork work, gpointer data);
