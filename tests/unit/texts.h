/* Texts and scratch folders, for the tests of patches. */
#pragma once

#include "unit.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

static inline GBytes *text_of(const char *string)
{
    return g_bytes_new(string, strlen(string));
}

static inline void file_put(const char *folder, const char *name, GBytes *content)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    gsize size;
    const char *data = g_bytes_get_data(content, &size);

    assert_int_equal(g_mkdir_with_parents(parent, 0755), 0);
    remove(path); /* GLib 2.74 does not truncate what it writes in place. */
    assert_true(g_file_set_contents_full(path, data ? data : "", (gssize)size,
                                         G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

static inline void assert_file_holds(const char *folder, const char *name, GBytes *expected)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *content = NULL;
    gsize size;

    assert_true(g_file_get_contents(path, &content, &size, NULL));
    assert_int_equal(size, g_bytes_get_size(expected));
    assert_memory_equal(content, g_bytes_get_data(expected, NULL), size);
}

static inline int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                               G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static inline void folder_remove(const char *folder)
{
    assert_int_equal(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}
