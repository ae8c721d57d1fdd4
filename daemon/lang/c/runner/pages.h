/* Pages: the sources and headers that a compilation may read, found by following every #include
 * whatever condition it stands under. The system's own headers are left out. Main thread only. */
#pragma once

#include "lang/c/runner/recipe.h"

typedef struct {
    char *path; /* as session_resolve() has it */
    gboolean exists;
    Hash hash;         /* the same with and without its file's probe */
    gint64 file_probe; /* or -1 */
    gboolean probed;   /* it calls the hooks */
    gboolean switched;
    GStrv includes;
} Page;

/* Borrowed until the next refresh. Empty for a step that compiles nothing. */
const GPtrArray *pages_of(const Step *step);

/* Those of all the steps that an entry needs. The caller frees the array. */
GPtrArray *pages_of_entry(const Entry *entry);

/* Takes in a change to a file. */
void pages_refresh(const char *path);
