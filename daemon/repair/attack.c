#include "repair/attack.h"

#include "model/each.h"
#include "repair/trial.h"

enum { SEEDS = 10 };

typedef struct {
    Pool *pool;
    const GPtrArray *tests;
    const json_t *trials;
    const Test *running, *refuted;
} Attack;

static guint hear(const char *event, json_t *message, gpointer data)
{
    Attack *attack = data;
    guint index = runner_number(message, "trial");
    const Test *test = each_at(attack->tests, index);

    if (test != NULL && g_str_equal(event, "refuted")) {
        attack->refuted = test;
        counterexamples_add(pool_counterexamples(attack->pool), test->file->path, test->name,
                            message);
    }
    if (!g_str_equal(event, "trying"))
        return 0;
    attack->running = test;
    return trial_patience_ms(json_array_get(attack->trials, index));
}

static const Test *attack_file(const Case *sought, const GPtrArray *tests, Use use,
                               const Scene *scene)
{
    json_auto_t *trials = json_array();
    json_t *seeds = json_array();
    Attack attack = {trial_pool(sought, tests->pdata[0]), tests, trials, NULL, NULL};
    gboolean is_candidate = use == USE_SCREEN;
    g_autoptr(GError) error = NULL;

    EACH (const Test, test, tests)
        json_array_append_new(trials, trial_new(test));
    while (json_array_size(seeds) < SEEDS)
        json_array_append_new(seeds, json_integer(g_random_int_range(0, G_MAXINT32)));
    json_decref(pool_call(attack.pool, use, scene,
                          json_pack("{ss so sO so sb}", "op", "attack", "support",
                                    trial_support(sought, tests->pdata[0]), "trials", trials,
                                    "seeds", seeds, "overrules", is_candidate),
                          hear, &attack, &sought->budget, &error));

    /* An input on which a candidate takes its runner down is a counterexample too. */
    return is_candidate && error != NULL && !budget_spent(&sought->budget) ? attack.running
                                                                           : attack.refuted;
}

const Test *attack_code(const Case *sought, const GPtrArray *tests)
{
    return attack_file(sought, tests, USE_VERDICT, codebase_probed_scene(sought->codebase));
}

const Test *attack_candidate(const Case *sought, const Candidate *candidate, const Patch *patch,
                             const Test *only)
{
    g_autoptr(Scene) scene = NULL;
    const Test *refuted = NULL;

    EACH (const TestFile, file, sought->scope) {
        g_autoptr(GPtrArray) tests = g_ptr_array_new();

        EACH (Test, test, file->tests)
            if ((test->flags & TEST_PROPERTY) && test_is_oracle(test) &&
                (only == NULL || test == only || test->status == STATUS_PASSED) &&
                candidate_is_reached(candidate, test))
                g_ptr_array_add(tests, test);
        if (tests->len == 0 || refuted != NULL)
            continue;
        scene = scene != NULL ? scene : trial_scene(sought->codebase, patch);
        refuted = attack_file(sought, tests, USE_SCREEN, scene);
    }
    return refuted;
}
