/* The changes of each save, and the spans of saves that together change nothing. */
#include "behavior/pair.h"
#include "behavior/timeline.h"
#include "exec/runner.h"
#include "model/each.h"

enum {
    LONGEST_SPAN = 8, /* saves that one refactoring may take */
    MOST_TRIED_STARTS = 2,
    SHOWN_SAVES = 20,
};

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
    json_t *summary = changes_recall(grounds, span_key(grounds, from, to));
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
    json_auto_t *changes = pair_describe(&pair, FALSE);

    summary = sum_up_span(changes);
    if (whole)
        changes_remember(grounds, span_key(grounds, from, to), summary);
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
        tried += span != NULL && !g_str_equal(runner_text(span, "verdict"), "unchecked");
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
    Hash key = hash_add(changes_key(grounds, baseline), save_at(saves, end)->time);
    json_t *changes = comparison->thorough ? NULL : changes_recall(grounds, key);
    gboolean whole;

    if (changes != NULL || comparison->recalling)
        return changes;
    changes = changes_compare(comparison, baseline, &whole);

    json_auto_t *step = sum_up(changes);
    int start = whole && !is_same(step) ? find_start(comparison, saves, end, step) : -1;

    EACH_JSON (change, changes) {
        if (start >= 0)
            json_object_set_new(change, "restores", save_name(save_at(saves, start)));
        if (start >= 0 && save_at(saves, start)->id == save_at(saves, end)->id)
            json_object_set_new(change, "reverts", json_true());
    }
    if (whole && !budget_spent(&grounds->budget)) {
        changes_remember(grounds, key, changes);
        changes_remember(grounds, span_key(grounds, save_at(saves, end - 1), save_at(saves, end)),
                         step);
    }
    return changes;
}

static json_t *describe_save(const Save *save, const json_t *step)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(save->time / G_USEC_PER_SEC);
    g_autofree char *when = g_date_time_format_iso8601(time);
    json_t *described = json_pack("{so ss? sb sn s[]}", "id", save_name(save), "time", when, "red",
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
