/* Files on disk: the half of version.h that reads. */
#include "model/error.h"
#include "model/version.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel stamps files from a clock that ticks every 10 ms at worst. A file system that keeps no
 * fractions may round to 2 s. */
#define FINE_TICK (50 * G_TIME_SPAN_MILLISECOND)
#define COARSE_TICK (3 * G_TIME_SPAN_SECOND)

/* The device is left out: its number can change at a reboot. */
static Hash stamp_of(const struct stat *info)
{
    const guint64 parts[] = {info->st_ino,         info->st_mode,         info->st_size,
                             info->st_mtim.tv_sec, info->st_mtim.tv_nsec, info->st_ctim.tv_sec,
                             info->st_ctim.tv_nsec};

    return hash_data(parts, sizeof parts);
}

static gint64 change_time(const struct stat *info)
{
    return info->st_ctim.tv_sec * G_TIME_SPAN_SECOND + info->st_ctim.tv_nsec / 1000;
}

static gboolean changed_this_tick(const struct stat *info)
{
    return g_get_real_time() - change_time(info) <
           (info->st_ctim.tv_nsec ? FINE_TICK : COARSE_TICK);
}

Hash file_stamp(const char *path)
{
    struct stat info;

    return lstat(path, &info) == 0 ? stamp_of(&info) : 0;
}

Hash file_stamp_of_target(const char *path, gint64 settled)
{
    struct stat info;

    if (stat(path, &info) != 0)
        return 0;
    if (S_ISDIR(info.st_mode))
        return S_IFDIR;

    const gint64 changed = change_time(&info);

    return changed > settled && changed <= g_get_real_time() ? ~stamp_of(&info) : stamp_of(&info);
}

/* Not mmap(): a file that an editor truncates meanwhile would raise SIGBUS. */
static GBytes *read_regular(int fd)
{
    struct stat info;

    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size > FILE_MAX_BYTES)
        return NULL;

    g_autofree char *data = g_malloc(info.st_size + 1);
    off_t size = 0;

    while (size < info.st_size) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(fd, data + size, info.st_size - size));

        if (count < 0)
            return NULL;
        if (count == 0)
            break;
        size += count;
    }
    data[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

GBytes *file_contents(const char *path, gboolean follow_link)
{
    const int fd =
        open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (follow_link ? 0 : O_NOFOLLOW));

    if (fd < 0)
        return NULL;

    GBytes *contents = read_regular(fd);

    close(fd);
    return contents;
}

static GBytes *link_contents(const char *path)
{
    char *target = g_file_read_link(path, NULL);

    return target ? g_bytes_new_take(target, strlen(target)) : NULL;
}

static GBytes *contents_of(const char *path, gboolean is_link)
{
    return is_link ? link_contents(path) : file_contents(path, FALSE);
}

gboolean file_inspect(File *file, const char *root, const char *path, const File *known)
{
    g_autofree char *absolute = g_build_filename(root, path, NULL);
    struct stat info;

    if (lstat(absolute, &info) != 0 || !(S_ISREG(info.st_mode) || S_ISLNK(info.st_mode)))
        return FALSE;

    const Hash stamp = stamp_of(&info);

    if (known && known->stamp == stamp) {
        *file = *known;
        file->path = path;
        return TRUE;
    }
    *file = (File){
        .path = path,
        .hash = stamp,
        .size = info.st_size,
        .stamp = changed_this_tick(&info) ? ~stamp : stamp,
        .is_link = S_ISLNK(info.st_mode),
        .is_executable = S_ISREG(info.st_mode) && (info.st_mode & S_IXUSR) != 0,
    };

    g_autoptr(GBytes) contents = contents_of(absolute, file->is_link);

    if (contents) {
        file->hash = hash_bytes(contents);
        file->size = g_bytes_get_size(contents);
    } else if (file->size <= FILE_MAX_BYTES) {
        file->stamp = ~stamp; /* whatever kept it from being read may pass */
    }
    return TRUE;
}

GBytes *file_read(const File *file, const char *root, GError **error)
{
    g_autofree char *absolute = g_build_filename(root, file->path, NULL);

    if (file->size > FILE_MAX_BYTES) {
        fail(error, DARN_ERROR_LIMIT, "%s is larger than %d MB, the most that darn reads",
             file->path, FILE_MAX_BYTES >> 20);
        return NULL;
    }
    if (file->unsaved)
        return g_bytes_ref(file->unsaved);
    errno = 0;

    g_autoptr(GBytes) contents = contents_of(absolute, file->is_link);

    if (contents && hash_bytes(contents) == file->hash)
        return g_steal_pointer(&contents);
    if (!contents && errno == EACCES)
        fail(error, DARN_ERROR_FAILED, "cannot read %s; check its permissions", file->path);
    else
        fail(error, DARN_ERROR_STALE, "%s has changed since darn looked at it", file->path);
    return NULL;
}
