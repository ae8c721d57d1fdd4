#include "workspace/committed.h"

#include <string.h>

#include "workspace/watch/git.h"

enum { MOST_CHANGED = 20, SHA1_DIGITS = 40 };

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

void committed_texts(const Lab *lab, const Cancel *cancel, GHashTable *texts)
{
    g_autoptr(GString) tree =
        in_repository(lab->root)
            ? git_ask(lab->root, "/", GIT_ARGUMENTS("ls-tree", "-r", "-z", "HEAD"), cancel)
            : NULL;
    g_autoptr(GPtrArray) changed = g_ptr_array_new();

    /* Each entry is "MODE TYPE ID\tPATH". */
    for (char *entry = tree != NULL ? tree->str : NULL;
         entry != NULL && entry < tree->str + tree->len;) {
        char *path = strchr(entry, '\t');

        if (path == NULL)
            return;
        *path++ = '\0';

        const Unit *unit = codebase_find(lab->codebase, path);
        const char *id = strrchr(entry, ' ');

        if (unit != NULL && unit->bases != NULL && id != NULL && !is_blob(unit->source, id + 1))
            g_ptr_array_add(changed, (gpointer)(id + 1));
        entry = path + strlen(path) + 1;
    }
    for (guint i = 0; changed->len <= MOST_CHANGED && i < changed->len; i++) {
        const char *id = changed->pdata[i];
        GString *text = git_ask(lab->root, "/", GIT_ARGUMENTS("cat-file", "blob", id), cancel);

        if (text != NULL)
            g_hash_table_insert(texts, g_strdup(id + strlen(id) + 1), g_string_free_to_bytes(text));
    }
}
