#include "behavior/changes.h"

#include <string.h>

#include "amplify/desk.h"
#include "behavior/demands.h"
#include "behavior/pair.h"
#include "behavior/timeline.h"
#include "model/each.h"
#include "model/error.h"
#include "store/json.h"

json_t *changes_recall(const Grounds *grounds, Hash key)
{
    return cache_get_json(grounds->cache, SHELF_PAST, key);
}

void changes_remember(const Grounds *grounds, Hash key, const json_t *value)
{
    cache_put_json(grounds->cache, SHELF_PAST, key, value);
}

static Hash witness_key(const Grounds *grounds, const char *id)
{
    return hash_add_string(hash_add_string(grounds->key, "witness"), id);
}

static Routine find_routine(const Codebase *codebase, const json_t *kept)
{
    const Unit *unit = codebase_find(codebase, runner_text(kept, "file"));
    Routine found = {unit, NULL};

    for (const Node *node = unit != NULL ? unit->source->root : NULL;
         node != NULL && node_holds(unit->source->root, node); node++) {
        g_autofree char *name =
            node_is(node, IS(FUNCTION)) ? routine_name(unit->source, node) : NULL;

        if (name != NULL &&
            (found.node == NULL || g_str_equal(name, runner_text(kept, "function"))))
            found.node = routine_at(unit->source, node);
    }
    return found;
}

Patch *changes_pin(const Case *sought, const char *root, const char *id, Side side, GError **error)
{
    Grounds grounds = case_grounds(sought);
    json_auto_t *kept = cache_get_json(grounds.cache, SHELF_REPORTS, witness_key(&grounds, id));
    Routine routine = find_routine(sought->codebase, kept);
    g_autoptr(Take) take = take_read(json_array_get(json_object_get(kept, "takes"), side));
    g_autoptr(Take) rival = take_read(json_array_get(json_object_get(kept, "takes"), !side));

    if (routine.node == NULL)
        fail(error, DARN_ERROR_STALE, "the witness of %s is gone; run `darn changes` again", id);
    else if (routine.unit->source->language->writer == NULL)
        fail(error, DARN_ERROR_INVALID, "darn does not write tests in the language of %s",
             routine.unit->source->path);
    else
        return desk_pin(sought, root, &routine, json_object_get(kept, "script"), take, rival,
                        error);
    return NULL;
}

/* Takes the text. */
static json_t *text_or_null(char *text)
{
    g_autofree char *held = text;

    return text != NULL ? runner_string(text) : json_null();
}

static void add_witness(const Pair *pair, json_t *change, const Alteration *alteration)
{
    const Witness *witness = alteration->witness;
    const Language *language = alteration_routine(alteration)->unit->source->language;
    const Test *demand =
        pair->demands != NULL ? g_hash_table_lookup(pair->demands, alteration) : NULL;
    json_auto_t *kept = json_pack("{sO sO sO}", "file", json_object_get(change, "file"), "function",
                                  json_object_get(change, "function"), "script", witness->script);

    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (witness->domains & 1U << domain)
            json_array_append_new(json_object_get(change, "domains"),
                                  json_string(domain_name(domain)));
    json_object_set_new(
        change, "witness",
        json_pack("{so so so}", "call", text_or_null(witness_call(witness, language)), "before",
                  text_or_null(witness_tell(witness, SIDE_BEFORE, language)), "after",
                  text_or_null(witness_tell(witness, SIDE_AFTER, language))));
    if (demand != NULL)
        json_object_set_new(change, "demanded_by", text_or_null(test_title(demand)));
    json_object_set_new(kept, "takes",
                        json_pack("[oo]", take_write(witness->takes[SIDE_BEFORE]),
                                  take_write(witness->takes[SIDE_AFTER])));
    cache_put_json(pair->inquiry.grounds->cache, SHELF_REPORTS,
                   witness_key(pair->inquiry.grounds, runner_text(change, "id")), kept);
}

/* Where the edit is: the first line that differs, or else where the routine starts. */
static guint offset_of(const Alteration *alteration)
{
    const Routine *routine = alteration_routine(alteration);

    return alteration->first != NULL ? alteration->first->start
           : routine->node != NULL   ? routine->node->start
                                     : 0;
}

static json_t *describe(const Pair *pair, const Alteration *alteration)
{
    const Source *source = alteration_routine(alteration)->unit->source;
    guint offset = offset_of(alteration);
    g_autofree char *id = g_strdup_printf("c%06x", (guint)(alteration->id & 0xFFFFFF));
    const char *verdict = alteration->witness != NULL                            ? "changed"
                          : alteration->reason == NULL && alteration->inputs > 0 ? "same"
                                                                                 : "unchecked";
    json_t *change = json_pack(
        "{ss so si si so ss so si s{si si} s[] sn sn sn}", "id", id, "file",
        runner_string(source->path), "line", source_line(source, offset), "column",
        offset - source_line_start(source, offset) + 1, "function", runner_string(alteration->name),
        "verdict", verdict, "reason",
        text_or_null(alteration->witness == NULL ? g_strdup(alteration->reason) : NULL), "inputs",
        alteration->inputs, "coverage", "covered", alteration_covered(alteration), "total",
        alteration->pieces->len, "domains", "witness", "restores", "demanded_by");

    if (alteration->witness != NULL)
        add_witness(pair, change, alteration);
    return change;
}

