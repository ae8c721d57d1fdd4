/* Changes are noticed in two ways. The free blocks and inodes of an overlay's upper layer show any
 * first change to a file. A rewrite of a file that is there already may move neither, so those
 * files are stamped. A copy has no such layer, and all of it is stamped. */
#include "exec/sandbox/view.h"

#include "exec/sandbox/files.h"
#include "model/error.h"
#include "model/path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

/* File times come from a clock that lags by up to one tick of the kernel. */
#define CLOCK_LAG_US (10 * G_TIME_SPAN_MILLISECOND)

struct View {
    int fd;
    char *workspace;
    gboolean overlay;
    gint64 born;         /* what has not changed since then is the lower layer's */
    struct statfs usage; /* when last looked at */
    GHashTable *stamps;  /* path to Stamp */
    gboolean touched;    /* seen during a put, and not yet reported */
};

typedef struct {
    guint64 inode, mode, size;
    struct timespec modified;
} Stamp;

static Stamp stamp_of(const View *view, const char *path)
{
    struct stat status;

    if (fstatat(view->fd, path, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return (Stamp){0};
    return (Stamp){status.st_ino, status.st_mode, (guint64)status.st_size, status.st_mtim};
}

static void stamp(View *view, const char *path)
{
    Stamp now = stamp_of(view, path);

    if (now.mode == 0 || (view->overlay && S_ISDIR(now.mode)))
        g_hash_table_remove(view->stamps, path);
    else
        g_hash_table_insert(view->stamps, g_strdup(path), g_memdup2(&now, sizeof now));
}

static gboolean stamp_differs(gpointer path, gpointer then, gpointer view)
{
    Stamp now = stamp_of(view, path);

    return memcmp(&now, then, sizeof now) != 0;
}

/* Copying a file up also copies its folders up, which renews their change times: so this walk
 * finds the upper layer without entering the rest. */
static void stamp_tree(View *view, int parent, const char *name, const char *path)
{
    g_autoptr(DIR) folder = files_list(parent, name);

    stamp(view, path);
    for (const struct dirent *entry; (entry = files_next(folder)) != NULL;) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
            status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 < view->born)
            continue;
        g_autofree char *child = g_str_equal(path, ".")
                                     ? g_strdup(entry->d_name)
                                     : g_build_filename(path, entry->d_name, NULL);
        stamp_tree(view, dirfd(folder), entry->d_name, child);
    }
}

static gboolean usage_moved(View *view)
{
    struct statfs before = view->usage;

    return view->overlay &&
           (fstatfs(view->fd, &view->usage) < 0 || view->usage.f_bfree != before.f_bfree ||
            view->usage.f_ffree != before.f_ffree);
}

static View *view_new(int fd, const char *workspace)
{
    View *view = g_new0(View, 1);

    view->fd = fd;
    view->workspace = g_strdup(workspace);
    view->stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return view;
}

View *view_of_overlay(int fd, const char *workspace, const struct statfs *pristine, gint64 born)
{
    View *view = view_new(fd, workspace);

    view->overlay = TRUE;
    view->usage = *pristine;
    view->born = born - CLOCK_LAG_US;
    return view;
}

View *view_of_copy(int fd, const char *workspace)
{
    View *view = view_new(fd, workspace);

    stamp_tree(view, fd, ".", ".");
    return view;
}

void view_free(View *view)
{
    close(view->fd);
    g_hash_table_unref(view->stamps);
    g_free(view->workspace);
    g_free(view);
}

gboolean view_touched(View *view)
{
    gboolean touched = usage_moved(view) || view->touched ||
                       g_hash_table_find(view->stamps, stamp_differs, view) != NULL;

    if (touched) {
        view->touched = FALSE;
        g_hash_table_remove_all(view->stamps);
        stamp_tree(view, view->fd, ".", ".");
    }
    return touched;
}

guint64 view_memory(const View *view)
{
    struct statfs usage;

    if (!view->overlay || fstatfs(view->fd, &usage) < 0)
        return 0;
    return (usage.f_blocks - usage.f_bfree) * (guint64)usage.f_bsize;
}

/* A loader that caches by time must see every put as newer, even two in one millisecond. */
static struct timespec next_time(void)
{
    static GMutex lock;
    static gint64 last;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    gint64 now = g_get_real_time();

    last = MAX(now, last + G_TIME_SPAN_MILLISECOND);
    return (struct timespec){last / G_USEC_PER_SEC, last % G_USEC_PER_SEC * 1000};
}

