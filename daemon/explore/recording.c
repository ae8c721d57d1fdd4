#include "explore/recording.h"

#include <string.h>

#include "exec/suite.h"
#include "explore/script.h"
#include "model/each.h"

enum {
    SLOWEST_TEST_MS = 500,
    SILENCE_MS = 10 * 1000,
    MOST_SIDE_STEPS = 10, /* that a script does not need, but that may have changed its objects */
    MOST_ALIKE = 12,      /* scripts that take the same paths everywhere */
};

/* The calls that tests made from outside the workspace's code, in order. */
typedef struct {
    json_t *calls;
    json_t *steps;   /* of those */
    guint *families; /* for each, the call that made the object which it is on, however remotely */
} Trace;

static guint hear(const char *event, json_t *message, gpointer calls)
{
    if (g_str_equal(event, "calls"))
        json_array_extend(calls, json_object_get(message, "calls"));
    return g_str_equal(event, "begin") ? SILENCE_MS : 0;
}

static json_t *pick_tests(const TestFile *file)
{
    json_t *tests = json_array();

    EACH (const Test, test, file->tests)
        if ((test->status == STATUS_PASSED || test->status == STATUS_FAILED) &&
            *test->name != '\0' && test->ms < SLOWEST_TEST_MS &&
            !(test->flags & (TEST_LOOPED | TEST_GRANTED)))
            json_array_append_new(tests, runner_string(test->name));
    return tests;
}

static json_t *request_for(const Grounds *grounds, Edition *tapped, const TestFile *file)
{
    json_t *support = json_array();
    json_t *modules = json_array();
    g_autoptr(GBytes) reached = NULL;

    hits_add(&reached, file->loaded);
    EACH (const Test, test, file->tests)
        hits_add(&reached, test->hits);
    EACH (const TestFile, other, grounds->ledger->files)
        if (other->support && other->project == file->project && other != file)
            json_array_append_new(support, runner_string(other->path));
    EACH (const Unit, unit, edition_units(tapped))
        if (grounds_enters(reached, unit))
            json_array_append_new(modules, runner_string(unit->source->path));
    return json_pack("{ss so so so so}", "op", "record", "file", runner_string(file->path), "tests",
                     pick_tests(file), "support", support, "modules", modules);
}

/* Whether an earlier call could have changed what a later one sees. */
static gboolean is_side_step(const Trace *trace, guint earlier, guint later,
                             const gboolean *families)
{
    const json_t *call = json_array_get(trace->calls, earlier);
    const char *test = runner_text(call, "test");

    return families[trace->families[earlier]] && !json_is_true(json_object_get(call, "threw")) &&
           !json_is_true(json_object_get(call, "inert")) &&
           (*test == '\0' ||
            g_str_equal(test, runner_text(json_array_get(trace->calls, later), "test")));
}

static void close_over(const Trace *trace, guint last, gboolean *kept)
{
    for (guint i = last + 1; i-- > 0;)
        if (kept[i])
            value_mark_steps(json_array_get(trace->steps, i), kept);
}

static Script *slice(const Trace *trace, guint last)
{
    gsize count = json_array_size(trace->steps);
    g_autofree gboolean *kept = g_new0(gboolean, count);
    g_autofree gboolean *families = g_new0(gboolean, count);
    guint side_steps = 0;

    kept[last] = TRUE;
    close_over(trace, last, kept);
    for (guint i = 0; i <= last; i++)
        families[trace->families[i]] |= kept[i];
    for (guint i = last; i-- > 0 && side_steps < MOST_SIDE_STEPS;) {
        if (!kept[i] && is_side_step(trace, i, last, families)) {
            kept[i] = TRUE;
            side_steps++;
        }
    }
    close_over(trace, last, kept);
    return script_keep(trace->steps, kept);
}

/* Each routine that was reached, with the path through it. `keys` remembers each probe's routine.
 */
