/* Looking at versions, for the tests of the scanner and the watcher. */
#pragma once

#include "scratch.h"

#include "model/each.h"
#include "workspace/scanner.h"

static inline void collect_path(const File *before, const File *after, gpointer paths)
{
    g_ptr_array_add(paths, (gpointer)(after ? after : before)->path);
}

static inline int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The sorted paths that differ, each followed by a space. */
static inline char *differences(const Version *old, const Version *new)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    GString *list = g_string_new(NULL);

    version_diff(old, new, collect_path, paths);
    g_ptr_array_sort(paths, by_path);
    EACH (char, path, paths)
        g_string_append_printf(list, "%s ", path);
    return g_string_free(list, FALSE);
}

#define assert_differences(old, new, expected) /* NOLINT(readability-identifier-naming) */ \
    do {                                                                                   \
        g_autofree char *actual = differences(old, new);                                   \
        assert_string_equal(actual, expected);                                             \
    } while (0)

static inline Version *scan_with(const char *folder, Version *known, guint max_files,
                                 GError **error)
{
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    g_autoptr(Cancel) cancel = cancel_new();
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Scanner) scanner = scanner_new(
        &(ScannerOptions){.root = root, .known = known, .max_files = max_files, .cancel = cancel});

    return scanner_update(scanner, paths, &(gboolean){FALSE}, error);
}

static inline Version *scan(const char *folder)
{
    Version *version = scan_with(folder, NULL, SCANNER_MAX_FILES, NULL);

    assert_non_null(version);
    return version;
}
