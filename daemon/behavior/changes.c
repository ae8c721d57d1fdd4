#include "behavior/changes.h"

#include <string.h>

#include "amplify/desk.h"
#include "behavior/demands.h"
#include "behavior/inquiry.h"
#include "behavior/timeline.h"
#include "model/each.h"
#include "model/error.h"
#include "store/json.h"

enum {
    LONGEST_SPAN = 8, /* saves that one refactoring may take */
    MOST_TRIED_STARTS = 2,
    SHOWN_SAVES = 20,
};

/* One pair of versions. */
typedef struct {
    const Comparison *comparison;
    const Baseline *baselines[SIDES]; /* NULL for the codebase, which only the later may be */
    Inquiry inquiry;
    GHashTable *demands; /* NULL until there is a witness */
} Pair;

static json_t *recall(const Grounds *grounds, Hash key)
{
    return cache_get_json(grounds->cache, SHELF_REPORTS, key);
}

static void remember(const Grounds *grounds, Hash key, const json_t *value)
{
    cache_put_json(grounds->cache, SHELF_REPORTS, key, value);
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
    json_auto_t *kept = recall(&grounds, witness_key(&grounds, id));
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
    remember(pair->inquiry.grounds, witness_key(pair->inquiry.grounds, runner_text(change, "id")),
             kept);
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

static json_t *describe_all(const Pair *pair, gboolean only_changed)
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
        json_auto_t *changes = describe_all(pair, TRUE);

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

static void pair_open(Pair *pair, const Comparison *comparison, const Baseline *before,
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
    for (guint i = paths->len; i-- > 1;)
        if (g_str_equal(paths->pdata[i], paths->pdata[i - 1]))
            g_ptr_array_remove_index(paths, i);
    pair->inquiry.alterations = alterations_find(grounds, pair->inquiry.editions, paths);
    if (comparison->thorough)
        pair->inquiry.patience = (comparison->until - g_get_monotonic_time()) / (paths->len + 1);
}

static void pair_clear(Pair *pair)
{
    g_clear_pointer(&pair->demands, g_hash_table_unref);
    g_clear_pointer(&pair->inquiry.alterations, g_ptr_array_unref);
    for (Side side = 0; side < SIDES; side++)
        g_clear_pointer(&pair->inquiry.editions[side], edition_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

/* A change's line is one of the codebase's, and the tests decide which are demanded. */
static Hash key_since(const Grounds *grounds, const Baseline *baseline)
{
    Hash key = hash_add(hash_add_string(grounds->key, "changes"), baseline_digest(baseline));

    EACH (const TestFile, file, grounds->ledger->files)
        key += hash_add_string(file->hash, file->path);
    return hash_add(key, codebase_backdrop(grounds->codebase)) + timeline_id(grounds->codebase);
}

static json_t *compare(const Comparison *comparison, const Baseline *baseline, gboolean *whole)
{
    g_auto(Pair) pair = {0};

    pair_open(&pair, comparison, baseline, NULL);
    *whole = inquire(&pair.inquiry);
    return describe_all(&pair, FALSE);
}

json_t *changes_since(const Comparison *comparison, const Baseline *baseline)
{
    Hash key = key_since(comparison->grounds, baseline);
    json_t *changes = comparison->thorough ? NULL : recall(comparison->grounds, key);
    gboolean whole;

    if (changes != NULL || comparison->recalling)
        return changes;
    changes = compare(comparison, baseline, &whole);
    if (whole)
        remember(comparison->grounds, key, changes);
    return changes;
}

/* Spans of saves */

/* `{verdict, functions}` for a list of changes: the worst verdict, and those that have it. */
static json_t *sum_up(const json_t *changes)
{
    static const char *const verdicts[] = {"changed", "unchecked", "same"};
    json_t *functions = json_array();
    const char *verdict = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(verdicts) && json_array_size(functions) == 0; i++) {
        verdict = verdicts[i];
        EACH_JSON (change, changes)
            if (g_str_equal(runner_text(change, "verdict"), verdict))
                json_array_append(functions, json_object_get(change, "function"));
    }
    return json_pack("{ss so}", "verdict", verdict, "functions", functions);
}

/* To vouch for a whole span of saves, inputs must have run all that was edited in it. */
static json_t *sum_up_span(const json_t *changes)
{
    json_t *summary = sum_up(changes);

    EACH_JSON (change, changes) {
        const json_t *coverage = json_object_get(change, "coverage");

        if (runner_number(coverage, "covered") < runner_number(coverage, "total"))
            json_object_set_new(summary, "patchy", json_true());
    }
    return summary;
}

static const Save *save_at(const GArray *saves, guint index)
{
    return &g_array_index(saves, Save, index);
}

static Hash span_key(const Grounds *grounds, const Save *from, const Save *to)
{
    return hash_add(hash_add(hash_add_string(grounds->key, "span"), from->id), to->id);
}

/* Of the alterations to the functions with these names. */
static Hash print_among(const GPtrArray *alterations, const json_t *names)
{
    Hash print = 0;

    EACH (const Alteration, alteration, alterations)
        EACH_JSON (name, names)
            print += g_str_equal(json_string_value(name), alteration->name) ? alteration->id : 0;
    return print;
}

/* The summary from one save to another. Given some functions, it is NULL, and nothing runs, if
 * their alterations have the print *seen, which it then sets. */
static json_t *judge_span(const Comparison *comparison, const Save *from, const Save *to,
                          const json_t *functions, Hash *seen)
{
    const Grounds *grounds = comparison->grounds;
    g_autoptr(Baseline) before = timeline_baseline(grounds, from, "a save", NULL);
    g_autoptr(Baseline) after = timeline_baseline(grounds, to, "a save", NULL);
    json_t *summary = recall(grounds, span_key(grounds, from, to));
    g_auto(Pair) pair = {0};

    if (summary != NULL || before == NULL || after == NULL)
        return summary;
    pair_open(&pair, comparison, before, after);
    pair.inquiry.quick = TRUE;
    if (seen != NULL) {
        Hash print = print_among(pair.inquiry.alterations, functions);

        if (print == *seen)
            return NULL;
        *seen = print;
    }

    gboolean whole = inquire(&pair.inquiry);
    json_auto_t *changes = describe_all(&pair, FALSE);

    summary = sum_up_span(changes);
    if (whole)
        remember(grounds, span_key(grounds, from, to), summary);
    return summary;
}

static gboolean is_same(const json_t *summary)
{
    return g_str_equal(runner_text(summary, "verdict"), "same");
}

/* The latest save before the last but one that behaves as save `end` does, or -1. Only one in which
 * the functions that `end` changed were otherwise is worth running. */
static int find_start(const Comparison *comparison, const GArray *saves, guint end,
                      const json_t *step)
{
    const Grounds *grounds = comparison->grounds;
    const json_t *functions = json_object_get(step, "functions");
    g_autoptr(Baseline) before = timeline_baseline(grounds, save_at(saves, end - 1), "", NULL);
    g_autoptr(Baseline) after = timeline_baseline(grounds, save_at(saves, end), "", NULL);
    g_auto(Pair) pair = {0};
    guint tried = 0;

    if (before == NULL || after == NULL)
        return -1;
    pair_open(&pair, comparison, before, after);

    Hash seen = print_among(pair.inquiry.alterations, functions);

    for (int start = (int)end - 2;
         start >= 0 && end - start <= LONGEST_SPAN && tried < MOST_TRIED_STARTS; start--) {
        json_auto_t *span =
            judge_span(comparison, save_at(saves, start), save_at(saves, end), functions, &seen);

        if (is_same(span) && json_object_get(span, "patchy") == NULL)
            return start;
        tried += span != NULL;
    }
    return -1;
}

static json_t *save_name(const Save *save)
{
    return json_sprintf(SAVE_ID, save_number(save));
}

/* One unchecked change, of the whole workspace. */
static json_t *describe_loss(const Save *save, const GError *error)
{
    return json_pack("[{so ss si si ss ss so si s{si si} s[] sn sn sn}]", "id",
                     json_sprintf("c%06x", save_number(save)), "file", ".", "line", 1, "column", 1,
                     "function", "(all functions)", "verdict", "unchecked", "reason",
                     runner_string(error->message), "inputs", 0, "coverage", "covered", 0, "total",
                     0, "domains", "witness", "restores", "demanded_by");
}

json_t *changes_of_save(const Comparison *comparison)
{
    const Grounds *grounds = comparison->grounds;
    g_autoptr(GArray) saves = timeline_load(grounds);

    if (saves->len < 2)
        return json_array();

    guint end = saves->len - 1;
    g_autoptr(GError) error = NULL;
    g_autoptr(Baseline) baseline =
        timeline_baseline(grounds, save_at(saves, end - 1), "the last save", &error);

    if (baseline == NULL)
        return describe_loss(save_at(saves, end), error);

    /* What a save restores depends on all that came before it. */
    Hash key = hash_add(key_since(grounds, baseline), save_at(saves, end)->time);
    json_t *changes = comparison->thorough ? NULL : recall(grounds, key);
    gboolean whole;

    if (changes != NULL || comparison->recalling)
        return changes;
    changes = compare(comparison, baseline, &whole);

    json_auto_t *step = sum_up(changes);
    int start = whole && !is_same(step) ? find_start(comparison, saves, end, step) : -1;

    EACH_JSON (change, changes)
        if (start >= 0)
            json_object_set_new(change, "restores", save_name(save_at(saves, start)));
    if (whole && !budget_spent(&grounds->budget)) {
        remember(grounds, key, changes);
        remember(grounds, span_key(grounds, save_at(saves, end - 1), save_at(saves, end)), step);
    }
    return changes;
}

static json_t *describe_save(const Save *save, const json_t *step)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(save->time / G_USEC_PER_SEC);
    json_t *described = json_pack("{so so sb sn s[]}", "id", save_name(save), "time",
                                  text_or_null(g_date_time_format_iso8601(time)), "red",
                                  save->is_red, "verdict", "functions");

    if (step != NULL)
        json_object_update_existing(described, (json_t *)step);
    return described;
}

json_t *changes_timeline(const Comparison *comparison)
{
    g_autoptr(GArray) saves = timeline_load(comparison->grounds);
    guint first = saves->len - MIN(saves->len, SHOWN_SAVES);
    g_autofree guint *starts = g_new(guint, saves->len + 1); /* the earliest that each is like */
    json_t *listed = json_array();
    json_t *spans = json_array();

    g_array_remove_range(saves, 0, first);
    for (guint i = 0; i < saves->len; i++) {
        json_auto_t *step =
            i > 0 ? judge_span(comparison, save_at(saves, i - 1), save_at(saves, i), NULL, NULL)
                  : NULL;
        int like = step == NULL    ? -1
                   : is_same(step) ? (int)i - 1
                                   : find_start(comparison, saves, i, step);

        starts[i] = like >= 0 ? starts[like] : i;
        json_array_append_new(listed, describe_save(save_at(saves, i), step));
    }
    for (guint end = saves->len; end-- > 0; end = starts[end] + (starts[end] < end))
        if (starts[end] < end)
            json_array_insert_new(
                spans, 0,
                json_pack("{so so si si}", "from", save_name(save_at(saves, starts[end])), "to",
                          save_name(save_at(saves, end)), "first", starts[end], "last", end));
    return json_pack("{so so}", "saves", listed, "spans", spans);
}
