#include "lang/c/runner/store.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lang/c/runner/session.h"

#define MOST_BYTES (G_GINT64_CONSTANT(400) << 20)

typedef struct {
    char *path;
    gint64 size, used;
} Product;

char *store_path(Hash key, const char *ending, gboolean fleeting)
{
    return g_strdup_printf("%s/darn-%016" G_GINT64_MODIFIER "x%s",
                           fleeting ? g_get_tmp_dir() : session.store, key, ending);
}

gboolean store_has(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

/* Runners in different sandboxes may have the same process id. */
char *store_draft(const char *path)
{
    return g_strdup_printf("%s.%08x", path, g_random_int());
}

gboolean store_copy(const char *from, const char *to)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    int out = in >= 0 ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0777) : -1;
    ssize_t count;

    while ((count = sendfile(out, in, NULL, G_MAXINT32)) > 0)
        continue;
    close(in);
    close(out);
    return count == 0;
}

static int latest_first(const void *a, const void *b)
{
    gint64 difference = ((const Product *)b)->used - ((const Product *)a)->used;

    return (difference > 0) - (difference < 0);
}

void store_prune(gboolean all)
{
    g_autoptr(GDir) listing = g_dir_open(session.store, 0, NULL);
    g_autoptr(GArray) products = g_array_new(FALSE, FALSE, sizeof(Product));
    gint64 total = 0;

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(session.store, name, NULL);
        struct stat status;

        if (g_str_has_prefix(name, "darn-") && stat(path, &status) == 0)
            g_array_append_val(
                products, ((Product){g_steal_pointer(&path), status.st_size, status.st_mtime}));
    }
    g_array_sort(products, latest_first);
    for (guint i = 0; i < products->len; i++) {
        Product *product = &g_array_index(products, Product, i);

        total += product->size;
        if (all || total > MOST_BYTES)
            unlink(product->path);
        g_free(product->path);
    }
}
