#include "exec/scene.h"

struct Scene {
    const Scene *base;
    Version *version;
    GHashTable *contents; /* by path */
};

Scene *scene_new(Version *version)
{
    Scene *scene = g_new0(Scene, 1);

    scene->version = version_ref(version);
    scene->contents =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return scene;
}

Scene *scene_over(const Scene *base)
{
    Scene *scene = scene_new(base->version);

    scene->base = base;
    return scene;
}

void scene_free(Scene *scene)
{
    version_unref(scene->version);
    g_hash_table_unref(scene->contents);
    g_free(scene);
}

void scene_put(Scene *scene, const char *path, GBytes *content)
{
    File file = {.path = path, .hash = hash_bytes(content), .size = g_bytes_get_size(content)};

    version_set(&scene->version, &file);
    g_hash_table_insert(scene->contents, g_strdup(path), g_bytes_ref(content));
}

void scene_restore(Scene *scene, const char *path, const File *file)
{
    g_hash_table_remove(scene->contents, path);
    if (file != NULL)
        version_set(&scene->version, file);
    else
        version_remove(&scene->version, path);
}

Version *scene_version(const Scene *scene)
{
    return scene->version;
}

GBytes *scene_read(const Scene *scene, const File *file, const char *root, GError **error)
{
    for (; scene != NULL; scene = scene->base) {
        GBytes *content = g_hash_table_lookup(scene->contents, file->path);

        if (content != NULL)
            return g_bytes_ref(content);
    }
    return file_read(file, root, error);
}
