#include "workspace/apply.h"

#include "model/each.h"
#include "model/error.h"
#include "model/merge.h"
#include "workspace/draft.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One file of a patch, as it was found in the workspace. */
typedef struct {
    const char *name; /* as the patch has it */
    char *path;       /* absolute, with symbolic links resolved */
    struct stat status;
    GBytes *content;
    gboolean absent; /* and yet to be made; `status` is then what it should have */
    gboolean doomed;
    Draft *next;
    Draft *spare; /* the content again, to put back should a later file fail */
} Target;

static GMutex turn;

static void target_free(gpointer data)
{
    Target *target = data;

    free(target->path);
    g_bytes_unref(target->content);
    g_clear_pointer(&target->next, draft_free);
    g_clear_pointer(&target->spare, draft_free);
    g_free(target);
}

static gboolean changed(const Target *target, GError **error)
{
    return fail(error, DARN_ERROR_STALE,
                "%s has changed since the fix was found, so nothing was written; "
                "run `darn repair` for a fresh one",
                target->name);
}

/* Goes by the nearest folder that is there, and makes none yet. */
static gboolean target_plan(Target *target, const char *path, const char *inside, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = NULL;

    while (!(real = realpath(folder, NULL)) && strlen(folder) >= strlen(inside))
        *strrchr(folder, '/') = '\0';

    g_autofree char *whole = real ? g_canonicalize_filename(path + strlen(folder) + 1, real) : NULL;

    if (!whole || !g_str_has_prefix(whole, inside) || stat(real, &target->status) < 0)
        return fail(error, DARN_ERROR_INVALID,
                    "%s would lie outside the workspace; make the file in your editor",
                    target->name);
    target->path = strdup(whole);
    target->status.st_mode &= DEFFILEMODE;
    target->content = g_bytes_new_static("", 0);
    target->absent = TRUE;
    return TRUE;
}

static gboolean target_read(Target *target, const char *root, gboolean may_lack, GError **error)
{
    g_autofree char *path = g_build_filename(root, target->name, NULL);
    g_autofree char *inside = g_strconcat(root, "/", NULL);
    char *content;
    gsize size;

    if (may_lack && lstat(path, &target->status) < 0)
        return target_plan(target, path, inside, error);
    target->path = realpath(path, NULL);
    if (!target->path || stat(target->path, &target->status) < 0)
        return fail(error, errno == ENOENT ? DARN_ERROR_STALE : DARN_ERROR_FAILED,
                    "cannot read %s: %s; restore the file, then try again", target->name,
                    g_strerror(errno));
    if (!g_str_has_prefix(target->path, inside))
        return fail(error, DARN_ERROR_INVALID,
                    "%s leads out of the workspace, to %s; make the change in your editor",
                    target->name, target->path);
    if (!S_ISREG(target->status.st_mode))
        return fail(error, DARN_ERROR_STALE, "%s is no longer a file; restore it, then try again",
                    target->name);
    if (!g_file_get_contents(target->path, &content, &size, error))
        return FALSE;
    target->content = g_bytes_new_take(content, size);
    return TRUE;
}

/* A Target for each Change, in the same order. */
static GPtrArray *read_targets(const char *root, const Patch *patch, GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(target_free);

    EACH (const Change, change, patch) {
        Target *target = g_new0(Target, 1);

        target->name = change->path;
        g_ptr_array_add(targets, target);
        if (!target_read(target, root, change->creates, error))
            return NULL;
    }
    return g_steal_pointer(&targets);
}

/* Drafts `content`, unless the file has it already. */
static gboolean target_draft(Target *target, GBytes *content, gboolean is_last, GError **error)
{
    if (g_bytes_equal(content, target->content))
        return TRUE;

    g_autofree char *folder = g_path_get_dirname(target->path);

    if (target->absent) /* a failure here shows in the draft's */
        g_mkdir_with_parents(folder, ACCESSPERMS);
    target->next = draft_new(target->path, &target->status, content, error);
    if (!target->next || is_last)
        return target->next != NULL;
    target->spare = draft_new(target->path, &target->status, target->content, error);
    return target->spare != NULL;
}

