#include "workspace/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "exec/sandbox/files.h"
#include "model/hash.h"
#include "proto/places.h"

enum { MOST_FOLDERS = 32, MOST_BYTES = 512 << 20 };

struct Scratch {
    Hash name;
    char *all, *path;
    int lock; /* -1 unless it is held */
};

typedef struct {
    char name[NAME_MAX + 1];
    time_t used;
} Folder;

static void place(Scratch *scratch, const char *parent)
{
    g_free(scratch->all);
    g_free(scratch->path);
    scratch->all = g_build_filename(parent, "scratch", NULL);
    scratch->path = g_strdup_printf("%s/%016" G_GINT64_MODIFIER "x", scratch->all, scratch->name);
}

Scratch *scratch_new(const char *cache_dir, const char *root)
{
    Scratch *scratch = g_new(Scratch, 1);

    *scratch = (Scratch){.name = hash_add_string(0, root), .lock = -1};
    place(scratch, cache_dir);
    return scratch;
}

void scratch_free(Scratch *scratch)
{
    scratch_release(scratch);
    g_free(scratch->all);
    g_free(scratch->path);
    g_free(scratch);
}

static gboolean hold(Scratch *scratch)
{
    if (g_mkdir_with_parents(scratch->path, 0700) != 0 || access(scratch->path, W_OK) != 0)
        return FALSE;
    scratch->lock = open(scratch->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(scratch->lock, LOCK_SH);
    return TRUE;
}

/* If this fails, so does the sandbox, which makes the folder too and says why it cannot. */
const char *scratch_claim(Scratch *scratch)
{
    if (scratch->lock < 0 && !hold(scratch)) {
        g_autofree char *runtime_dir = places_path(PLACE_RUNTIME);

        g_message("cannot write in %s: %s; using %s instead", scratch->all, g_strerror(errno),
                  runtime_dir);
        place(scratch, runtime_dir);
        hold(scratch);
    }
    return scratch->path;
}

static guint64 size_of(int parent, const char *name)
{
    g_autoptr(DIR) listing = files_list(parent, name);
    struct stat info;
    guint64 size = fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) == 0 ? info.st_size : 0;

    for (const struct dirent *entry; (entry = files_next(listing)) != NULL;)
        size += size_of(dirfd(listing), entry->d_name);
    return size;
}

static int by_latest_use(const void *a, const void *b)
{
    time_t first = ((const Folder *)a)->used;
    time_t second = ((const Folder *)b)->used;

    return (second > first) - (second < first);
}

static void sweep(const char *all)
{
    g_autoptr(DIR) listing = files_list(AT_FDCWD, all);
    g_autoptr(GArray) folders = g_array_new(FALSE, FALSE, sizeof(Folder));
    guint64 kept = 0;

    for (const struct dirent *entry; (entry = files_next(listing)) != NULL;) {
        struct stat info;

        if (fstatat(dirfd(listing), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) != 0)
            continue;

        Folder folder = {.used = info.st_mtime};

        g_strlcpy(folder.name, entry->d_name, sizeof folder.name);
        g_array_append_val(folders, folder);
    }
    g_array_sort(folders, by_latest_use);
    for (guint i = 0; i < folders->len; i++) {
        const char *name = g_array_index(folders, Folder, i).name;
        g_auto(Descriptor) lock = openat(dirfd(listing), name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

        if (flock(lock, LOCK_EX | LOCK_NB) != 0)
            continue;

        guint64 size = size_of(dirfd(listing), name);

        if (i < MOST_FOLDERS && kept + size <= MOST_BYTES)
            kept += size;
        else
            files_remove(dirfd(listing), name);
    }
}

void scratch_release(Scratch *scratch)
{
    if (scratch->lock < 0)
        return;
    futimens(scratch->lock, NULL);
    close(g_steal_fd(&scratch->lock));
    sweep(scratch->all);
}
