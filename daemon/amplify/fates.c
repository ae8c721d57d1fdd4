/* The memory of mutants' fates. A record holds the probes that its runs reached, and a digest of
 * what those probes and the deciding tests were at the time. */
#include "amplify/mutant.h"
#include "model/each.h"

#define RECORD_VARIANT "(yutayayay)" /* fate, held, digest, the killer's file and name, reached */

static Hash key_of(const Case *sought, const Mutant *mutant)
{
    return hash_add(hash_add_string(sought->context, "mutant" RECORD_VARIANT),
                    mutant->candidate->id);
}

static Hash test_part(const Test *test)
{
    return hash_add_string(hash_add_string(test->file->hash, test->file->path), test->name);
}

/* 0 if the fate rests on code that is gone, or on a test whose reach is not known. */
static Hash digest_of(const Case *sought, const Mutant *mutant)
{
    Hash digest = 1;
    guint32 probe;

    for (HitCursor at = hits_walk(mutant->reached); hits_next(&at, &probe);) {
        const Spot *spot = codebase_spot(sought->codebase, probe);

        if (spot->unit == NULL)
            return 0;
        digest += g_array_index(spot->unit->source->regions, Region, spot->region).key;
    }
    EACH (const TestFile, file, sought->scope) {
        gboolean all = mutant->killer == NULL && mutant_loads_with(mutant, file);

        digest += file->support ? file->hash : 0;
        if (mutant->killer != NULL)
            continue;
        EACH (const Test, test, file->tests) {
            if (!(all && test->status == STATUS_PASSED) && !mutant_faces(mutant, test))
                continue;
            if (test->flags & TEST_OPAQUE)
                return 0;
            digest += test_part(test);
        }
    }
    if (mutant->killer == NULL)
        return digest;
    return mutant->killer->status == STATUS_PASSED && !(mutant->killer->flags & TEST_OPAQUE)
               ? digest + test_part(mutant->killer)
               : 0;
}

void mutant_remember(const Case *sought, const Mutant *mutant)
{
    const Test *killer = mutant->killer;
    gboolean certain =
        mutant->fate != FATE_PENDING && mutant->fate != FATE_LATE && mutant->fate != FATE_UNCOVERED;
    Hash digest = certain && mutant->reached != NULL ? digest_of(sought, mutant) : 0;

    if (digest == 0)
        return;

    g_autoptr(GVariant) record = g_variant_ref_sink(
        g_variant_new("(yut^ay^ay@ay)", mutant->fate, mutant->held, digest,
                      killer ? killer->file->path : "", killer ? killer->name : "",
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, mutant->reached, TRUE)));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(record);

    cache_put(sought->cache, SHELF_VERDICTS, key_of(sought, mutant), bytes);
}

static const Test *find_test(const Case *sought, const char *path, const char *name)
{
    EACH (const TestFile, file, sought->scope)
        if (g_str_equal(file->path, path) && test_file_find(file, name) != NULL)
            return test_file_find(file, name);
    return NULL;
}

static void recall(const Case *sought, Mutant *mutant, GBytes *bytes)
{
    g_autoptr(GVariant) record =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECORD_VARIANT), bytes, FALSE));
    g_autoptr(GVariant) reached = NULL;
    Mutant then = *mutant;
    const char *path;
    const char *name;
    guint8 fate;
    Hash digest;

    g_variant_get(record, "(yut^&ay^&ay@ay)", &fate, &then.held, &digest, &path, &name, &reached);

    /* Copied, so that its words are aligned. */
    g_autoptr(GBytes) hits = g_bytes_new(g_variant_get_data(reached), g_variant_get_size(reached));

    then.killer = find_test(sought, path, name);
    then.reached = hits;
    if (fate > FATE_INVALID || digest == 0 || digest_of(sought, &then) != digest)
        return;
    mutant->fate = fate;
    mutant->killer = then.killer;
    mutant->held = then.held;
    mutant->recalled = TRUE;
}

void mutants_recall(const Case *sought, GPtrArray *mutants)
{
    g_autofree Hash *keys = g_new(Hash, mutants->len);
    g_autofree GBytes **records = g_new0(GBytes *, mutants->len);

    for (guint i = 0; i < mutants->len; i++)
        keys[i] = key_of(sought, mutants->pdata[i]);
    cache_get_many(sought->cache, SHELF_VERDICTS, keys, mutants->len, records);
    for (guint i = 0; i < mutants->len; i++) {
        g_autoptr(GBytes) record = records[i];

        if (record != NULL)
            recall(sought, mutants->pdata[i], record);
    }
}
