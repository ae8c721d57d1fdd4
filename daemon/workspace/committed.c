#include "workspace/committed.h"

#include <string.h>

#include "model/each.h"
#include "model/error.h"
#include "workspace/watch/git.h"

enum { SHA1_DIGITS = 40 };

static gboolean in_repository(const char *folder)
{
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    g_autofree char *parent = g_path_get_dirname(folder);

    return g_file_test(marker, G_FILE_TEST_EXISTS) ||
           (!g_str_equal(parent, folder) && in_repository(parent));
}

/* Hashed here, because git would run the repository's own filters to compare the files. */
static gboolean is_blob(const Source *source, const char *id)
{
    g_autoptr(GChecksum) checksum =
        g_checksum_new(strlen(id) == SHA1_DIGITS ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256);
    g_autofree char *header = g_strdup_printf("blob %zu", source->text.size);

    g_checksum_update(checksum, (const guchar *)header, (gssize)strlen(header) + 1);
    g_checksum_update(checksum, (const guchar *)source->text.data, (gssize)source->text.size);
    return g_str_equal(g_checksum_get_string(checksum), id);
}

/* Each entry of `tree` is "MODE TYPE ID\tPATH". Adds the ids of those that differ, each of which
 * is then followed by its path, and the paths of all. */
static void read_tree(const Committed *asked, GString *tree, GPtrArray *changed, GHashTable *paths)
{
    for (char *entry = tree->str, *path;
         entry < tree->str + tree->len && (path = strchr(entry, '\t')) != NULL;
         entry = path + strlen(path) + 1) {
        *path++ = '\0';

        const Unit *unit = codebase_find(asked->codebase, path);
        char *id = strrchr(entry, ' ');

        g_hash_table_add(paths, path);
        if (id != NULL && g_str_has_prefix(entry, "100") && asked->matters(asked->codebase, path) &&
            (unit == NULL || !is_blob(unit->source, id + 1)))
            g_ptr_array_add(changed, id + 1);
    }
}

gboolean committed_visit(const Committed *asked, CommittedVisitor visit, gpointer data,
                         GError **error)
{
    if (!in_repository(asked->root))
        return fail(error, DARN_ERROR_INVALID,
                    "%s is in no git repository; `darn watch` records saves to compare with",
                    asked->root);

    g_autoptr(GString) tree = git_ask(
        asked->root, "/", GIT_ARGUMENTS("ls-tree", "-r", "-z", "--end-of-options", asked->revision),
        asked->cancel);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);

    if (tree == NULL)
        return fail(error, DARN_ERROR_INVALID,
                    "git knows no revision '%s'; name save, green, commit, a revision, or a save "
                    "from `darn changes --timeline`",
                    asked->revision);
    read_tree(asked, tree, changed, paths);
    if (changed->len > asked->most)
        return fail(error, DARN_ERROR_LIMIT, "over %u files differ from %s; name a later revision",
                    asked->most, asked->revision);
    EACH (const char, id, changed) {
        GString *blob =
            git_ask(asked->root, "/", GIT_ARGUMENTS("cat-file", "blob", id), asked->cancel);
        g_autoptr(GBytes) text = blob != NULL ? g_string_free_to_bytes(blob) : NULL;

        if (text == NULL)
            return fail(error, DARN_ERROR_FAILED, "git cannot read %s in %s; try `git fsck`",
                        id + strlen(id) + 1, asked->revision);
        visit(id + strlen(id) + 1, text, data);
    }

    g_autoptr(GPtrArray) units = codebase_units(asked->codebase);

    EACH (const Unit, unit, units)
        if (!g_hash_table_contains(paths, unit->source->path) &&
            asked->matters(asked->codebase, unit->source->path))
            visit(unit->source->path, NULL, data);
    return TRUE;
}
