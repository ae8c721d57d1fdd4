/* The timeline: a workspace's latest saves that built, kept in the cache with their sources.
 *
 * A save that leaves the sources as they were, like one of a test, belongs to the one before. */
#pragma once

#include "behavior/baseline.h"
#include "explore/grounds.h"

typedef struct {
    Hash id;     /* of its sources */
    Hash files;  /* under which the cache lists those and its tests */
    gint64 time; /* real */
    gboolean was_green, is_red;
} Save;

/* The id that the codebase would have as a save. */
Hash timeline_id(const Codebase *codebase);

/* Records the codebase as the latest save. */
void timeline_note(const Grounds *grounds, gboolean green, gboolean red);

/* Of Save, oldest first. */
GArray *timeline_load(const Grounds *grounds);

/* The id that users see. */
#define SAVE_ID "s%06x"
static inline guint save_number(const Save *save)
{
    return save->id & 0xFFFFFF;
}

/* Fails if the cache has let go of something that it needs. */
Baseline *timeline_baseline(const Grounds *grounds, const Save *save, const char *name,
                            GError **error);
