#include "lang/c/runner/store.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lang/c/runner/session.h"

#define MOST_BYTES (G_GINT64_CONSTANT(400) << 20)
#define BYTES_BETWEEN_PRUNINGS (G_GINT64_CONSTANT(50) << 20)

enum { IN_USE_SECONDS = 10 * 60 };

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

/* The tally is a file, since few runners last long. A race only loses a little of it. */
static gboolean is_pruning_due(gint64 size)
{
    g_autofree char *path = g_build_filename(session.store, "written", NULL);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    gint64 tally;

    if (fd < 0)
        return TRUE;
    if (pread(fd, &tally, sizeof tally, 0) != sizeof tally)
        tally = 0;
    tally = CLAMP(tally, 0, BYTES_BETWEEN_PRUNINGS) + size;

    gboolean due = tally >= BYTES_BETWEEN_PRUNINGS;

    due |= pwrite(fd, &(gint64){due ? 0 : tally}, sizeof tally, 0) < 0;
    close(fd);
    return due;
}

void store_keep(const char *draft, const char *path)
{
    struct stat status;

    if (stat(draft, &status) < 0 || rename(draft, path) < 0)
        unlink(draft);
    else if (g_str_has_prefix(path, session.store) && is_pruning_due(status.st_size))
        store_prune(FALSE);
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
    gint64 idle_before = g_get_real_time() / G_USEC_PER_SEC - IN_USE_SECONDS;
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
        if (all || (total > MOST_BYTES && product->used < idle_before))
            unlink(product->path);
        g_free(product->path);
    }
}
