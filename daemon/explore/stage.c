#include "explore/stage.h"

#include "model/error.h"

enum {
    FUEL = 150 * 1000,
    PATIENCE = 60,
    SCRIPT_MS = 1000,
    MOST_LOSSES = 3,
};

struct Stage {
    Pool *pool;
    Use use;
    Edition *edition;
    const Budget *budget;
    Runner *runner; /* NULL before the first request */
    json_t *methods;
    gboolean loaded;
    guint losses;
};

/* One request under way. */
typedef struct {
    Stage *stage;
    GPtrArray *takes;
    guint limit_ms;
    gboolean performing; /* a script, and not loading */
} Show;

Stage *stage_new(Pool *pool, Use use, Edition *edition, const Budget *budget)
{
    Stage *stage = g_new(Stage, 1);

    *stage = (Stage){pool, use, edition, budget, .methods = json_object()};
    return stage;
}

static void dismiss_runner(Stage *stage)
{
    if (stage->runner == NULL)
        return;
    /* Generated inputs may have done anything to the view. */
    if (!pool_project(stage->pool)->builds && sandbox_view_touched(runner_sandbox(stage->runner)))
        runner_spend(stage->runner);
    pool_give(stage->pool, g_steal_pointer(&stage->runner));
}

void stage_free(Stage *stage)
{
    dismiss_runner(stage);
    json_decref(stage->methods);
    g_free(stage);
}

Edition *stage_edition(const Stage *stage)
{
    return stage->edition;
}

const char *stage_refusal(const Pool *pool)
{
    return pool_settings(pool)->sandbox.mode == SANDBOX_OFF
               ? "generated inputs only run in the sandbox, which is off"
               : NULL;
}

void stage_prepare(Pool *pool, const Codebase *codebase, json_t *warm_up, const Budget *budget)
{
    if (stage_refusal(pool) != NULL)
        return;
    json_object_set_new(warm_up, "scripts", json_true());
    json_object_set_new(warm_up, "stage", json_true());
    for (Use use = USE_EXPLORE; use <= USE_CONTRAST; use++)
        pool_stock(pool, use, codebase_probed_scene(codebase),
                   pool_project(pool)->slow ? NULL : warm_up);
    pool_settle(pool, budget);
}

/* Takes the request. */
static json_t *call(Stage *stage, json_t *request, RunnerListener listener, gpointer data,
                    GError **error)
{
    json_auto_t *held = request;

    if (stage_refusal(stage->pool) != NULL) {
        fail(error, DARN_ERROR_INVALID, "%s", stage_refusal(stage->pool));
        return NULL;
    }
    if (stage->runner != NULL && runner_is_spent(stage->runner))
        dismiss_runner(stage);
    if (stage->runner == NULL)
        stage->runner =
            pool_take(stage->pool, stage->use, edition_scene(stage->edition), stage->budget, error);
    if (stage->runner == NULL)
        return NULL;
    if (!stage->loaded)
        json_object_set_new(request, "fresh", json_true());
    stage->loaded = TRUE;
    return runner_call(stage->runner, g_steal_pointer(&held), listener, data, stage->budget, error);
}

json_t *stage_survey(Stage *stage, json_t *modules, json_t *tests, GError **error)
{
    return call(stage, json_pack("{ss so so}", "op", "survey", "modules", modules, "tests", tests),
                NULL, NULL, error);
}

json_t *stage_methods(const Stage *stage, const char *type)
{
    return json_object_get(stage->methods, type);
}

static guint hear(const char *event, json_t *message, gpointer data)
{
    Show *show = data;

    if (g_str_equal(event, "take"))
        g_ptr_array_add(show->takes, take_read(message));
    else if (g_str_equal(event, "type"))
        json_object_set(show->stage->methods, runner_text(message, "name"),
                        json_object_get(message, "callables"));
    else
        show->performing = g_str_equal(event, "trying");
    return show->performing ? show->limit_ms : 0;
}

static json_t *request_from(const GPtrArray *scripts, guint first, Manner manner)
{
    json_t *list = json_array();

    for (guint i = first; i < scripts->len; i++)
        json_array_append(list, scripts->pdata[i]);
    return json_pack("{ss so sb sb sb si si}", "op", "perform", "scripts", list, "describe",
                     manner.describe, "blind", manner.blind, "fresh", manner.fresh, "fuel",
                     manner.patient ? PATIENCE * FUEL : FUEL, "world",
                     manner.varied ? (int)first : -1);
}

GPtrArray *stage_perform(Stage *stage, const GPtrArray *scripts, Manner manner, GError **error)
{
    g_autoptr(GPtrArray) takes = g_ptr_array_new_with_free_func((GDestroyNotify)take_free);

    while (takes->len < scripts->len) {
        g_autoptr(GError) failure = NULL;
        Show show = {stage, takes, manner.patient ? 4 * SCRIPT_MS : SCRIPT_MS, FALSE};
        json_auto_t *done =
            call(stage, request_from(scripts, takes->len, manner), hear, &show, &failure);

        if (done == NULL &&
            (!show.performing || budget_spent(stage->budget) || ++stage->losses > MOST_LOSSES)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        if (takes->len < scripts->len)
            g_ptr_array_add(takes, take_read(NULL));
    }
    g_ptr_array_set_size(takes, (int)scripts->len);
    return g_steal_pointer(&takes);
}

Take *stage_perform_one(Stage *stage, Script *script, Manner manner, GError **error)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();

    g_ptr_array_add(scripts, script);

    g_autoptr(GPtrArray) takes = stage_perform(stage, scripts, manner, error);

    return takes != NULL ? g_ptr_array_steal_index(takes, 0) : NULL;
}