static GVariant *list_paths(const Edition *edition, Hits *hits, GHashTable *keys)
{
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Hash[2]));
    Hash key = 0;
    Hash path = 0;
    guint32 first = 0;
    guint32 probe;

    for (HitCursor at = hits_walk(hits); hits_next(&at, &probe);) {
        gpointer known;

        if (!g_hash_table_lookup_extended(keys, GUINT_TO_POINTER(probe), NULL, &known)) {
            Routine routine = edition_routine(edition, probe);

            known = routine.node != NULL ? HASH_KEY(routine_key(routine.unit->source, routine.node))
                                         : NULL;
            g_hash_table_insert(keys, GUINT_TO_POINTER(probe), known);
        }
        if (known != HASH_KEY(key)) {
            if (key != 0)
                g_array_append_vals(pairs, (Hash[]){key, path}, 1);
            key = GPOINTER_TO_SIZE(known);
            path = 0;
            first = probe;
        }
        path = hash_add(path, probe - first);
    }
    if (key != 0)
        g_array_append_vals(pairs, (Hash[]){key, path}, 1);
    return g_variant_new_fixed_array(G_VARIANT_TYPE("(tt)"), pairs->data, pairs->len,
                                     sizeof(Hash[2]));
}

/* A runner's word is not taken for it that each step uses only earlier ones. */
static gboolean looks_back(const json_t *value, guint before)
{
    const char *key;
    json_t *member;

    EACH_JSON (item, value)
        if (!looks_back(item, before))
            return FALSE;
    json_object_foreach ((json_t *)value, key, member)
        if (!looks_back(member, before))
            return FALSE;
    return value_step(value) < (int)before;
}

static GVariant *cut(const Edition *edition, json_t *calls)
{
    g_auto(GVariantBuilder) scripts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(RECORDING_VARIANT));
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autofree guint *families = g_new(guint, json_array_size(calls) + 1);
    json_auto_t *steps = json_array();
    Trace trace = {calls, steps, families};

    EACH_JSON (call, calls) {
        json_t *step = json_object_get(call, "step");
        guint index = json_array_size(steps);
        int on = value_step(json_object_get(step, "on"));

        if (step == NULL || !looks_back(step, index))
            break;
        families[index] = on >= 0 ? families[on] : index;
        json_array_append(steps, step);
    }
    for (guint i = 0; i < json_array_size(steps); i++) {
        const json_t *call = json_array_get(calls, i);
        g_autoptr(GBytes) hits = hits_decode(runner_text(call, "hits"));
        gpointer all = HASH_KEY(hash_bytes(hits));
        guint alike = GPOINTER_TO_UINT(g_hash_table_lookup(counts, all));
        json_auto_t *script = hits_count(hits) > 0 && alike < MOST_ALIKE ? slice(&trace, i) : NULL;

        if (script == NULL || json_array_size(script) > SCRIPT_MAX_STEPS ||
            !g_hash_table_add(counts, HASH_KEY(value_hash(script))))
            continue;

        g_autofree char *text = json_dumps(script, JSON_COMPACT);

        g_hash_table_insert(counts, all, GUINT_TO_POINTER(alike + 1));
        g_variant_builder_add(&scripts, "(ss@a(tt))", text, runner_text(call, "test"),
                              list_paths(edition, hits, keys));
    }
    return g_variant_builder_end(&scripts);
}

GVariant *recording_make(const Grounds *grounds, Edition *tapped, const TestFile *file)
{
    Pool *pool = grounds->pools->pdata[file->project];
    json_auto_t *calls = json_array();
    g_autoptr(GError) error = NULL;

    if (!pool_project(pool)->slow)
        json_decref(pool_call(pool, USE_RECORD, edition_scene(tapped),
                              request_for(grounds, tapped, file), hear, calls, &grounds->budget,
                              &error));
    if (error != NULL && budget_spent(&grounds->budget))
        return NULL;
    g_debug("recorded %zu calls in %s%s%s", json_array_size(calls), file->path,
            error != NULL ? ": " : "", error != NULL ? error->message : "");
    return cut(tapped, calls);
}