json_t *pair_describe(const Pair *pair, gboolean only_changed)
{
    json_t *changes = json_array();

    EACH (const Alteration, alteration, pair->inquiry.alterations)
        if (alteration->witness != NULL || !only_changed)
            json_array_append_new(changes, describe(pair, alteration));
    return changes;
}

static void on_witness(gpointer data)
{
    Pair *pair = data;
    const Inquiry *inquiry = &pair->inquiry;

    if (inquiry->quick)
        return;
    if (pair->demands == NULL)
        pair->demands = demands_find(inquiry->grounds, pair->baselines[SIDE_BEFORE],
                                     inquiry->editions[SIDE_BEFORE], inquiry->alterations);
    if (pair->comparison->found != NULL) {
        json_auto_t *changes = pair_describe(pair, TRUE);

        pair->comparison->found(changes, pair->comparison->data);
    }
}

static void add_path(gpointer path, gpointer text G_GNUC_UNUSED, gpointer paths)
{
    g_ptr_array_add(paths, path);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Tests in a folder that only the project's settings name look like any other source. */
static gboolean holds_tests(const Grounds *grounds, const char *path)
{
    const Unit *unit = codebase_find(grounds->codebase, path);

    /* Elsewhere a file of code may have tests inside it too. */
    if (unit == NULL || !unit->source->language->probes_tests)
        return FALSE;
    EACH (const TestFile, file, grounds->ledger->files)
        if (g_str_equal(file->path, path))
            return TRUE;
    return FALSE;
}

void pair_open(Pair *pair, const Comparison *comparison, const Baseline *before,
               const Baseline *after)
{
    const Grounds *grounds = comparison->grounds;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    *pair =
        (Pair){comparison,
               {before, after},
               .inquiry = {grounds, .until = comparison->until, .found = on_witness, .data = pair}};
    for (Side side = 0; side < SIDES; side++) {
        const Baseline *baseline = pair->baselines[side];

        pair->inquiry.editions[side] = baseline != NULL
                                           ? baseline_edition(baseline, grounds->codebase)
                                           : edition_new(grounds->codebase);
        if (baseline != NULL)
            g_hash_table_foreach(baseline->texts, add_path, paths);
    }
    g_ptr_array_sort(paths, by_text);
    for (guint i = paths->len; i-- > 0;)
        if ((i > 0 && g_str_equal(paths->pdata[i], paths->pdata[i - 1])) ||
            holds_tests(grounds, paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    pair->inquiry.alterations = alterations_find(grounds, pair->inquiry.editions, paths);
    if (comparison->thorough)
        pair->inquiry.patience = (comparison->until - g_get_monotonic_time()) / (paths->len + 1);
}

void pair_clear(Pair *pair)
{
    g_clear_pointer(&pair->demands, g_hash_table_unref);
    g_clear_pointer(&pair->inquiry.alterations, g_ptr_array_unref);
    for (Side side = 0; side < SIDES; side++)
        g_clear_pointer(&pair->inquiry.editions[side], edition_free);
}

/* A change's line is one of the codebase's, and the tests decide which are demanded. */
Hash changes_key(const Grounds *grounds, const Baseline *baseline)
{
    Hash key = hash_add(hash_add_string(grounds->key, "changes"), baseline_digest(baseline));

    EACH (const TestFile, file, grounds->ledger->files)
        key += hash_add_string(file->hash, file->path);
    return hash_add(key, codebase_backdrop(grounds->codebase)) + timeline_id(grounds->codebase);
}

json_t *changes_compare(const Comparison *comparison, const Baseline *baseline, gboolean *whole)
{
    g_auto(Pair) pair = {0};

    pair_open(&pair, comparison, baseline, NULL);
    *whole = inquire(&pair.inquiry);
    return pair_describe(&pair, FALSE);
}

json_t *changes_since(const Comparison *comparison, const Baseline *baseline)
{
    Hash key = changes_key(comparison->grounds, baseline);
    json_t *changes = comparison->thorough ? NULL : changes_recall(comparison->grounds, key);
    gboolean whole;

    if (changes != NULL || comparison->recalling)
        return changes;
    changes = changes_compare(comparison, baseline, &whole);
    if (whole)
        changes_remember(comparison->grounds, key, changes);
    return changes;
}
