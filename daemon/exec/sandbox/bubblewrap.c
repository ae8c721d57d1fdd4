#include "exec/sandbox/bubblewrap.h"

#include "exec/sandbox/files.h"
#include "model/each.h"
#include "model/error.h"
#include "proto/places.h"

#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>

#define MEGABYTE (G_GUINT64_CONSTANT(1) << 20)
#define HIDDEN_FOLDER_SIZE (16 * MEGABYTE)

/* In the order in which two mounts on one path cover each other. */
typedef enum {
    MOUNT_HIDDEN,
    MOUNT_VISIBLE,
    MOUNT_WRITABLE_ALIAS, /* another spelling of a writable path */
    MOUNT_WRITABLE,
    MOUNT_OVERLAY,
} MountKind;

typedef struct {
    MountKind kind;
    guint64 size; /* of the tmpfs that hides a folder */
    char path[];
} Mount;

static void add_mount(GPtrArray *mounts, MountKind kind, const char *path, guint64 size)
{
    gsize length = strlen(path) + 1;
    Mount *mount = g_malloc(sizeof *mount + length);

    mount->kind = kind;
    mount->size = size;
    memcpy(mount->path, path, length);
    g_ptr_array_add(mounts, mount);
}

/* What does not exist needs no mount. A path that goes through a link is also mounted as it was
 * spelt, in case the link is hidden. */
static void plan(GPtrArray *mounts, MountKind kind, const char *path, guint64 size)
{
    g_autofree char *real = path != NULL ? realpath(path, NULL) : NULL;
    if (real == NULL)
        return;

    g_autofree char *spelt = g_canonicalize_filename(path, "/");
    add_mount(mounts, kind, real, size);
    if (kind != MOUNT_HIDDEN && !g_str_equal(spelt, real))
        add_mount(mounts, kind == MOUNT_WRITABLE ? MOUNT_WRITABLE_ALIAS : kind, spelt, size);
}

static void plan_each(GPtrArray *mounts, MountKind kind, const char *const *paths)
{
    for (; paths != NULL && *paths != NULL; paths++)
        plan(mounts, kind, *paths, 0);
}

static void plan_hidden(GPtrArray *mounts, guint64 memory)
{
    const PlaceName ours[] = {PLACE_RUNTIME, PLACE_CACHE, PLACE_STATE};

    plan(mounts, MOUNT_HIDDEN, "/tmp", memory);
    plan(mounts, MOUNT_HIDDEN, "/var/tmp", memory / 4);
    plan(mounts, MOUNT_HIDDEN, "/dev/shm", memory / 4);
    plan(mounts, MOUNT_HIDDEN, "/run", HIDDEN_FOLDER_SIZE);
    plan(mounts, MOUNT_HIDDEN, g_getenv("XDG_RUNTIME_DIR"), HIDDEN_FOLDER_SIZE);
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_autofree char *path = places_path(ours[i]);
        plan(mounts, MOUNT_HIDDEN, path, HIDDEN_FOLDER_SIZE);
    }
}

/* A folder sorts before all that it holds. */
static int compare_mounts(gconstpointer left, gconstpointer right)
{
    const Mount *a = *(Mount *const *)left;
    const Mount *b = *(Mount *const *)right;
    int order = strcmp(a->path, b->path);

    return order != 0 ? order : (int)a->kind - (int)b->kind;
}

/* The innermost of the mounts made so far that holds `path`. */
static const Mount *enclosing(const GPtrArray *made, const char *path)
{
    const Mount *found = NULL;

    EACH (Mount, mount, made)
        if (files_within(path, mount->path))
            found = mount;
    return found;
}

static void add_words(GPtrArray *argv, const char *const *words)
{
    for (; *words != NULL; words++)
        g_ptr_array_add(argv, g_strdup(*words));
}

#define ADD(argv, ...) add_words(argv, (const char *const[]){__VA_ARGS__, NULL})

