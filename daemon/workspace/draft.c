#include "workspace/draft.h"

#include "exec/sandbox/files.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL_ATTRIBUTE "system.posix_acl_access"
#define TEMPORARY_NAME(unique) ".darn-" unique ".tmp"
#define UUID_PATTERN "*-*-*-*-*"

struct Draft {
    char *path;
    char *temporary; /* the name that it bears on its way to `path` */
    gboolean named;
    int fd;
};

static gboolean cannot(const char *verb, const Draft *draft, GError **error)
{
    return fail(error, DARN_ERROR_FAILED,
                "cannot %s %s: %s; check the permissions and free space of its folder", verb,
                draft->path, g_strerror(errno));
}

static gboolean create(Draft *draft, const char *folder)
{
    const mode_t private = S_IRUSR | S_IWUSR;

    draft->fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, private);
    if (draft->fd < 0 && errno == EOPNOTSUPP) {
        draft->fd = open(draft->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, private);
        draft->named = draft->fd >= 0;
    }
    return draft->fd >= 0;
}

/* Failures pass: some attributes are only the system's to set, and some file systems have none. */
static void copy_attributes(const Draft *draft)
{
    g_autofree char *names = g_malloc(XATTR_LIST_MAX);
    g_autofree char *value = g_malloc(XATTR_SIZE_MAX);
    const gssize length = listxattr(draft->path, names, XATTR_LIST_MAX);

    fremovexattr(draft->fd, ACL_ATTRIBUTE); /* inherited from the folder */
    for (const char *name = names; name - names < length; name += strlen(name) + 1) {
        const gssize size = getxattr(draft->path, name, value, XATTR_SIZE_MAX);

        if (size >= 0)
            fsetxattr(draft->fd, name, value, (gsize)size, 0);
    }
}

static gboolean fill(Draft *draft, const struct stat *like, GBytes *content, GError **error)
{
    if (!files_write(draft->fd, content))
        return cannot("write", draft, error);
    copy_attributes(draft);
    if (fchown(draft->fd, like->st_uid, like->st_gid) < 0)
        return fail(error, DARN_ERROR_FAILED,
                    "cannot keep the owner and group of %s: %s; make the change in your editor",
                    draft->path, g_strerror(errno));

    /* The mode comes last, since a change of owner clears its set-ID bits. */
    if (fchmod(draft->fd, like->st_mode & ALLPERMS) < 0 || fsync(draft->fd) < 0)
        return cannot("write", draft, error);
    return TRUE;
}

Draft *draft_new(const char *path, const struct stat *like, GBytes *content, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *unique = g_uuid_string_random();
    Draft *draft = g_new0(Draft, 1);

    draft->path = g_strdup(path);
    draft->temporary = g_strdup_printf("%s/" TEMPORARY_NAME("%s"), folder, unique);
    if (!create(draft, folder))
        cannot("write", draft, error);
    else if (fill(draft, like, content, error))
        return draft;
    draft_free(draft);
    return NULL;
}

void draft_free(Draft *draft)
{
    if (draft->named)
        unlink(draft->temporary);
    if (draft->fd >= 0)
        close(draft->fd);
    g_free(draft->temporary);
    g_free(draft->path);
    g_free(draft);
}

static gboolean take_name(Draft *draft)
{
    g_autofree char *self = g_strdup_printf("/proc/self/fd/%d", draft->fd);

    /* linkat() never replaces a file, hence the temporary name. */
    draft->named =
        draft->named || linkat(AT_FDCWD, self, AT_FDCWD, draft->temporary, AT_SYMLINK_FOLLOW) == 0;
    return draft->named;
}

gboolean draft_commit(Draft *draft, GError **error)
{
    if (!take_name(draft) || rename(draft->temporary, draft->path) < 0)
        return cannot("replace", draft, error);
    draft->named = FALSE;
    draft_sync_folder(draft->path);
    return TRUE;
}

gboolean draft_create(Draft *draft, GError **error)
{
    if (!take_name(draft) || link(draft->temporary, draft->path) < 0)
        return cannot("create", draft, error);
    draft_sync_folder(draft->path);
    return TRUE;
}

static DIR *list_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);

    return opendir(folder);
}

void draft_sync_folder(const char *path)
{
    g_autoptr(DIR) folder = list_folder_of(path);

    if (folder != NULL)
        fsync(dirfd(folder));
}

void draft_sweep_folder(const char *path)
{
    g_autoptr(DIR) folder = list_folder_of(path);

    for (const struct dirent *entry; (entry = files_next(folder)) != NULL;)
        if (g_pattern_match_simple(TEMPORARY_NAME(UUID_PATTERN), entry->d_name))
            unlinkat(dirfd(folder), entry->d_name, 0);
}
