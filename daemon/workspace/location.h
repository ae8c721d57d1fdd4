/* Which project a folder lies in. */
#pragma once

#include "store/cache.h"

typedef enum {
    FIND_WATCHED,  /* the innermost watched workspace around the folder, which need not exist */
    FIND_AS_SPELT, /* the same, without following links, and so without the disk */
    FIND_ANY,      /* the innermost claimed workspace, else the project */
    FIND_PROSPECT, /* the same, else the folder itself, which is not claimed */
    FIND_CLAIM,    /* the inner of that workspace and that project, else the folder itself */
} Find;

/* Where a folder lies on disk. */
typedef struct {
    char *folder;      /* canonical */
    char *project;     /* the root around it; may be NULL */
    GError *error;     /* why the folder cannot be used */
    gboolean too_wide; /* it is in no project, and is the home folder or / */
} Location;

/* Fills in a location from the disk. It blocks, and so is for any thread but the loop's. */
void location_find(Location *location, const char *folder, Find find, Cache *cache);
void location_clear(Location *location);