/* Drafts and the journal wait for the disk, which leaves an editor time to save. */
static gboolean target_commit(Target *target, GError **error)
{
    g_autofree char *content = NULL;
    gsize size;

    if (!target->next && !target->doomed)
        return TRUE;
    if (target->absent)
        return draft_create(target->next, error);
    if (!g_file_get_contents(target->path, &content, &size, NULL) ||
        size != g_bytes_get_size(target->content) ||
        memcmp(content, g_bytes_get_data(target->content, NULL), size) != 0)
        return changed(target, error);
    if (!target->doomed)
        return draft_commit(target->next, error);
    if (unlink(target->path) < 0)
        return fail(error, DARN_ERROR_FAILED,
                    "cannot remove %s: %s; check the permissions of its folder", target->name,
                    g_strerror(errno));
    draft_sync_folder(target->path);
    return TRUE;
}

/* Puts back the files before `failed`. */
static gboolean roll_back(const GPtrArray *targets, const Target *failed)
{
    gboolean whole = TRUE;

    EACH (const Target, target, targets) {
        if (target == failed)
            break;
        if (target->spare && !draft_commit(target->spare, NULL))
            whole = FALSE;
    }
    return whole;
}

typedef enum { WROTE_ALL, WROTE_NONE, WROTE_SOME } Outcome;

static Outcome commit(const GPtrArray *targets, GError **error)
{
    EACH (Target, target, targets) {
        if (target_commit(target, error))
            continue;
        if (roll_back(targets, target))
            return WROTE_NONE;
        g_prefix_error(error, "only some files were written, which `darn undo` takes back: ");
        return WROTE_SOME;
    }
    return WROTE_ALL;
}

gboolean apply_patch(Decisions *decisions, const char *root, const char *label, const Patch *patch,
                     GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);
    g_autoptr(GPtrArray) targets = read_targets(root, patch, error);

    if (!targets)
        return FALSE;
    for (guint i = 0; i < patch->len; i++) {
        const Change *change = patch->pdata[i];
        Target *target = targets->pdata[i];

        if (!g_bytes_equal(target->content, change->before) || change->creates != target->absent)
            return changed(target, error);
        if (!target_draft(target, change->after, i + 1 == patch->len, error))
            return FALSE;
    }
    if (!decisions_journal_push(decisions, root, label, patch, error))
        return FALSE;

    const Outcome outcome = commit(targets, error);

    /* An entry that stays is harmless: undoing it finds nothing to write. */
    if (outcome == WROTE_NONE)
        decisions_journal_pop(decisions, root, NULL);
    return outcome == WROTE_ALL;
}

/* Drafts each file as it would be had `applied` never been, and returns those that differ. */
static Patch *draft_reversal(const Patch *applied, const GPtrArray *targets, GError **error)
{
    g_autoptr(GPtrArray) reversal = patch_new();

    for (guint i = 0; i < applied->len; i++) {
        const Change *change = applied->pdata[i];
        Target *target = targets->pdata[i];
        guint line = 1;
        g_autoptr(GBytes) restored =
            merge_texts(change->after, target->content, change->before, &line);

        /* What the user has added to a new file would not stand by itself. */
        if (!restored || (change->creates && g_bytes_get_size(restored) > 0)) {
            fail(error, DARN_ERROR_STALE,
                 "%s:%u was edited after the fix was applied, so nothing was undone; "
                 "revert that edit and try again, or take the fix out in your editor",
                 change->path, line);
            return NULL;
        }
        target->doomed = change->creates && !target->absent && g_bytes_get_size(restored) == 0;
        if (!target->doomed && !target_draft(target, restored, i + 1 == applied->len, error))
            return NULL;
        if (target->next || target->doomed)
            patch_add(reversal, change->path, target->content, restored);
    }
    return g_steal_pointer(&reversal);
}

Patch *apply_undo(Decisions *decisions, const char *root, char **label, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);
    g_autofree char *journalled = NULL;
    g_autoptr(GPtrArray) applied = decisions_journal_peek(decisions, root, &journalled, error);
    g_autoptr(GPtrArray) targets = applied ? read_targets(root, applied, error) : NULL;
    g_autoptr(GPtrArray) reversal = targets ? draft_reversal(applied, targets, error) : NULL;

    if (!reversal || commit(targets, error) != WROTE_ALL ||
        !decisions_journal_pop(decisions, root, error))
        return NULL;
    *label = g_steal_pointer(&journalled);
    return g_steal_pointer(&reversal);
}

/* An entry is the last in the journal all the while that its files are being replaced. */
void apply_tidy(Decisions *decisions, const char *root)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);
    g_autofree char *label = NULL;
    g_autoptr(GPtrArray) last = decisions_journal_peek(decisions, root, &label, NULL);
    g_autoptr(GPtrArray) targets = last ? read_targets(root, last, NULL) : NULL;

    if (targets)
        EACH (const Target, target, targets)
            draft_sweep_folder(target->path);
}
