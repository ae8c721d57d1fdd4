#include "exec/sandbox/copy.h"

#include "exec/sandbox/files.h"
#include "model/error.h"
#include "proto/places.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#define MAX_COPIED_GB 4

typedef struct {
    const SandboxSpec *spec;
    const Copy *copy;
    const char *copies; /* skipped, should the cache lie inside the workspace */
    guint64 bytes;      /* copied in earnest, not cloned */
} Copier;

static gboolean is_package_folder(const Copier *copier, const char *name)
{
    return copier->spec->packages != NULL && g_strv_contains(copier->spec->packages, name);
}

/* The absolute path that a link names; NULL if `path` is not a link. */
static char *link_target(const char *path)
{
    g_autofree char *text = g_file_read_link(path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    return text != NULL ? g_canonicalize_filename(text, folder) : NULL;
}

/* A link into the workspace comes to point into the copy; any other, where it did before. */
static gboolean copy_link(const Copier *copier, const char *from, const char *to)
{
    const char *root = copier->spec->root;
    g_autofree char *text = g_file_read_link(from, NULL);
    g_autofree char *target = link_target(from);

    if (text == NULL || target == NULL)
        return TRUE;
    if (!files_within(target, root))
        return symlink(target, to) == 0;
    g_autofree char *moved = g_build_filename(copier->copy->root, target + strlen(root), NULL);
    return symlink(g_path_is_absolute(text) ? moved : text, to) == 0;
}

static gboolean copy_file(Copier *copier, const char *from, const char *to,
                          const struct stat *status)
{
    const struct timespec times[] = {status->st_atim, status->st_mtim};

    g_auto(Descriptor) source = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (source < 0)
        return errno == ENOENT || errno == EACCES; /* a test could not read it either */
    g_auto(Descriptor) target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (target < 0)
        return FALSE;

    if (ioctl(target, FICLONE, source) < 0) {
        copier->bytes += (guint64)status->st_size;
        if (copier->bytes > (guint64)MAX_COPIED_GB << 30) {
            errno = EFBIG;
            return FALSE;
        }
        for (gssize sent; (sent = sendfile(target, source, NULL, G_MAXINT)) != 0;)
            if (sent < 0)
                return FALSE;
    }
    return fchmod(target, status->st_mode & ACCESSPERMS) == 0 && futimens(target, times) == 0;
}

/* Whether a folder has a link into the workspace, as a scope of a monorepo's own packages does. */
static gboolean links_back(const Copier *copier, const char *scope)
{
    g_autoptr(DIR) folder = files_list(AT_FDCWD, scope);

    for (const struct dirent *entry; (entry = files_next(folder)) != NULL;) {
        if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
            continue;
        g_autofree char *child = g_build_filename(scope, entry->d_name, NULL);
        g_autofree char *target = link_target(child);
        if (target != NULL && files_within(target, copier->spec->root) &&
            !files_within(target, scope))
            return TRUE;
    }
    return FALSE;
}

static gboolean copy_entry(Copier *copier, const char *from, const char *to, gboolean packaged);

static gboolean copy_folder(Copier *copier, const char *from, const char *to, gboolean packaged)
{
    g_autoptr(DIR) folder = files_list(AT_FDCWD, from);

    if (mkdir(to, 0755) < 0)
        return FALSE;
    for (const struct dirent *entry; (entry = files_next(folder)) != NULL;) {
        g_autofree char *source = g_build_filename(from, entry->d_name, NULL);
        g_autofree char *target = g_build_filename(to, entry->d_name, NULL);
        if (!copy_entry(copier, source, target, packaged))
            return FALSE;
    }
    return TRUE;
}

/* `packaged`: it lies in a package folder. */
static gboolean copy_entry(Copier *copier, const char *from, const char *to, gboolean packaged)
{
    const char *name = strrchr(from, '/') + 1;
    struct stat status;

    if (lstat(from, &status) < 0 || g_str_equal(from, copier->copies))
        return TRUE;
    if (S_ISLNK(status.st_mode))
        return copy_link(copier, from, to);
    if (S_ISREG(status.st_mode))
        return copy_file(copier, from, to, &status);
    if (!S_ISDIR(status.st_mode))
        return TRUE;
    if (g_str_equal(name, ".git") || (packaged && !links_back(copier, from)))
        return symlink(from, to) == 0;
    return copy_folder(copier, from, to, packaged || is_package_folder(copier, name));
}

static int lock_folder(int parent, const char *name, int how)
{
    g_auto(Descriptor) fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    return fd >= 0 && flock(fd, how) == 0 ? g_steal_fd(&fd) : -1;
}

static void sweep(const char *copies)
{
    g_autoptr(DIR) folder = files_list(AT_FDCWD, copies);

    for (const struct dirent *entry; (entry = files_next(folder)) != NULL;) {
        g_auto(Descriptor) lock = lock_folder(dirfd(folder), entry->d_name, LOCK_EX | LOCK_NB);
        if (lock >= 0)
            files_remove(dirfd(folder), entry->d_name);
    }
}

/* Makes and locks an empty home. The lock on all copies keeps a sweep from coming in between. */
static gboolean claim_home(Copy *copy, const char *copies)
{
    static gint swept;
    g_auto(Descriptor) guard = lock_folder(AT_FDCWD, copies, LOCK_EX);

    if (guard >= 0 && g_atomic_int_compare_and_exchange(&swept, FALSE, TRUE))
        sweep(copies);
    return guard >= 0 && g_mkdtemp(copy->home) != NULL &&
           (copy->lock = lock_folder(AT_FDCWD, copy->home, LOCK_EX)) >= 0;
}

Copy *copy_make(const SandboxSpec *spec, GError **error)
{
    g_autofree char *cache = places_path(PLACE_CACHE);
    g_autofree char *spelt = g_build_filename(cache, "copies", NULL);
    g_autofree char *copies = g_mkdir_with_parents(spelt, 0700) == 0 ? realpath(spelt, NULL) : NULL;
    g_autofree char *name = g_path_get_basename(spec->root);
    Copy *copy = g_new0(Copy, 1);

    copy->lock = -1;
    copy->home = g_build_filename(copies != NULL ? copies : spelt, "XXXXXX", NULL);
    if (copies != NULL && claim_home(copy, copies)) {
        Copier copier = {.spec = spec, .copy = copy, .copies = copies};
        copy->root = g_build_filename(copy->home, name, NULL);
        copy->tmp = g_build_filename(copy->home, g_str_equal(name, "tmp") ? "temp" : "tmp", NULL);
        if (mkdir(copy->tmp, 0700) == 0 && copy_folder(&copier, spec->root, copy->root, FALSE))
            return copy;
    }

    if (errno == EFBIG)
        fail(error, DARN_ERROR_LIMIT,
             "%s holds over %d GB, too much to copy for each runner; move the large files out, or "
             "run `darn doctor` to see why there is no overlay",
             spec->root, MAX_COPIED_GB);
    else
        fail(error, DARN_ERROR_FAILED, "cannot copy %s into %s: %s", spec->root, spelt,
             g_strerror(errno));
    if (copy->lock >= 0)
        files_remove(AT_FDCWD, copy->home);
    copy_free(copy);
    return NULL;
}

void copy_free(Copy *copy)
{
    if (copy->lock >= 0)
        close(copy->lock);
    g_free(copy->home);
    g_free(copy->root);
    g_free(copy->tmp);
    g_free(copy);
}
