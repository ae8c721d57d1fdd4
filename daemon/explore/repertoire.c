#include "explore/repertoire.h"

#include <string.h>

#include "exec/runner.h"
#include "explore/recording.h"
#include "explore/stage.h"
#include "model/each.h"
#include "store/json.h"

enum { MOST_KEPT = 24, MOST_RECORDED_AT_ONCE = 6 };

/* Raise it when the same tests would give another recording. */
#define FORMAT 2

/* A recorded script that reaches what is sought. */
typedef struct {
    GVariant *entry;
    gsize size;
    Hash path;
    guint rank; /* how many shorter ones take the same path */
} Match;

static void seed_free(gpointer data)
{
    Seed *seed = data;

    json_decref(seed->script);
    g_free(seed);
}

/* Takes the script. */
static void add_seed(GPtrArray *seeds, Script *script, gboolean recorded)
{
    if (script == NULL)
        return;

    Seed *seed = g_new(Seed, 1);

    *seed = (Seed){script, recorded};
    g_ptr_array_add(seeds, seed);
}

static void add_entry(GPtrArray *seeds, GVariant *entry)
{
    const char *text;

    g_variant_get_child(entry, 0, "&s", &text);
    add_seed(seeds, json_loads(text, 0, NULL), TRUE);
}

/* Tests that did not load, or were not selected, have yet to be recorded. */
static Hash recording_key(const Grounds *grounds, const TestFile *file)
{
    Hash key = hash_add_string(hash_add(grounds->key, FORMAT), file->path);

    return hash_add(hash_add(key, file->hash), file->tests->len);
}

/* NULL if the file has not been recorded as it is. With `tapped`, it is recorded now. */
static GVariant *recording_of(const Grounds *grounds, const TestFile *file, Edition **tapped)
{
    Hash key = recording_key(grounds, file);
    g_autoptr(GBytes) bytes = cache_get(grounds->cache, SHELF_INPUTS, key);

    if (bytes != NULL)
        return g_variant_ref_sink(
            g_variant_new_from_bytes(G_VARIANT_TYPE(RECORDING_VARIANT), bytes, FALSE));
    if (tapped == NULL || file->hash == 0 || file->tests->len == 0 || test_file_is_unloaded(file) ||
        file->project >= grounds->pools->len)
        return NULL;
    if (*tapped == NULL) {
        *tapped = edition_new(grounds->codebase);
        edition_tap(*tapped);
    }

    GVariant *recording = recording_make(grounds, *tapped, file);

    if (recording == NULL)
        return NULL;
    bytes = g_variant_get_data_as_bytes(g_variant_ref_sink(recording));
    cache_put(grounds->cache, SHELF_INPUTS, key, bytes);
    return recording;
}

static void stop_recording(const Grounds *grounds)
{
    EACH (Pool, pool, grounds->pools)
        pool_retire(pool, USE_RECORD);
}

void repertoire_record(const Grounds *grounds)
{
    g_autoptr(Edition) tapped = NULL;

    for (guint project = 0; project < grounds->pools->len; project++) {
        gboolean explores = grounds_can_explore(grounds, project) &&
                            stage_refusal(grounds->pools->pdata[project]) == NULL;

        EACH (const TestFile, file, grounds->ledger->files) {
            g_autoptr(GVariant) recording =
                explores && file->project == project && !budget_spent(&grounds->budget)
                    ? recording_of(grounds, file, &tapped)
                    : NULL;
        }
    }
    stop_recording(grounds);
}

GPtrArray *repertoire_of_test(const Grounds *grounds, const TestFile *file, const char *test)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func(seed_free);
    g_autoptr(Edition) tapped = NULL;
    g_autoptr(GVariant) recording = recording_of(grounds, file, &tapped);

    stop_recording(grounds);
    for (gsize i = 0; recording != NULL && i < g_variant_n_children(recording); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(recording, i);
        const char *its;

        g_variant_get_child(entry, 1, "&s", &its);
        if (test == NULL || g_str_equal(test, its))
            add_entry(seeds, entry);
    }
    return seeds;
}

static Hash kept_key(const Grounds *grounds, const Routine *routine)
{
    return hash_add(hash_add_string(grounds->key, "kept"),
                    routine_key(routine->unit->source, routine->node));
}

static json_t *kept_for(const Grounds *grounds, const Routine *routine)
{
    return cache_get_json(grounds->cache, SHELF_INPUTS, kept_key(grounds, routine));
}

void repertoire_keep(const Grounds *grounds, const Routine *routine, const GPtrArray *scripts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_auto_t *earlier = kept_for(grounds, routine);
    json_auto_t *all = json_array();
    json_auto_t *kept = json_array();

    EACH (Script, script, scripts)
        json_array_append(all, script);
    json_array_extend(all, earlier);
    EACH_JSON (script, all)
        if (json_array_size(kept) < MOST_KEPT &&
            g_hash_table_add(seen, HASH_KEY(value_hash(script))))
            json_array_append(kept, script);
    cache_put_json(grounds->cache, SHELF_INPUTS, kept_key(grounds, routine), kept);
}

