#include "explore/shrink.h"

#include <math.h>
#include <string.h>

enum { BATCH = 24, MOST_PROPOSALS = 400, MOST_ROUNDS = 200 };

/* One way to make a script lighter: other steps, or another value in one socket. */
typedef struct {
    Script *script;
    guint socket;
    json_t *value;
    double gain;
} Cut;

typedef struct {
    GArray *cuts;
    guint socket;
    double weight; /* of what is in the socket, or of the script */
} Cutter;

static void cut_clear(gpointer data)
{
    Cut *cut = data;

    json_decref(cut->script);
    json_decref(cut->value);
}

/* Each takes its last argument. */
static void offer_script(Cutter *cutter, Script *script)
{
    Cut cut = {.script = script, .gain = cutter->weight - value_weight(script)};

    if (json_array_size(script) > 0)
        g_array_append_val(cutter->cuts, cut);
    else
        cut_clear(&cut);
}

static void offer_value(Cutter *cutter, json_t *value)
{
    Cut cut = {NULL, cutter->socket, value, cutter->weight - value_weight(value)};

    if (cut.gain > 0)
        g_array_append_val(cutter->cuts, cut);
    else
        cut_clear(&cut);
}

static void cut_steps(Cutter *cutter, const Script *script)
{
    guint count = json_array_size(script);
    g_autofree gboolean *kept = g_new0(gboolean, count);

    /* Just what the last step needs. */
    kept[count - 1] = TRUE;
    for (guint i = count; i-- > 0;)
        if (kept[i])
            value_mark_steps(json_array_get(script, i), kept);
    offer_script(cutter, script_keep(script, kept));
    for (guint gone = 0; gone < count; gone++) {
        for (guint i = 0; i < count; i++)
            kept[i] = i != gone;
        offer_script(cutter, script_keep(script, kept));
        offer_script(cutter, script_prefix(script, gone));
        offer_script(cutter, script_bypass(script, gone));
    }
    for (guint i = 0; i < count; i++) {
        const json_t *step = json_array_get(script, i);
        gsize arguments = json_array_size(json_object_get(step, "args"));

        /* Where a step has no `least`, all its arguments are needed. */
        if (value_is(json_array_get(json_object_get(step, "args"), arguments - 1), "absent") ||
            (json_object_get(step, "least") != NULL &&
             (json_int_t)arguments > json_integer_value(json_object_get(step, "least")))) {
            Script *copy = json_deep_copy(script);

            json_array_remove(json_object_get(json_array_get(copy, i), "args"), arguments - 1);
            offer_script(cutter, copy);
        }
    }
}

static void cut_number(Cutter *cutter, const json_t *value)
{
    double number = json_number_value(value);
    double toward = number < 0 ? -1 : 1;
    double smaller[] = {0,
                        1,
                        trunc(number),
                        trunc(-number),
                        trunc(number / 10),
                        trunc(number / 2),
                        trunc(number * 0.9),
                        trunc(number - 10 * toward),
                        trunc(number - 2 * toward),
                        trunc(number - toward)};

    for (gsize i = 0; i < G_N_ELEMENTS(smaller); i++)
        if (fabs(smaller[i]) < 9e15)
            offer_value(cutter, json_integer((json_int_t)smaller[i]));
    if (json_is_real(value))
        offer_value(cutter, json_real(0.5));
}

/* Calls `drop` for runs of a sequence: all, halves, quarters, and so on. */
static void cut_runs(Cutter *cutter, const json_t *value, gsize length,
                     json_t *(*drop)(const json_t *value, gsize start, gsize end))
{
    enum { MOST_RUNS = 40 };

    for (gsize run = length; run > 0 && length / run <= MOST_RUNS;
         run = run == 1 ? 0 : (run + 1) / 2)
        for (gsize start = 0; start < length; start += run)
            offer_value(cutter, drop(value, start, MIN(start + run, length)));
}

static json_t *drop_characters(const json_t *value, gsize start, gsize end)
{
    const char *text = json_string_value(value);
    g_autofree char *head = g_utf8_substring(text, 0, (glong)start);
    g_autofree char *joined = g_strconcat(head, g_utf8_offset_to_pointer(text, (glong)end), NULL);

    return json_string(joined);
}

