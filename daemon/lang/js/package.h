/* Folders with a package.json, and the workspaces of npm, Yarn and pnpm that gather them. */
#pragma once

#include "model/version.h"

#include <jansson.h>

typedef struct {
    char *folder; /* relative to the workspace's root; "" for the root */
    char *path;   /* of the folder, absolute */
    json_t *manifest;
} Package;

/* NULL with no error if the folder has no package.json. DARN_ERROR_BROKEN if it does not parse. */
Package *package_load(const char *root, const char *folder, GError **error);
Package *package_new(const char *root, const char *folder); /* with no manifest */
void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

/* Each is NULL if the manifest does not have it. */
const char *package_string(const Package *package, const char *key);
const char *package_script(const Package *package, const char *name);

gboolean package_depends_on(const Package *package, const char *name);

/* A file of the package as text, or NULL. */
char *package_read(const Package *package, const char *file);

/* The Packages that the root's workspaces include, in order of folder. */
GPtrArray *package_members(const Package *root, const Version *version, GError **error);
