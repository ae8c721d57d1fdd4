#include "lang/c/runner/snapshot.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lang/c/runner/session.h"
#include "model/error.h"
#include "model/glob.h"

/* A precompiled header would outlast changes to its source, and a compiler does without it. */
static const char *const bookkeeping[] = {
    "**/*.{d,Po,Plo,Tpo,lo,gch,pch,log,trs,gcno,gcda,pyc}",
    "**/{.deps,autom4te.cache,meson-info,meson-logs,Testing,.cmake}/**",
    "**/{.dirstamp,.ninja_*,compile_commands.json}",
    "**/meson-private/**",
    "**/CMakeFiles/**/*.{make,cmake,txt,bin,out,marks,internal,ts,check_cache}",
    "**/CMakeFiles/[0-9]*/**",
    NULL,
};

static GHashTable *restored;

gboolean snapshot_ignores(const char *path)
{
    return glob_match_any(bookkeeping, session_relative(path));
}

GVariant *snapshot_take(GHashTable *paths)
{
    g_auto(GVariantBuilder) files = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(SNAPSHOT_VARIANT));
    GHashTableIter iter;
    const char *path;

    g_hash_table_iter_init(&iter, paths);
    while (g_hash_table_iter_next(&iter, (gpointer *)&path, NULL)) {
        g_autofree char *content = g_file_read_link(path, NULL);
        gsize size = content != NULL ? strlen(content) : 0;
        struct stat status;

        if (snapshot_ignores(path) || lstat(path, &status) < 0 ||
            (S_ISREG(status.st_mode) ? !g_file_get_contents(path, &content, &size, NULL)
                                     : content == NULL && !S_ISDIR(status.st_mode)))
            continue;
        /* With its terminator, so that text can be used where it lies. */
        g_variant_builder_add(
            &files, "(^ayu@ay)", session_relative(path), status.st_mode,
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, content ? content : "", size + 1, 1));
    }
    return g_variant_builder_end(&files);
}

void snapshot_clear(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (unlink(path) < 0 && access(folder, F_OK) < 0)
        g_mkdir_with_parents(folder, 0777);
}

static gboolean restore(const Recipe *recipe, const char *path, guint32 mode, GVariant *content)
{
    gsize size;
    const char *bytes = g_variant_get_fixed_array(content, &size, 1);
    gboolean is_text = size > 0 && memchr(bytes, '\0', size) == bytes + size - 1;
    g_autofree char *text = is_text ? recipe_relocate(recipe, bytes) : NULL;

    snapshot_clear(path);
    if (S_ISDIR(mode))
        return mkdir(path, 0777) == 0 || errno == EEXIST;
    if (S_ISLNK(mode))
        return text != NULL && symlink(text, path) == 0;
    return g_file_set_contents_full(path, is_text ? text : bytes,
                                    is_text ? -1 : (gssize)MAX(size, 1) - 1,
                                    G_FILE_SET_CONTENTS_NONE, (int)(mode & ACCESSPERMS), NULL);
}

gboolean snapshot_restore(const Recipe *recipe, const json_t *spared, GError **error)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    GVariantIter files;
    const char *name;
    guint32 mode;
    GVariant *given;
    size_t i;
    json_t *item;

    json_array_foreach (spared, i, item)
        g_hash_table_add(kept, (gpointer)json_string_value(item));
    restored = g_hash_table_new(g_str_hash, g_str_equal);
    g_variant_iter_init(&files, recipe->snapshot);
    while (g_variant_iter_next(&files, "(^&ayu@ay)", &name, &mode, &given)) {
        g_autoptr(GVariant) content = given;
        char *path = g_build_filename(session.root, name, NULL);

        g_hash_table_add(restored, path);
        if (!g_hash_table_contains(kept, name) && !restore(recipe, path, mode, content))
            return fail(error, DARN_ERROR_FAILED, "cannot put %s into the sandbox: %s", name,
                        g_strerror(errno));
    }
    return TRUE;
}

gboolean snapshot_has(const char *path)
{
    return g_hash_table_contains(restored, path);
}