static json_t *drop_items(const json_t *value, gsize start, gsize end)
{
    json_t *copy = json_copy((json_t *)value);

    while (end-- > start)
        json_array_remove(copy, end);
    return copy;
}

static json_t *drop_members(const json_t *value, gsize start, gsize end)
{
    json_t *kept = json_object();
    const char *key;
    json_t *member;
    gsize i = 0;

    json_object_foreach (json_object_get(value, "of"), key, member) {
        if (i < start || i >= end)
            json_object_set(kept, key, member);
        i++;
    }
    return json_pack("{ss so}", "is", "record", "of", kept);
}

static void cut_value(Cutter *cutter, const json_t *value)
{
    if (json_is_number(value))
        cut_number(cutter, value);
    else if (json_is_true(value))
        offer_value(cutter, json_false());
    else if (json_is_string(value))
        cut_runs(cutter, value, g_utf8_strlen(json_string_value(value), -1), drop_characters);
    else if (json_is_array(value))
        cut_runs(cutter, value, json_array_size(value), drop_items);
    else if (value_is(value, "record") && !json_is_true(json_object_get(value, "whole")))
        cut_runs(cutter, value, json_object_size(json_object_get(value, "of")), drop_members);
}

static int by_gain(const void *a, const void *b)
{
    double left = ((const Cut *)a)->gain;
    double right = ((const Cut *)b)->gain;

    return (left < right) - (left > right);
}

static GArray *list_cuts(Script *script)
{
    g_autoptr(GArray) sockets = script_sockets(script);
    Cutter cutter = {g_array_new(FALSE, FALSE, sizeof(Cut)), 0, value_weight(script)};

    g_array_set_clear_func(cutter.cuts, cut_clear);
    cut_steps(&cutter, script);
    for (; cutter.socket < sockets->len && cutter.cuts->len < MOST_PROPOSALS; cutter.socket++) {
        const json_t *value = socket_get(&g_array_index(sockets, Socket, cutter.socket));

        cutter.weight = value_weight(value);
        cut_value(&cutter, value);
    }
    g_array_sort(cutter.cuts, by_gain);
    return cutter.cuts;
}

static Script *apply_cut(const Script *script, const Cut *cut)
{
    if (cut->script != NULL)
        return json_incref(cut->script);

    Script *copy = json_deep_copy(script);
    g_autoptr(GArray) sockets = script_sockets(copy);

    socket_set(&g_array_index(sockets, Socket, cut->socket), json_deep_copy(cut->value));
    return copy;
}

/* NULL if no cut will do. */
static Script *shrink_once(Script *script, ShrinkJudge judge, gpointer data, GHashTable *tried,
                           gint64 until)
{
    g_autoptr(GArray) cuts = list_cuts(script);

    for (guint next = 0; next < cuts->len && g_get_monotonic_time() < until;) {
        g_autoptr(GPtrArray) batch = scripts_new();

        while (next < cuts->len && batch->len < BATCH) {
            json_auto_t *smaller = apply_cut(script, &g_array_index(cuts, Cut, next++));

            if (g_hash_table_add(tried, HASH_KEY(value_hash(smaller))))
                g_ptr_array_add(batch, json_incref(smaller));
        }

        int chosen = batch->len > 0 ? judge(batch, data) : -1;

        if (chosen >= 0) {
            for (guint i = chosen + 1; i < batch->len; i++)
                g_hash_table_remove(tried, HASH_KEY(value_hash(batch->pdata[i])));
            return json_incref(batch->pdata[chosen]);
        }
    }
    return NULL;
}

Script *shrink(Script *script, ShrinkJudge judge, gpointer data, gint64 until)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    Script *best = json_incref(script);

    g_hash_table_add(tried, HASH_KEY(value_hash(script)));
    for (guint round = 0; round < MOST_ROUNDS; round++) {
        Script *smaller = shrink_once(best, judge, data, tried, until);

        if (smaller == NULL)
            break;
        json_decref(best);
        best = smaller;
    }
    return best;
}
