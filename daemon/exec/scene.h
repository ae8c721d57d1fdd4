/* A scene: what a runner should see as the workspace. It is a version of the user's files with some
 * contents of darn's own laid over it. Once built, any thread may read it. */
#pragma once

#include "model/version.h"

typedef struct Scene Scene;

Scene *scene_new(Version *version);

/* A scene that starts out equal to `base`, which must outlive it and stay as it is. */
Scene *scene_over(const Scene *base);

void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

void scene_put(Scene *scene, const char *path, GBytes *content);

/* Shows the user's own file again, or no file if `file` is NULL. */
void scene_restore(Scene *scene, const char *path, const File *file);

Version *scene_version(const Scene *scene);

/* The content of one of the scene's files. */
GBytes *scene_read(const Scene *scene, const File *file, const char *root, GError **error);
