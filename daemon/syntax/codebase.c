#include "syntax/codebase.h"

#include <string.h>

#include "model/each.h"
#include "model/glob.h"
#include "model/parallel.h"
#include "model/path.h"
#include "syntax/instrument.h"

enum {
    MINIFIED_LINE_BYTES = 400, /* on average */
    GENERATED_MARK_BYTES = 400,
    SPARE_PROBES = 1 << 16,
    FILES_FOR_EACH_THREAD = 8,
    MOST_SOURCES_AWAKE = 2000, /* at the start; with more, they start out dormant */
    MOST_SAVED_AT_ONCE = 64,   /* more are a checkout's doing, and wake nothing */
};

static const char *const documents[] = {
    "**/*.{md,markdown,mdown,rst,adoc,png,jpg,jpeg,gif,svg,ico,pdf}",
    "**/{LICENSE,LICENCE,COPYING,AUTHORS,CHANGELOG,NOTICE,README}*",
    ".github/**",
    NULL,
};

typedef struct {
    guint32 base, count;
} Range;

struct Codebase {
    char *root;
    const Language *const *languages;
    Cache *cache;
    const Settings *narrowing; /* may be NULL */
    Version *version;
    GHashTable *units;   /* by path */
    GHashTable *ranges;  /* by the key of a region, whether or not it is still there */
    GHashTable *shunned; /* the shun_key() of each file that does not build with probes */
    GArray *spots;       /* by probe */
    ProbeSet *live, *modules;
    guint32 live_count;
    Scene *plain, *probed;
    Hash backdrop;
    gboolean drowsy; /* some sources may be dormant */

    /* From a restart until the first update. */
    GStrv restored; /* the paths of the units that there were */
    Hash restored_digest;
};

/* A file that an update has to take in. */
typedef struct {
    const File *before, *after;
    const Language *language; /* NULL unless `after` is to be parsed */
    Source *source;
    GError *error;
} Arrival;

typedef struct {
    Codebase *codebase;
    GArray *arrivals;
    guint threads;
} Update;

static void unit_free(gpointer data)
{
    Unit *unit = data;

    source_unref(unit->source);
    g_free(unit->bases);
    g_free(unit);
}

Codebase *codebase_new(const char *root, const Language *const *languages, Cache *cache)
{
    Codebase *codebase = g_new0(Codebase, 1);

    codebase->root = g_strdup(root);
    codebase->languages = languages;
    codebase->cache = cache;
    codebase->version = version_new();
    codebase->units = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, unit_free);
    codebase->ranges = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    codebase->shunned = g_hash_table_new(NULL, NULL);
    codebase->spots = g_array_new(FALSE, TRUE, sizeof(Spot));
    codebase->live = probe_set_new();
    codebase->modules = probe_set_new();
    codebase->plain = scene_new(codebase->version);
    codebase->probed = scene_new(codebase->version);
    return codebase;
}

void codebase_free(Codebase *codebase)
{
    g_free(codebase->root);
    g_strfreev(codebase->restored);
    version_unref(codebase->version);
    g_hash_table_unref(codebase->units);
    g_hash_table_unref(codebase->ranges);
    g_hash_table_unref(codebase->shunned);
    g_array_unref(codebase->spots);
    g_array_unref(codebase->live);
    g_array_unref(codebase->modules);
    scene_free(codebase->plain);
    scene_free(codebase->probed);
    g_free(codebase);
}

void codebase_narrow(Codebase *codebase, const Settings *settings)
{
    codebase->narrowing = settings;
}

static gboolean is_left_out(const Codebase *codebase, const Language *language, const char *path)
{
    return language_leaves_alone(language, path) ||
           (language->probes_tests && codebase->narrowing != NULL &&
            !settings_selects(codebase->narrowing, path) &&
            glob_match_any(language->test_files, path));
}

static const Language *language_to_parse(const Codebase *codebase, const File *file)
{
    if (file == NULL || file->is_link || file->size > SOURCE_MAX_BYTES)
        return NULL;
    for (const Language *const *language = codebase->languages; *language != NULL; language++)
        if (language_dialect(*language, file->path) != NULL)
            return is_left_out(codebase, *language, file->path) ? NULL : *language;
    return NULL;
}

