#include "exec/sandbox/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

gboolean files_within(const char *path, const char *folder)
{
    gsize length = g_str_equal(folder, "/") ? 0 : strlen(folder);

    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

DIR *files_list(int parent, const char *name)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return NULL;

    DIR *folder = fdopendir(fd);
    if (folder == NULL)
        close(fd);
    return folder;
}

const struct dirent *files_next(DIR *folder)
{
    const struct dirent *entry = NULL;

    while (folder != NULL && (entry = readdir(folder)) != NULL)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            break;
    return entry;
}

gboolean files_write(int fd, GBytes *content)
{
    gsize size;
    const char *data = g_bytes_get_data(content, &size);

    for (gsize done = 0; done < size;) {
        const gssize count = TEMP_FAILURE_RETRY(write(fd, data + done, size - done));

        if (count < 0)
            return FALSE;
        done += (gsize)count;
    }
    return TRUE;
}

gboolean files_remove(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return TRUE;
    if (errno != EISDIR)
        return FALSE;

    fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
    g_autoptr(DIR) folder = files_list(parent, name);
    for (const struct dirent *entry; (entry = files_next(folder)) != NULL;)
        files_remove(dirfd(folder), entry->d_name);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

char *files_read_proc(const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}
