/* Writing patches into a workspace, and taking them back: the only code that changes a user's
 * files.
 *
 * The calls block, so they are for any thread but the loop's; they take turns among themselves.
 * Either every file of a patch changes or none does. Each file is replaced atomically and keeps
 * its mode and owner. A symbolic link stays a link and its target changes, provided that the
 * target is inside the workspace. A new file takes after its folder, and must be the last of its
 * patch. */
#pragma once

#include "model/patch.h"
#include "store/decisions.h"

/* Journals the patch under `label`, then writes it. DARN_ERROR_STALE if a file no longer holds
 * what the patch replaces. */
gboolean apply_patch(Decisions *decisions, const char *root, const char *label, const Patch *patch,
                     GError **error);

/* Takes back the last patch applied in `root` and not yet undone, keeping whatever the user has
 * since done to other lines. Returns what it wrote, and sets *label to what apply_patch() was
 * given. DARN_ERROR_NOT_FOUND if there is nothing to undo; DARN_ERROR_STALE, with files and
 * journal untouched, if the patched lines themselves were edited. */
Patch *apply_undo(Decisions *decisions, const char *root, char **label, GError **error);

/* Removes the temporary file that a daemon leaves if it is killed just as it replaces one. */
void apply_tidy(Decisions *decisions, const char *root);