static void note_arrival(const File *before, const File *after, gpointer data)
{
    Update *update = data;
    Arrival arrival = {before, after, language_to_parse(update->codebase, after), NULL, NULL};

    g_array_append_val(update->arrivals, arrival);
}

static void parse_arrival(const Codebase *codebase, Arrival *arrival)
{
    const File *file = arrival->after;
    g_autoptr(GBytes) bytes = file_read(file, codebase->root, &arrival->error);

    if (bytes == NULL)
        return;

    /* A file that was just edited is not in the cache, and is in a hurry. */
    gboolean is_edited = arrival->before != NULL && arrival->before != file;
    const Dialect *dialect = language_dialect(arrival->language, file->path);
    Hash key = source_tree_key(dialect, file->hash);
    g_autoptr(GBytes) tree = is_edited ? NULL : cache_get(codebase->cache, SHELF_SYNTAX, key);

    arrival->source = source_new(arrival->language, file->path, bytes, tree);
    if (is_edited)
        cache_put(codebase->cache, SHELF_SYNTAX, source_tree_key(dialect, arrival->before->hash),
                  NULL);
    if (tree == NULL)
        cache_put(codebase->cache, SHELF_SYNTAX, key, arrival->source->tree);
}

static void parse_share(guint index, gpointer data)
{
    const Update *update = data;

    for (guint i = index; i < update->arrivals->len; i += update->threads) {
        Arrival *arrival = &g_array_index(update->arrivals, Arrival, i);

        if (arrival->language != NULL)
            parse_arrival(update->codebase, arrival);
    }
}

static gboolean is_written_by_hand(const Source *source)
{
    g_autofree char *head =
        g_strndup(source->text.data, MIN(source->text.size, GENERATED_MARK_BYTES));

    return source->text.size / source->line_starts->len < MINIFIED_LINE_BYTES &&
           strstr(head, "@generated") == NULL && strstr(head, "DO NOT EDIT") == NULL;
}

static guint32 first_probe(Codebase *codebase, const Region *region)
{
    Range *range = g_hash_table_lookup(codebase->ranges, HASH_KEY(region->key));

    if (range == NULL || range->count != region->probes) {
        range = g_new(Range, 1);
        *range = (Range){codebase->spots->len, region->probes};
        g_array_set_size(codebase->spots, range->base + range->count);
        g_hash_table_insert(codebase->ranges, HASH_KEY(region->key), range);
    }
    return range->base;
}

/* Points a unit's probes at `owner`: the unit itself, or NULL as it leaves. */
static void mark_probes(Codebase *codebase, const Unit *unit, const Unit *owner)
{
    for (guint32 i = 0; unit->bases != NULL && i < unit->source->regions->len; i++) {
        guint32 blocks = g_array_index(unit->source->regions, Region, i).probes;

        for (guint32 block = 0; block < blocks; block++)
            g_array_index(codebase->spots, Spot, unit->bases[i] + block) = (Spot){owner, i, block};
        (owner != NULL ? probe_set_add : probe_set_remove)(codebase->live, unit->bases[i], blocks);
        if (i == 0)
            probe_set_add(codebase->modules, unit->bases[i], blocks);
        codebase->live_count += owner != NULL ? blocks : -blocks;
    }
}

static gpointer shun_key(const Source *source)
{
    return HASH_KEY(hash_add_string(source->hash, source->path));
}

static void add_unit(Codebase *codebase, Source *source)
{
    Unit *unit = g_new0(Unit, 1);

    unit->source = source_ref(source);
    unit->is_test = glob_match_any(source->language->test_files, source->path);
    g_hash_table_insert(codebase->units, source->path, unit);
    scene_put(codebase->plain, source->path, source->bytes);
    if (node_has(source->root, NODE_OPAQUE) || !is_written_by_hand(source) ||
        language_disowns(source) || g_hash_table_contains(codebase->shunned, shun_key(source)) ||
        (unit->is_test && !source->language->probes_tests &&
         !source->language->tests_itself(source))) {
        scene_put(codebase->probed, source->path, source->bytes);
        return;
    }

    unit->bases = g_new0(guint32, source->regions->len);
    for (guint i = 0; i < source->regions->len; i++)
        unit->bases[i] = first_probe(codebase, &g_array_index(source->regions, Region, i));
    mark_probes(codebase, unit, unit);

    g_autoptr(GBytes) probed = instrument(source, unit->bases, NULL);

    scene_put(codebase->probed, source->path, probed);
}

