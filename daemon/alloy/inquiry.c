#include "alloy/inquiry.h"

#include <string.h>

#include "alloy/walk.h"
#include "model/each.h"
#include "model/error.h"
#include "store/json.h"

enum {
    SOLVE_MS = 10, /* the work that an answer counts as */
    MOST_INSTANCES = 16 * LANES,
    MOST_REMEMBERED = 32,
    ANALYZER_KILLS = 2, /* its instances were needed once, and so start ahead */
};

static void dossier_free(gpointer data)
{
    Dossier *dossier = data;

    g_ptr_array_unref(dossier->instances);
    g_ptr_array_unref(dossier->sheets);
    g_hash_table_unref(dossier->seen);
    json_decref(dossier->exhibits);
    g_free(dossier);
}

Inquiry *inquiry_new(Spec *spec)
{
    Inquiry *inquiry = g_new0(Inquiry, 1);

    inquiry->spec = spec;
    inquiry->machine = machine_new(spec);
    inquiry->random = g_rand_new_with_seed(1);
    inquiry->answers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_delete);
    inquiry->dossiers = g_ptr_array_new_with_free_func(dossier_free);
    inquiry->edited = g_new0(gboolean, spec->paragraph_count + 1);
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    g_ptr_array_unref(inquiry->dossiers);
    g_hash_table_unref(inquiry->answers);
    g_rand_free(inquiry->random);
    machine_free(inquiry->machine);
    spec_free(inquiry->spec);
    g_free(inquiry->edited);
    g_clear_pointer(&inquiry->green, g_hash_table_unref);
    g_clear_error(&inquiry->error);
    g_free(inquiry);
}

static json_t *recall(const Inquiry *inquiry, Hash key)
{
    return inquiry->forget ? NULL : cache_get_json(inquiry->cache, SHELF_VERDICTS, key);
}

static Hash query_key(const Inquiry *inquiry, Query query)
{
    const Goal *scope = &inquiry->spec->goals[query.scope];

    return hash_add(hash_add_string(inquiry->context, scope->scope), query.larger);
}

/* The saved model's answers go by meaning, and so outlast edits elsewhere. A candidate's go by its
 * text, since it is the text that must be right, and by the opened modules that it may call. */
static json_t *solve(Inquiry *inquiry, const char *text, Query query, guint limit_ms)
{
    const Spec *spec = inquiry->spec;
    Hash key = hash_add(query_key(inquiry, query),
                        spec_key(spec, spec->original, &spec->goals[query.goal]));

    key = text != NULL ? hash_add_string(key, text) : key;
    for (guint p = 0; text != NULL && p < spec->paragraph_count; p++)
        if (spec->paragraphs[p].brace < 0)
            key = hash_add(key, spec_hash(spec, spec->original[p]));

    json_t *answer = g_hash_table_lookup(inquiry->answers, HASH_KEY(key));

    if (answer != NULL)
        return answer;
    inquiry->machine->slab.work += SOLVE_MS * WORK_MS;
    answer = recall(inquiry, key);
    if (answer == NULL || (json_is_true(json_object_get(answer, "late")) &&
                           runner_number(answer, "limit") < limit_ms)) {
        json_decref(answer);
        g_clear_error(&inquiry->error);
        answer = analyzer_call(
            inquiry->analyzer, spec->manuscript->path, text != NULL ? text : spec->manuscript->text,
            json_pack("{ss si si sb si}", "op", "solve", "goal", query.goal, "scope", query.scope,
                      "larger", query.larger, "limit", limit_ms),
            &inquiry->budget, &inquiry->error);
        if (answer == NULL)
            return NULL;
        inquiry->solved++;
        json_object_set_new(answer, "limit", json_integer(limit_ms));
        cache_put_json(inquiry->cache, SHELF_VERDICTS, key, answer);
    }
    /* A longer limit may yet give an answer. */
    g_hash_table_insert(inquiry->answers,
                        HASH_KEY(json_object_get(answer, "late") != NULL ? ~key : key), answer);
    return answer;
}

Answer inquiry_ask(Inquiry *inquiry, const char *text, Query query, guint limit_ms)
{
    json_t *answer = solve(inquiry, text, query, limit_ms);
    json_t *instance = json_object_get(answer, "instance");

    if (answer == NULL)
        return (Answer){g_error_matches(inquiry->error, DARN_ERROR, DARN_ERROR_LIMIT) ||
                                g_error_matches(inquiry->error, DARN_ERROR, DARN_ERROR_TIMEOUT)
                            ? ANSWER_LATE
                            : ANSWER_REFUSED,
                        NULL};
    if (json_object_get(answer, "late") != NULL)
        return (Answer){ANSWER_LATE, NULL};
    return (Answer){(instance != NULL) == inquiry->spec->goals[query.goal].satisfiable
                        ? ANSWER_MET
                        : ANSWER_UNMET,
                    instance};
}

/* An instance stays one for as long as the declarations and the scope do. */
static Hash exhibits_key(const Inquiry *inquiry, Query query)
{
    const Spec *spec = inquiry->spec;
    const Goal *goal = &spec->goals[query.goal];
    Goal declarations = {.formula = goal->bounds, .bounds = goal->bounds};

    return hash_add(hash_add(query_key(inquiry, query), spec_hash(spec, goal->body)),
                    spec_key(spec, spec->original, &declarations));
}