static int open_folder(const View *view, const char *path)
{
    struct open_how how = {
        .flags = O_PATH | O_DIRECTORY | O_CLOEXEC,
        .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV,
    };

    return (int)syscall(SYS_openat2, view->fd, path, &how, sizeof how);
}

/* Opens a folder, making it if need be. A file in its way is one that the save has replaced. */
static int make_folder(const View *view, const char *path)
{
    int fd = open_folder(view, path);
    if (fd >= 0 || (errno != ENOENT && errno != ENOTDIR) || g_str_equal(path, "."))
        return fd;

    g_autofree char *above = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(Descriptor) parent = make_folder(view, above);
    if (parent < 0)
        return -1;
    unlinkat(parent, name, 0);
    return mkdirat(parent, name, 0755) < 0 ? -1 : open_folder(view, path);
}

/* The real file knows best: the view may still show the mode from before the save. */
static mode_t mode_for(const View *view, const char *path)
{
    g_autofree char *real = g_build_filename(view->workspace, path, NULL);
    struct stat status;

    if (lstat(real, &status) == 0 && S_ISREG(status.st_mode))
        return status.st_mode & ACCESSPERMS;
    mode_t mode = (mode_t)stamp_of(view, path).mode;
    return S_ISREG(mode) ? mode & ACCESSPERMS : 0644;
}

/* Always a new file: writing to the old one would follow a hard link, or make the overlay copy up
 * a lower file that is no longer there. */
static gboolean replace_file(const View *view, const char *path, GBytes *content)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    mode_t mode = mode_for(view, path);
    struct timespec times[] = {{.tv_nsec = UTIME_NOW}, next_time()};

    g_auto(Descriptor) parent = make_folder(view, above);
    if (parent < 0 || !files_remove(parent, name))
        return FALSE;
    g_auto(Descriptor) fd = openat(parent, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && files_write(fd, content) && fchmod(fd, mode) == 0 && futimens(fd, times) == 0;
}

/* Removes a file, or with AT_REMOVEDIR an empty folder, then the folders that went with it. */
static gboolean remove_entry(const View *view, const char *path, int flags)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_above = g_build_filename(view->workspace, above, NULL);

    g_auto(Descriptor) parent = open_folder(view, above);
    if (parent < 0)
        return errno == ENOENT || errno == ENOTDIR;
    /* A folder here has taken the file's place, in the same save. */
    if (unlinkat(parent, name, flags) < 0 && errno != ENOENT && errno != EISDIR)
        return FALSE;
    if (!g_str_equal(above, ".") && !g_file_test(real_above, G_FILE_TEST_IS_DIR))
        remove_entry(view, above, AT_REMOVEDIR);
    return TRUE;
}

static void notice(View *view, const char *path)
{
    Stamp *then = g_hash_table_lookup(view->stamps, path);

    if (then != NULL && stamp_differs((gpointer)path, then, view))
        view->touched = TRUE;
}

/* Visits all that a put of `path` can change: itself and its folders. */
static void each_above(View *view, const char *path, void (*visit)(View *, const char *))
{
    visit(view, path);
    if (!g_str_equal(path, ".")) {
        g_autofree char *above = g_path_get_dirname(path);
        each_above(view, above, visit);
    }
}

/* An overlay holds on to a lower folder that has been removed, and from then on can neither list
 * nor remove its own. Asks the innermost folder of the path that the view has. */
static gboolean has_dead_folder(const View *view, const char *path)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_auto(Descriptor) place = open_folder(view, path);
    g_auto(Descriptor) folder = openat(place, ".", O_RDONLY | O_CLOEXEC);
    struct dirent64 entry;

    if (folder >= 0)
        return getdents64(folder, &entry, sizeof entry) < 0 && errno == ENOENT;
    return !g_str_equal(path, ".") && has_dead_folder(view, above);
}

gboolean view_put(View *view, const char *path, GBytes *content, GError **error)
{
    if (!path_is_plain(path))
        return fail(error, DARN_ERROR_INVALID, "%s is not a path inside the workspace", path);

    if (view->overlay && has_dead_folder(view, path))
        return fail(error, DARN_ERROR_STALE, "a folder of %s was removed after the sandbox started",
                    path);

    view->touched |= usage_moved(view);
    each_above(view, path, notice);
    if (!(content != NULL ? replace_file(view, path, content) : remove_entry(view, path, 0)))
        return fail(error, DARN_ERROR_FAILED, "cannot update %s in the sandbox: %s", path,
                    errno == ELOOP ? "a folder on its path is a link" : g_strerror(errno));
    each_above(view, path, stamp);
    usage_moved(view);
    return TRUE;
}