static Hash content_part(const Codebase *codebase, const File *file)
{
    const Unit *unit = codebase_find(codebase, file->path);

    if (unit != NULL ? unit->bases != NULL
                     : (codebase->drowsy && language_to_parse(codebase, file) != NULL) ||
                           codebase_is_document(file->path))
        return 0;
    return hash_add_string(file->hash, file->path);
}

static Hash whole_part(const Codebase *codebase, const File *file)
{
    return file == NULL
               ? 0
               : hash_add_string(file->is_executable, file->path) + content_part(codebase, file);
}

static void take_in(Codebase *codebase, const Arrival *arrival)
{
    const char *path = (arrival->after != NULL ? arrival->after : arrival->before)->path;
    const Unit *old = codebase_find(codebase, path);

    codebase->backdrop -= whole_part(codebase, arrival->before);
    if (old != NULL && arrival->before != arrival->after)
        g_hash_table_remove(codebase->shunned, shun_key(old->source));
    if (old != NULL) {
        mark_probes(codebase, old, NULL);
        g_hash_table_remove(codebase->units, path);
    }
    if (version_find(scene_version(codebase->plain), path) != arrival->after) {
        scene_restore(codebase->plain, path, arrival->after);
        scene_restore(codebase->probed, path, arrival->after);
    }
    if (arrival->source != NULL)
        add_unit(codebase, arrival->source);
    codebase->backdrop += whole_part(codebase, arrival->after);
}

static void arrival_clear(gpointer data)
{
    Arrival *arrival = data;

    g_clear_pointer(&arrival->source, source_unref);
    g_clear_error(&arrival->error);
}

static Update update_new(Codebase *codebase)
{
    Update update = {codebase, g_array_new(FALSE, FALSE, sizeof(Arrival)), 0};

    g_array_set_clear_func(update.arrivals, arrival_clear);
    return update;
}

/* Takes in all of an update's arrivals or none, and frees it. */
static gboolean admit(Update update, GError **error)
{
    g_autoptr(GArray) arrivals = update.arrivals;

    update.threads = CLAMP(arrivals->len / FILES_FOR_EACH_THREAD, 1, g_get_num_processors());
    parallel(update.threads, parse_share, &update);
    for (guint i = 0; i < arrivals->len; i++) {
        Arrival *arrival = &g_array_index(arrivals, Arrival, i);

        if (arrival->error != NULL) {
            g_propagate_error(error, g_steal_pointer(&arrival->error));
            return FALSE;
        }
    }
    for (guint i = 0; i < arrivals->len; i++)
        take_in(update.codebase, &g_array_index(arrivals, Arrival, i));
    return TRUE;
}

static gboolean has_many_sources(const GArray *arrivals)
{
    guint sources = 0;

    for (guint i = 0; i < arrivals->len; i++)
        sources += g_array_index(arrivals, Arrival, i).language != NULL;
    return sources > MOST_SOURCES_AWAKE;
}

/* Of a crowd of arrivals, only tests and those that were awake are parsed. */
static void let_sleep(const Codebase *codebase, GArray *arrivals)
{
    g_autoptr(GHashTable) restored = g_hash_table_new(g_str_hash, g_str_equal);

    for (GStrv path = codebase->restored; path != NULL && *path != NULL; path++)
        g_hash_table_add(restored, *path);
    for (guint i = 0; i < arrivals->len && arrivals->len > MOST_SAVED_AT_ONCE; i++) {
        Arrival *arrival = &g_array_index(arrivals, Arrival, i);
        const char *path = arrival->language != NULL ? arrival->after->path : NULL;

        if (path != NULL && codebase_find(codebase, path) == NULL &&
            !g_hash_table_contains(restored, path) &&
            !glob_match_any(arrival->language->test_files, path))
            arrival->language = NULL;
    }
}