/* Adds the names of the file's tests that now reach any of the routines, as the codebase has them.
 * A recording is older than that, and may not know of them. */
static gboolean note_reaching(const Grounds *grounds, const TestFile *file, const GArray *routines,
                              GHashTable *tests)
{
    gboolean at_load = FALSE;

    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);
        const Unit *current = codebase_find(grounds->codebase, routine->unit->source->path);

        if (current != routine->unit) {
            at_load |= grounds_loads(file, current);
            continue;
        }
        at_load |= routine_reached(routine, file->loaded);
        EACH (const Test, test, file->tests)
            if (routine_reached(routine, test->hits))
                g_hash_table_add(tests, test->name);
    }
    return at_load || g_hash_table_size(tests) > 0;
}

static void add_matches(GArray *matches, GVariant *recording, GHashTable *keys, GHashTable *tests)
{
    for (gsize i = 0; i < g_variant_n_children(recording); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(recording, i);
        g_autoptr(GVariant) paths = NULL;
        const char *text;
        const char *test;
        gsize count;
        Hash path = 0;

        g_variant_get(entry, "(&s&s@*)", &text, &test, &paths);

        const Hash *pairs = g_variant_get_fixed_array(paths, &count, 2 * sizeof(Hash));

        for (gsize j = 0; j < count; j++)
            if (keys == NULL || g_hash_table_contains(keys, HASH_KEY(pairs[2 * j])))
                path += hash_add(pairs[2 * j], pairs[2 * j + 1]);
        if (path != 0 || (tests != NULL && g_hash_table_contains(tests, test)))
            g_array_append_val(matches, ((Match){g_variant_ref(entry), strlen(text), path, 0}));
    }
}

static int by_rank(const void *a, const void *b)
{
    const Match *left = a;
    const Match *right = b;

    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return (left->size > right->size) - (left->size < right->size);
}

static void rank(GArray *matches)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);

    g_array_sort(matches, by_rank);
    for (guint i = 0; i < matches->len; i++) {
        Match *match = &g_array_index(matches, Match, i);

        match->rank = GPOINTER_TO_UINT(g_hash_table_lookup(counts, HASH_KEY(match->path)));
        g_hash_table_insert(counts, HASH_KEY(match->path), GUINT_TO_POINTER(match->rank + 1));
    }
    g_array_sort(matches, by_rank);
}

static void match_clear(gpointer data)
{
    g_variant_unref(((Match *)data)->entry);
}

static void add_best(GPtrArray *seeds, GArray *matches, guint most)
{
    rank(matches);
    for (guint i = 0; i < matches->len && seeds->len < most; i++)
        add_entry(seeds, g_array_index(matches, Match, i).entry);
}

/* There is no telling for a source that the codebase lacks. */
static gboolean may_load(const Grounds *grounds, const TestFile *file, const GArray *routines)
{
    const Unit *last = NULL;

    for (guint i = 0; i < routines->len; i++) {
        const Unit *unit = codebase_find(grounds->codebase,
                                         g_array_index(routines, Routine, i).unit->source->path);

        if (unit == NULL || (unit != last && grounds_loads(file, unit)))
            return TRUE;
        last = unit;
    }
    return FALSE;
}

GPtrArray *repertoire_seeds(const Grounds *grounds, const GArray *routines, guint most)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func(seed_free);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autoptr(Edition) tapped = NULL;
    guint files = 0;

    g_array_set_clear_func(matches, match_clear);
    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);
        gpointer key = HASH_KEY(routine_key(routine->unit->source, routine->node));
        json_auto_t *kept = g_hash_table_add(keys, key) ? kept_for(grounds, routine) : NULL;

        EACH_JSON (script, kept)
            add_seed(seeds, json_incref(script), FALSE);
    }
    EACH (const TestFile, file, grounds->ledger->files) {
        if (!may_load(grounds, file, routines))
            continue;

        g_autoptr(GHashTable) tests = g_hash_table_new(g_str_hash, g_str_equal);
        gboolean urgent =
            note_reaching(grounds, file, routines, tests) && files++ < MOST_RECORDED_AT_ONCE;
        g_autoptr(GVariant) recording = recording_of(grounds, file, urgent ? &tapped : NULL);

        if (recording != NULL)
            add_matches(matches, recording, keys, tests);
    }
    stop_recording(grounds);
    add_best(seeds, matches, most);
    return seeds;
}

GPtrArray *repertoire_around(const Grounds *grounds, const Unit *unit, guint most)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func(seed_free);
    const Unit *current = codebase_find(grounds->codebase, unit->source->path);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autoptr(Edition) tapped = NULL;
    guint files = 0;

    g_array_set_clear_func(matches, match_clear);
    EACH (const TestFile, file, grounds->ledger->files) {
        if (!grounds_loads(file, current))
            continue;

        g_autoptr(GVariant) recording =
            recording_of(grounds, file, files++ < MOST_RECORDED_AT_ONCE ? &tapped : NULL);

        if (recording != NULL)
            add_matches(matches, recording, NULL, NULL);
    }
    stop_recording(grounds);
    add_best(seeds, matches, most);
    return seeds;
}
