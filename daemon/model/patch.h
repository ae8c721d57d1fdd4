/* A patch: new contents for some files, with the contents they replace. */
#pragma once

#include <glib.h>

typedef struct {
    char *path; /* relative to the workspace's root */
    GBytes *before, *after;
    gboolean creates; /* there is no such file yet, and `before` is empty */
} Change;

typedef GPtrArray Patch; /* of Change */

Patch *patch_new(void);

/* `before` is NULL for a new file, whose content must be UTF-8. */
void patch_add(Patch *patch, const char *path, GBytes *before, GBytes *after);

/* Valid UTF-8 that `git apply` takes: a unified diff, or a binary patch where that would not be
 * UTF-8. */
char *patch_to_diff(const Patch *patch);

/* A unified diff for people to read; always valid UTF-8. */
char *patch_to_display(const Patch *patch);

GVariant *patch_to_variant(const Patch *patch); /* floating, of type PATCH_VARIANT */
Patch *patch_from_variant(GVariant *variant);
#define PATCH_VARIANT "a(ayayay)"
