/* The scanner's tree of folders, and what the ignore rules make of a name in one of them. */
#pragma once

#include "workspace/watch/monitor.h"
#include "workspace/watch/repository.h"

/* The files behind a Repository. One that is missing cannot be tapped, and is looked for instead.
 */
typedef struct {
    GPtrArray *taps, *missing;
} Sources;

Sources *sources_new(void);
void sources_free(Sources *sources);
gboolean sources_appeared(const Sources *sources);

typedef struct Folder Folder;
struct Folder {
    Folder *parent;
    char *absolute;
    GHashTable *entries; /* of the names in the version: to a Folder, or to NULL for a file */
    Tap *tap;
    Rules *rules;
    gboolean is_ignored; /* and scanned only for the tracked files in it */

    /* For the root, and for the top of each repository beneath it. */
    Repository *repository;
    Sources *sources;
};

Folder *folder_new(Folder *parent, const char *absolute);
void folder_free(Folder *folder); /* but not the folders in it */

typedef enum {
    ENTRY_KEPT,
    ENTRY_TRACKED,   /* kept, although the rules ignore it */
    ENTRY_IGNORED,   /* left out, although a test may read it */
    ENTRY_UNRELATED, /* git's or an editor's */
} EntryKind;

/* `absolute` is the path of an entry of this folder. */
EntryKind folder_classify(const Folder *folder, const char *absolute, gboolean is_folder);
