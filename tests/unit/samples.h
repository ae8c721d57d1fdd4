/* The stored samples of each format of the two stores. */
#pragma once

#include "scratch.h"

#include "store/database.h"

static inline void sample_restore(const char *name, const char *path)
{
    g_autofree char *file = g_build_filename(g_getenv("DARN_SAMPLES"), name, NULL);
    g_autoptr(Database) database = database_open(path, NULL);
    g_autofree char *dump = NULL;

    assert_true(g_file_get_contents(file, &dump, NULL, NULL));
    assert_true(database_script(database, dump, NULL));
}
