#include "amplify/replay.h"

#include "model/each.h"
#include "repair/trial.h"

static gboolean is_cleared(const Entrant *entrant)
{
    return entrant->mutant->fate == FATE_PENDING && !entrant->doubted;
}

static void add_function(ProbeSet *probes, const Mutant *mutant)
{
    const Unit *unit = mutant->site.unit;
    const Node *node = mutant->site.node;

    probe_set_add(probes, unit->bases[node->region], source_region(unit->source, node)->probes);
}

/* A few tests that between them reach all that any test does of `probes`, which is *usual. */
static GPtrArray *choose_tests(const Case *sought, guint project, const ProbeSet *probes,
                               Hits **usual)
{
    GPtrArray *tests = g_ptr_array_new();

    EACH (const TestFile, file, sought->scope)
        EACH (Test, test, file->tests) {
            g_autoptr(GBytes) there = hits_among(test->hits, probes);
            g_autoptr(GBytes) gained = hits_without(there, *usual);

            if (file->project == project && test->status == STATUS_PASSED && test_is_oracle(test) &&
                hits_count(gained) > 0) {
                g_ptr_array_add(tests, test);
                hits_add(usual, gained);
            }
        }
    return tests;
}

/* The runner's control is the first run of each, and the one variant the second. */
static Hits *run_twice(const Case *sought, const GPtrArray *tests)
{
    json_t *trials = json_array();

    EACH (const Test, test, tests)
        json_array_append_new(trials, trial_new(test));

    json_auto_t *done = pool_call(trial_pool(sought, tests->pdata[0]), USE_SCREEN,
                                  codebase_probed_scene(sought->codebase),
                                  json_pack("{ss so s[] s[{s[]}] so}", "op", "screen", "support",
                                            trial_support(sought, tests->pdata[0]), "lenses",
                                            "variants", "sites", "trials", trials),
                                  NULL, NULL, &sought->budget, NULL);

    return hits_decode(runner_text(done, "hits"));
}

void replay_doubt(const Case *sought, guint project, Entrant *entrants, guint count)
{
    g_autoptr(GArray) probes = probe_set_new();
    g_autoptr(GBytes) usual = NULL;

    for (guint i = 0; i < count; i++)
        if (is_cleared(&entrants[i]))
            add_function(probes, entrants[i].mutant);

    g_autoptr(GPtrArray) tests = choose_tests(sought, project, probes, &usual);
    g_autoptr(GBytes) again = tests->len > 0 ? run_twice(sought, tests) : NULL;
    g_autoptr(GBytes) lost = hits_without(usual, again);

    for (guint i = 0; i < count; i++) {
        g_autoptr(GArray) own = probe_set_new();

        add_function(own, entrants[i].mutant);

        g_autoptr(GBytes) missed = hits_among(lost, own);

        entrants[i].doubted |= hits_count(missed) > 0;
    }
}
