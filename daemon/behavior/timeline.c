#include "behavior/timeline.h"

#include "model/each.h"
#include "model/error.h"
#include "store/texts.h"

enum { MOST_SAVES = 200 };

typedef struct {
    const Grounds *grounds;
    Baseline *baseline;
    const char *lost; /* a file whose text is no longer kept */
} Visit;

static Hash timeline_key(const Grounds *grounds)
{
    return hash_add_string(grounds->key, "timeline");
}

GArray *timeline_load(const Grounds *grounds)
{
    g_autoptr(GBytes) bytes = cache_get(grounds->cache, SHELF_VERSIONS, timeline_key(grounds));
    GArray *saves = g_array_new(FALSE, FALSE, sizeof(Save));

    if (bytes != NULL)
        g_array_append_vals(saves, g_bytes_get_data(bytes, NULL),
                            g_bytes_get_size(bytes) / sizeof(Save));
    return saves;
}

Hash timeline_id(const Codebase *codebase)
{
    g_autoptr(GPtrArray) units = codebase_units(codebase);
    Hash id = 0;

    EACH (const Unit, unit, units)
        if (baseline_compares(codebase, unit->source->path))
            id = hash_add(hash_add_string(id, unit->source->path), unit->source->hash);
    return id;
}

/* The codebase's sources and tests. */
static Version *list_files(const Codebase *codebase)
{
    g_autoptr(GPtrArray) units = codebase_units(codebase);
    Version *files = version_new();

    EACH (const Unit, unit, units)
        version_set(&files, &(File){.path = unit->source->path, .hash = unit->source->hash});
    return files;
}

static Version *files_of(const Grounds *grounds, const Save *save)
{
    g_autoptr(GBytes) bytes = cache_get(grounds->cache, SHELF_VERSIONS, save->files);

    return bytes != NULL ? version_deserialize(bytes) : NULL;
}

static void keep_text(const File *before, const File *after, gpointer data)
{
    const Grounds *grounds = data;

    if (before != NULL)
        texts_retire(grounds->cache, grounds->key, before);
    if (after != NULL && baseline_compares(grounds->codebase, after->path))
        texts_keep(grounds->cache, grounds->key, after,
                   codebase_find(grounds->codebase, after->path)->source->bytes);
}

static void drop_oldest(const Grounds *grounds, GArray *saves)
{
    Hash files = g_array_index(saves, Save, 0).files;

    g_array_remove_index(saves, 0);
    for (guint i = 0; i < saves->len; i++)
        if (g_array_index(saves, Save, i).files == files)
            return;
    cache_put(grounds->cache, SHELF_VERSIONS, files, NULL);
}

void timeline_note(const Grounds *grounds, gboolean green, gboolean red)
{
    g_autoptr(GArray) saves = timeline_load(grounds);
    Save save = {timeline_id(grounds->codebase), .time = g_get_real_time()};
    Save *last = saves->len > 0 ? &g_array_index(saves, Save, saves->len - 1) : NULL;

    if (last == NULL || last->id != save.id) {
        g_autoptr(Version) earlier = last != NULL ? files_of(grounds, last) : NULL;
        g_autoptr(Version) files = list_files(grounds->codebase);
        g_autoptr(GBytes) listing = version_serialize(files);

        /* Not shared with a workspace that has the same files, which might drop it. */
        save.files = hash_add(grounds->key, version_digest(files));
        version_diff(earlier, files, keep_text, (gpointer)grounds);
        cache_put(grounds->cache, SHELF_VERSIONS, save.files, listing);
        g_array_append_val(saves, save);
        if (saves->len > MOST_SAVES)
            drop_oldest(grounds, saves);
        last = &g_array_index(saves, Save, saves->len - 1);
    }
    last->was_green |= green;
    last->is_red = red;

    g_autoptr(GBytes) bytes = g_bytes_new(saves->data, saves->len * sizeof(Save));

    cache_put(grounds->cache, SHELF_VERSIONS, timeline_key(grounds), bytes);
}

static void fetch_text(const File *then, const File *now, gpointer data)
{
    Visit *visit = data;
    const Codebase *codebase = visit->grounds->codebase;
    const char *path = (then != NULL ? then : now)->path;
    gboolean needed = then != NULL && baseline_compares(codebase, path);
    g_autoptr(GBytes) text =
        needed ? texts_find(visit->grounds->cache, visit->grounds->key, then) : NULL;

    /* It may have been there all along, dormant. */
    if (then == NULL && codebase_is_drowsy(codebase) && baseline_compares(codebase, path))
        return;
    if (needed && text == NULL)
        visit->lost = path;
    baseline_put(visit->baseline, codebase, path, text);
}

Baseline *timeline_baseline(const Grounds *grounds, const Save *save, const char *name,
                            GError **error)
{
    g_autoptr(Baseline) baseline = baseline_new(name);
    g_autoptr(Version) then = files_of(grounds, save);
    g_autoptr(Version) now = list_files(grounds->codebase);
    Visit visit = {grounds, baseline, then == NULL ? "the files" : NULL};

    if (then != NULL)
        version_diff(then, now, fetch_text, &visit);
    if (visit.lost != NULL) {
        fail(error, DARN_ERROR_FAILED,
             "the cache no longer holds %s of %s; try `darn changes --since commit`", visit.lost,
             name);
        return NULL;
    }
    baseline->red = save->is_red;
    return g_steal_pointer(&baseline);
}