static int by_kills(const void *a, const void *b)
{
    guint first = (*(const Instance *const *)a)->kills,
          second = (*(const Instance *const *)b)->kills;

    return (first < second) - (first > second);
}

static void lay_out(Inquiry *inquiry, Dossier *dossier)
{
    GPtrArray *instances = dossier->instances;

    g_ptr_array_sort(instances, by_kills);
    g_ptr_array_set_size(instances, MIN(instances->len, MOST_INSTANCES));
    g_ptr_array_set_size(dossier->sheets, 0);
    for (guint i = 0; i < instances->len; i += LANES)
        g_ptr_array_add(
            dossier->sheets,
            sheet_new(inquiry->spec, inquiry->spec->goals[dossier->query.scope].bitwidth,
                      (Instance **)instances->pdata + i, MIN(instances->len - i, LANES), 0));
    inquiry->revision++;
}

static Instance *add_exhibit(Inquiry *inquiry, Dossier *dossier, Draft draft, json_t *json)
{
    Spec *spec = inquiry->spec;
    const Goal *goal = dossier_goal(inquiry, dossier);
    int bitwidth = spec->goals[dossier->query.scope].bitwidth;
    const json_t *known;
    gsize index;

    json_array_foreach (dossier->exhibits, index, known)
        if (json_equal(known, json))
            json_array_remove(dossier->exhibits, index);
    json_array_append(dossier->exhibits, json);
    if (bitwidth < 1 || bitwidth > MAX_BITWIDTH || !spec_is_native(spec, draft, goal->formula))
        return NULL;

    Instance *instance = instance_read(&spec->arena, spec, goal, json);

    if (instance != NULL) {
        instance->kills = ANALYZER_KILLS;
        g_hash_table_add(dossier->seen, HASH_KEY(instance_hash(instance)));
        g_ptr_array_insert(dossier->instances, 0, instance);
    }
    return instance;
}

Dossier *inquiry_open(Inquiry *inquiry, Query query, Draft draft)
{
    EACH (Dossier, dossier, inquiry->dossiers)
        if (dossier->query.goal == query.goal && dossier->query.scope == query.scope &&
            dossier->query.larger == query.larger) {
            inquiry->revision += !dossier->heeded;
            dossier->heeded = TRUE;
            return dossier;
        }

    Dossier *dossier = g_new(Dossier, 1);
    json_auto_t *earlier = recall(inquiry, exhibits_key(inquiry, query));

    *dossier = (Dossier){query,
                         TRUE,
                         g_ptr_array_new(),
                         g_ptr_array_new_with_free_func((GDestroyNotify)sheet_free),
                         g_hash_table_new(NULL, NULL),
                         json_array(),
                         NULL};
    for (gsize i = 0; i < json_array_size(earlier); i++)
        add_exhibit(inquiry, dossier, draft, json_array_get(earlier, i));
    g_ptr_array_add(inquiry->dossiers, dossier);
    return dossier;
}

void inquiry_file(Inquiry *inquiry, Dossier *dossier, Draft draft, json_t *json)
{
    Instance *instance = add_exhibit(inquiry, dossier, draft, json);

    if (json_array_size(dossier->exhibits) <= MOST_REMEMBERED)
        cache_put_json(inquiry->cache, SHELF_VERDICTS, exhibits_key(inquiry, dossier->query),
                       dossier->exhibits);
    if (instance == NULL)
        return;
    walk_from(inquiry, dossier, draft, instance);
    lay_out(inquiry, dossier);
}

Lanes inquiry_test(Inquiry *inquiry, Draft draft, const Sheet *sheet, const Expr *formula)
{
    Machine *machine = inquiry->machine;

    machine->draft = draft;
    machine->sheet = sheet;

    Lanes truth = machine_test(machine, formula, sheet->all);

    return machine_gave_up(machine) ? 0 : truth;
}

double inquiry_drift(Inquiry *inquiry, Draft from, Draft to, guint paragraph)
{
    const Spec *spec = inquiry->spec;
    const Dossier *dossier = each_at(inquiry->dossiers, 0);
    guint differing = 0, all = 0;

    if (dossier == NULL || spec->paragraphs[paragraph].parameter_count > 0 ||
        !expr_is_formula(to[paragraph]) || !spec_is_native(spec, from, from[paragraph]) ||
        !spec_is_native(spec, to, to[paragraph]))
        return -1;
    EACH (const Sheet, sheet, dossier->sheets) {
        Lanes before = inquiry_test(inquiry, from, sheet, from[paragraph]);

        differing += lanes_count(before ^ inquiry_test(inquiry, to, sheet, to[paragraph]));
        all += sheet->count;
    }
    return all > 0 ? (double)differing / all : -1;
}

gboolean inquiry_holds(Inquiry *inquiry, Draft draft, gboolean lenient)
{
    EACH (const Dossier, dossier, inquiry->dossiers) {
        const Goal *goal = dossier_goal(inquiry, dossier);
        gboolean found = FALSE;

        if (!dossier->heeded || dossier->sheets->len == 0 || (lenient && goal->satisfiable))
            continue;
        EACH (const Sheet, sheet, dossier->sheets)
            found = found || inquiry_test(inquiry, draft, sheet, goal->formula) != 0;
        if (found != goal->satisfiable)
            return FALSE;
    }
    return TRUE;
}
