#include "repair/memory.h"

#include "model/each.h"

/* Each record has the keys of the regions that were reached, and the candidates that failed. */
#define RECORDS_VARIANT "a(atat)"

struct Memory {
    const Case *sought;
    const Test *test;
    Hash key;
    GHashTable *failed;
    GVariantBuilder records;
    gboolean changed;
};

static GHashTable *live_regions(const Codebase *codebase)
{
    GHashTable *keys = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) units = codebase_units(codebase);

    EACH (const Unit, unit, units)
        for (guint i = 0; i < unit->source->regions->len; i++)
            g_hash_table_add(keys, HASH_KEY(g_array_index(unit->source->regions, Region, i).key));
    return keys;
}

static void restore(Memory *memory, GVariant *record, GHashTable *live)
{
    g_autoptr(GVariant) regions = g_variant_get_child_value(record, 0);
    g_autoptr(GVariant) candidates = g_variant_get_child_value(record, 1);
    gsize count;
    const Hash *hashes = g_variant_get_fixed_array(regions, &count, sizeof(Hash));

    for (gsize i = 0; i < count; i++)
        if (!g_hash_table_contains(live, HASH_KEY(hashes[i])))
            return;
    hashes = g_variant_get_fixed_array(candidates, &count, sizeof(Hash));
    for (gsize i = 0; i < count; i++)
        g_hash_table_add(memory->failed, HASH_KEY(hashes[i]));
    g_variant_builder_add_value(&memory->records, record);
}

Memory *memory_open(const Case *sought, const Test *test, GHashTable **live)
{
    Memory *memory = g_new0(Memory, 1);

    memory->sought = sought;
    memory->test = test;
    memory->key = hash_add_string(
        hash_add_string(hash_add(sought->context, test->file->hash), test->file->path), test->name);
    memory->failed = g_hash_table_new(NULL, NULL);
    g_variant_builder_init(&memory->records, G_VARIANT_TYPE(RECORDS_VARIANT));
    EACH (const TestFile, file, sought->ledger->files)
        memory->key += file->support ? file->hash : 0;

    g_autoptr(GBytes) bytes =
        sought->forget ? NULL : cache_get(sought->cache, SHELF_VERDICTS, memory->key);

    if (bytes == NULL)
        return memory;

    g_autoptr(GVariant) records =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECORDS_VARIANT), bytes, FALSE));

    if (*live == NULL)
        *live = live_regions(sought->codebase);
    for (gsize i = 0; i < g_variant_n_children(records); i++) {
        g_autoptr(GVariant) record = g_variant_get_child_value(records, i);

        restore(memory, record, *live);
    }
    return memory;
}

void memory_close(Memory *memory)
{
    g_autoptr(GVariant) records = g_variant_ref_sink(g_variant_builder_end(&memory->records));

    /* What an opaque test reaches is not known, so nothing would ever expire. */
    if (memory->changed && !(memory->test->flags & TEST_OPAQUE)) {
        g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(records);

        cache_put(memory->sought->cache, SHELF_VERDICTS, memory->key, bytes);
    }
    g_hash_table_unref(memory->failed);
    g_free(memory);
}

gboolean memory_has(const Memory *memory, Hash candidate)
{
    return g_hash_table_contains(memory->failed, HASH_KEY(candidate));
}

static GVariant *hashes_to_variant(const GArray *hashes)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, hashes->data, hashes->len,
                                     sizeof(Hash));
}

void memory_add(Memory *memory, const GArray *candidates, Hits *reached)
{
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Hash));
    g_autoptr(GBytes) all = NULL;
    guint32 probe;

    if (candidates->len == 0 || reached == NULL)
        return;
    /* A switched-in text has no probes, so the original's own reach stands in for it. */
    hits_add(&all, reached);
    hits_add(&all, memory->test->hits);
    hits_add(&all, memory->test->file->loaded);
    for (HitCursor at = hits_walk(all); hits_next(&at, &probe);) {
        const Spot *spot = codebase_spot(memory->sought->codebase, probe);

        if (spot->unit != NULL && spot->block == 0)
            g_array_append_val(
                regions, g_array_index(spot->unit->source->regions, Region, spot->region).key);
    }
    g_variant_builder_add(&memory->records, "(@at@at)", hashes_to_variant(regions),
                          hashes_to_variant(candidates));
    memory->changed = TRUE;
}