/* After a restart with nothing changed, only the units need taking in. */
static gboolean begin(Codebase *codebase, Version *version, GError **error)
{
    gboolean unchanged =
        codebase->restored != NULL && codebase->restored_digest == version_digest(version);
    Hash backdrop = codebase->backdrop;
    Update update = update_new(codebase);

    scene_free(codebase->plain);
    scene_free(codebase->probed);
    codebase->plain = scene_new(version);
    codebase->probed = scene_new(version);
    if (unchanged) {
        for (GStrv path = codebase->restored; *path != NULL; path++)
            note_arrival(NULL, version_find(version, *path), &update);
    } else {
        backdrop = codebase->backdrop = codebase->restored_digest = 0;
        version_diff(NULL, version, note_arrival, &update);
        codebase->drowsy = has_many_sources(update.arrivals);
        if (codebase->drowsy)
            let_sleep(codebase, update.arrivals);
    }
    if (!admit(update, error))
        return FALSE;
    codebase->backdrop = unchanged ? backdrop : codebase->backdrop;
    g_clear_pointer(&codebase->restored, g_strfreev);
    return TRUE;
}

static gboolean follow(Codebase *codebase, Version *version, GError **error)
{
    Update update = update_new(codebase);

    version_diff(codebase->version, version, note_arrival, &update);
    if (codebase->drowsy)
        let_sleep(codebase, update.arrivals);
    return admit(update, error);
}

gboolean codebase_update(Codebase *codebase, Version *version, GError **error)
{
    if (!(version_count(codebase->version) == 0 ? begin : follow)(codebase, version, error))
        return FALSE;
    version_unref(codebase->version);
    codebase->version = version_ref(version);
    return TRUE;
}

gboolean codebase_is_drowsy(const Codebase *codebase)
{
    return codebase->drowsy;
}

gboolean codebase_is_dormant(const Codebase *codebase, const char *path)
{
    return codebase->drowsy && codebase_find(codebase, path) == NULL &&
           language_to_parse(codebase, version_find(codebase->version, path)) != NULL;
}

gboolean codebase_wake(Codebase *codebase, const GPtrArray *paths, GError **error)
{
    Update update = update_new(codebase);

    EACH (const char, path, paths) {
        const File *file = version_find(codebase->version, path);

        if (codebase_is_dormant(codebase, path))
            note_arrival(file, file, &update);
    }
    return admit(update, error);
}

gboolean codebase_shun(Codebase *codebase, const char *path, GError **error)
{
    const File *file = version_find(codebase->version, path);
    Update update = update_new(codebase);

    g_hash_table_add(codebase->shunned, shun_key(codebase_find(codebase, path)->source));
    note_arrival(file, file, &update);
    return admit(update, error);
}

gboolean codebase_shuns_any(const Codebase *codebase)
{
    return g_hash_table_size(codebase->shunned) > 0;
}

typedef struct {
    const char *folder;
    const Language *language;
    GPtrArray *paths;
} Listing;

static void list_file(const File *before G_GNUC_UNUSED, const File *file, gpointer data)
{
    const Listing *listing = data;

    if (path_under(file->path, (char *[]){(char *)listing->folder, NULL}) != NULL &&
        language_dialect(listing->language, file->path) != NULL)
        g_ptr_array_add(listing->paths, (gpointer)file->path);
}

gboolean codebase_wake_project(Codebase *codebase, const Project *project, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    if (codebase->drowsy)
        version_diff(NULL, codebase->version, list_file,
                     &(Listing){project->folder, project->language, paths});
    return codebase_wake(codebase, paths, error);
}

const Unit *codebase_find(const Codebase *codebase, const char *path)
{
    return g_hash_table_lookup(codebase->units, path);
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(const Unit *const *)a)->source->path, (*(const Unit *const *)b)->source->path);
}

GPtrArray *codebase_units(const Codebase *codebase)
{
    GPtrArray *units = g_ptr_array_new();
    GHashTableIter iter;
    gpointer unit;

    g_hash_table_iter_init(&iter, codebase->units);
    while (g_hash_table_iter_next(&iter, NULL, &unit))
        g_ptr_array_add(units, unit);
    g_ptr_array_sort(units, by_path);
    return units;
}