/* Returns whether it took a mount: each costs time, so none is made that would change nothing. */
static gboolean add_options(GPtrArray *argv, const Mount *mount, const Mount *outer)
{
    const char *path = mount->path;
    gboolean hidden = outer != NULL && outer->kind == MOUNT_HIDDEN;

    if (mount->kind == MOUNT_OVERLAY) {
        ADD(argv, "--overlay-src", path, "--tmp-overlay", path);
    } else if (mount->kind == MOUNT_HIDDEN && !hidden) {
        g_autofree char *size = g_strdup_printf("%" G_GUINT64_FORMAT, mount->size);
        ADD(argv, "--size", size, "--tmpfs", path);
    } else if (mount->kind == MOUNT_HIDDEN) {
        ADD(argv, "--dir", path);
        return FALSE;
    } else if (mount->kind == MOUNT_WRITABLE || (mount->kind == MOUNT_WRITABLE_ALIAS && hidden)) {
        ADD(argv, "--bind-try", path, path);
    } else if (mount->kind == MOUNT_VISIBLE && hidden && !g_str_equal(path, outer->path)) {
        ADD(argv, "--ro-bind-try", path, path);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean overlay_fits(const char *root, GError **error)
{
    struct stat status;
    struct mntent entry;
    char line[2 * PATH_MAX];
    gboolean fits = TRUE;

    /* A user namespace maps one user and one group, and cannot copy up what belongs to others. */
    if (geteuid() != 0 && stat(root, &status) == 0 &&
        (status.st_uid != geteuid() || status.st_gid != getegid()))
        return fail(error, DARN_ERROR_FAILED, "%s belongs to another user or group", root);

    FILE *table = setmntent("/proc/self/mounts", "re");
    if (table == NULL)
        return TRUE;
    while (fits && getmntent_r(table, &entry, line, sizeof line) != NULL)
        if (files_within(entry.mnt_dir, root) && !g_str_equal(entry.mnt_dir, root))
            fits = fail(error, DARN_ERROR_FAILED, "an overlay would hide the mount at %s",
                        entry.mnt_dir);
    endmntent(table);
    return fits;
}

gboolean bubblewrap_command(const SandboxSpec *spec, const char *launcher, GPtrArray *argv,
                            GPtrArray *hidden, GError **error)
{
    g_autofree char *program = g_find_program_in_path("bwrap");
    g_autoptr(GPtrArray) mounts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *borrowed = spec->borrowed != NULL ? realpath(spec->borrowed, NULL) : NULL;
    g_autoptr(GPtrArray) made = g_ptr_array_new();

    if (program == NULL)
        return fail(error, DARN_ERROR_NOT_FOUND, "bwrap is not installed");
    if (!overlay_fits(spec->root, error))
        return FALSE;

    ADD(argv, program, "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL");
    ADD(argv, "--unshare-pid", "--unshare-ipc");
    if (spec->grant != NULL && spec->grant->network)
        plan(mounts, MOUNT_VISIBLE, "/etc/resolv.conf", 0); /* often a link into /run */
    else
        ADD(argv, "--unshare-net");
    ADD(argv, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc");

    plan_hidden(mounts, spec->settings->memory_mb * MEGABYTE);
    plan(mounts, MOUNT_OVERLAY, spec->root, 0);
    if (borrowed != NULL && !files_within(borrowed, spec->root) && overlay_fits(borrowed, NULL)) {
        plan(mounts, MOUNT_OVERLAY, borrowed, 0);
        ADD(hidden, borrowed);
    }
    plan(mounts, MOUNT_VISIBLE, launcher, 0);
    plan(mounts, MOUNT_VISIBLE, spec->argv[0], 0);
    plan_each(mounts, MOUNT_VISIBLE, spec->visible);
    plan(mounts, MOUNT_WRITABLE, spec->scratch, 0);
    if (spec->grant != NULL)
        plan_each(mounts, MOUNT_WRITABLE, (const char *const *)spec->grant->paths);

    g_ptr_array_sort(mounts, compare_mounts);
    EACH (Mount, mount, mounts) {
        if (add_options(argv, mount, enclosing(made, mount->path)))
            g_ptr_array_add(made, mount);
        if (mount->kind == MOUNT_HIDDEN)
            ADD(hidden, mount->path);
    }
    ADD(argv, "--remount-ro", "/dev", "--");
    ADD(hidden, "/dev", "/proc");
    return TRUE;
}