const Scene *codebase_plain_scene(const Codebase *codebase)
{
    return codebase->plain;
}

const Scene *codebase_probed_scene(const Codebase *codebase)
{
    return codebase->probed;
}

guint32 codebase_probe_limit(const Codebase *codebase)
{
    return codebase->spots->len;
}

const Spot *codebase_spot(const Codebase *codebase, guint32 probe)
{
    static const Spot nowhere;

    return probe < codebase->spots->len ? &g_array_index(codebase->spots, Spot, probe) : &nowhere;
}

const ProbeSet *codebase_live_probes(const Codebase *codebase)
{
    return codebase->live;
}

const ProbeSet *codebase_module_probes(const Codebase *codebase)
{
    return codebase->modules;
}

GBytes *codebase_instrument_patched(const Codebase *codebase, const Unit *unit, GBytes *patched)
{
    g_autoptr(Source) source =
        source_new(unit->source->language, unit->source->path, patched, NULL);
    g_autofree guint32 *bases = g_new(guint32, source->regions->len);

    for (guint i = 0; i < source->regions->len; i++) {
        Hash key = g_array_index(source->regions, Region, i).key;
        const Range *range = g_hash_table_lookup(codebase->ranges, HASH_KEY(key));

        bases[i] = range != NULL ? range->base : codebase->spots->len;
    }
    return instrument(source, bases, NULL);
}

Hash codebase_backdrop(const Codebase *codebase)
{
    return codebase->backdrop;
}

Hash codebase_backdrop_of(const Codebase *codebase, const char *path)
{
    const File *file = version_find(codebase->version, path);

    return file != NULL ? content_part(codebase, file) : 0;
}

gboolean codebase_is_document(const char *path)
{
    return glob_match_any(documents, path);
}

gboolean codebase_overlooks(const Codebase *codebase, const char *path)
{
    return codebase_find(codebase, path) == NULL && codebase_backdrop_of(codebase, path) == 0;
}

GVariant *codebase_save(const Codebase *codebase)
{
    g_auto(GVariantBuilder) ranges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tuu)"));
    g_auto(GVariantBuilder) shunned = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("at"));
    g_autofree gpointer *paths = g_hash_table_get_keys_as_array(codebase->units, NULL);
    GHashTableIter iter;
    gpointer key;
    const Range *range;

    g_hash_table_iter_init(&iter, codebase->ranges);
    while (g_hash_table_iter_next(&iter, &key, (gpointer *)&range))
        g_variant_builder_add(&ranges, "(tuu)", (guint64)GPOINTER_TO_SIZE(key), range->base,
                              range->count);
    g_hash_table_iter_init(&iter, codebase->shunned);
    while (g_hash_table_iter_next(&iter, &key, NULL))
        g_variant_builder_add(&shunned, "t", (guint64)GPOINTER_TO_SIZE(key));
    return g_variant_new("(ttb^aaya(tuu)at)", version_digest(codebase->version), codebase->backdrop,
                         codebase->drowsy, paths, &ranges, &shunned);
}

void codebase_restore(Codebase *codebase, GVariant *variant)
{
    g_autoptr(GVariantIter) ranges = NULL;
    g_autoptr(GVariantIter) shunned = NULL;
    Hash key;
    Range range;

    g_variant_get(variant, "(ttb^aaya(tuu)at)", &codebase->restored_digest, &codebase->backdrop,
                  &codebase->drowsy, &codebase->restored, &ranges, &shunned);
    while (g_variant_iter_next(shunned, "t", &key))
        g_hash_table_add(codebase->shunned, HASH_KEY(key));
    while (g_variant_iter_next(ranges, "(tuu)", &key, &range.base, &range.count)) {
        g_hash_table_insert(codebase->ranges, HASH_KEY(key), g_memdup2(&range, sizeof range));
        g_array_set_size(codebase->spots, MAX(codebase->spots->len, range.base + range.count));
    }
}

gboolean codebase_is_cluttered(const Codebase *codebase)
{
    return codebase->spots->len > 2 * codebase->live_count + SPARE_PROBES;
}
