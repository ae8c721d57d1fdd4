#include "amplify/sweep.h"

#include "model/each.h"
#include "model/error.h"
#include "repair/schemata.h"
#include "repair/trial.h"

/* How often a mutant may be accused in vain, or lose its runner, before it is doubted. */
enum { MOST_SETBACKS = 3 };

/* How much more than a candidate a mutant gets, before it is said not to end. */
enum { REPEAT_FUEL = 10, REPEAT_TIME = 10 };

/* Where one mutant stands. It is variant 2n, and its witness, the original code, is 2n + 1. */
typedef struct {
    Entrant *entrant;
    GArray *faces; /* of guint: the tests that it faces, in order */
    guint next;    /* in `faces` */
    Fate charge;   /* what `next` said of it, until that is repeated */
    guint setbacks;
    gboolean witnessed;
} Standing;

typedef struct {
    const Case *sought;
    Pool *pool;
    GPtrArray *tests;
    Standing *standings;
    guint count;
    const Schemata *schemata;
    Hits *reached;
    gboolean trusting; /* no failure has been false yet, so first tries need no controls */

    /* Of the request under way. */
    gboolean repeats;
    GArray *asked; /* of guint: the test of each trial */
    json_t *trials;
    int trying; /* the variant that is running, or -1 */
    guint trial;
    gboolean heard;
} Sweep;

typedef struct {
    const Test *test;
    guint file, rank; /* among the tests that take the same way through the mutated files */
} Ranked;

static int by_rank(const void *a, const void *b)
{
    const Ranked *first = a;
    const Ranked *second = b;

    if (first->file != second->file)
        return first->file < second->file ? -1 : 1;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->test->ms > second->test->ms) - (first->test->ms < second->test->ms);
}

static ProbeSet *probes_of_units(const Sweep *sweep)
{
    ProbeSet *probes = probe_set_new();
    const Unit *last = NULL;

    for (guint i = 0; i < sweep->count; i++) {
        const Unit *unit = sweep->standings[i].entrant->mutant->site.unit;

        for (guint r = 1; unit != last && r < unit->source->regions->len; r++)
            probe_set_add(probes, unit->bases[r],
                          g_array_index(unit->source->regions, Region, r).probes);
        last = unit;
    }
    return probes;
}

/* Tests that differ kill different mutants, so one of each kind goes first. */
static GPtrArray *order_tests(const Sweep *sweep, guint project)
{
    g_autoptr(GArray) probes = probes_of_units(sweep);
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(Ranked));
    g_autoptr(GHashTable) alike = g_hash_table_new(NULL, NULL);
    GPtrArray *tests = g_ptr_array_new();
    guint files = 0;

    EACH (const TestFile, file, sweep->sought->scope) {
        files += pool_project(sweep->pool)->isolated;
        EACH (const Test, test, file->tests) {
            g_autoptr(GBytes) way = hits_among(test->hits, probes);

            if (file->project != project || test->status != STATUS_PASSED || !test_is_oracle(test))
                continue;

            gpointer key = HASH_KEY(way != NULL ? hash_bytes(way) : 0);
            Ranked one = {test, files, GPOINTER_TO_UINT(g_hash_table_lookup(alike, key))};

            g_hash_table_insert(alike, key, GUINT_TO_POINTER(one.rank + 1));
            g_array_append_val(ranked, one);
        }
    }
    g_array_sort(ranked, by_rank);
    for (guint i = 0; i < ranked->len; i++)
        g_ptr_array_add(tests, (gpointer)g_array_index(ranked, Ranked, i).test);
    return tests;
}

static GArray *find_faces(const Sweep *sweep, const Mutant *mutant)
{
    GArray *faces = g_array_new(FALSE, FALSE, sizeof(guint));
    const Unit *unit = mutant->site.unit;
    gboolean resets = site_resettable(unit->source, mutant->site.node) != NULL;

    for (guint i = 0; i < sweep->tests->len; i++) {
        const Test *test = sweep->tests->pdata[i];
        gboolean faced = mutant_faces(mutant, test);

        /* Any of the file's functions may read a constant. */
        for (guint r = 1; resets && !faced && r < unit->source->regions->len; r++)
            faced = hits_has(test->hits, unit->bases[r]);
        if (faced)
            g_array_append_val(faces, i);
    }
    return faces;
}

static gboolean is_open(const Standing *standing)
{
    return standing->entrant->mutant->fate == FATE_PENDING && standing->next < standing->faces->len;
}

static void set_back(Standing *standing)
{
    standing->charge = FATE_PENDING;
    if (++standing->setbacks >= MOST_SETBACKS) {
        standing->entrant->doubted = TRUE;
        standing->next = standing->faces->len;
    }
}

static void record(Sweep *sweep, guint variant, guint trial, Fate fate)
{
    if (variant / 2 >= sweep->count || trial >= sweep->asked->len)
        return;

    Standing *standing = &sweep->standings[variant / 2];
    Mutant *mutant = standing->entrant->mutant;
    guint test = g_array_index(sweep->asked, guint, trial);

    sweep->heard = TRUE;
    if (variant % 2 == 1) {
        standing->witnessed = fate == FATE_SURVIVED;
        return;
    }
    /* The runner passes over a test that does not pass by itself. */
    for (; is_open(standing) && g_array_index(standing->faces, guint, standing->next) < test;
         standing->next++)
        standing->entrant->doubted = TRUE;
    if (fate == FATE_SURVIVED) {
        sweep->trusting &= standing->charge != FATE_KILLED;
        standing->next++;
        mutant->held++;
        standing->charge = FATE_PENDING;
    } else if (fate == FATE_INVALID) {
        mutant->fate = fate;
    } else if (!sweep->repeats) {
        standing->charge = fate;
    } else if (standing->witnessed) {
        mutant->fate = fate;
        mutant->killer = sweep->tests->pdata[test];
    }
}

static guint hear(const char *event, json_t *message, gpointer data)
{
    static const char *const outcomes[] = {
        [FATE_KILLED] = "failed",   [FATE_LOOPED] = "looped",   [FATE_LATE] = "timeout",
        [FATE_SURVIVED] = "passed", [FATE_INVALID] = "invalid",
    };
    Sweep *sweep = data;
    gsize i;
    json_t *variant;

    if (g_str_equal(event, "trying") && json_object_get(message, "variant") != NULL) {
        sweep->trying = (int)runner_number(message, "variant");
        sweep->trial = runner_number(message, "trial");
        return trial_patience_ms(json_array_get(sweep->trials, sweep->trial));
    }
    sweep->trying = -1;
    for (gsize fate = 0; g_str_equal(event, "verdict") && fate < G_N_ELEMENTS(outcomes); fate++)
        if (g_strcmp0(outcomes[fate], runner_text(message, "outcome")) == 0)
            json_array_foreach (json_object_get(message, "variants"), i, variant)
                record(sweep, json_integer_value(variant), runner_number(message, "trial"), fate);
    return 0;
}

static json_t *make_variants(const Sweep *sweep)
{
    json_t *variants = json_array();

    for (guint i = 0; i < sweep->count; i++) {
        json_array_append(variants, json_array_get(schemata_variants(sweep->schemata), i));
        json_array_append_new(variants, json_pack("{s[]}", "sites"));
    }
    return variants;
}

static void enter(json_t **lists, guint test, guint variant)
{
    lists[test] = lists[test] != NULL ? lists[test] : json_array();
    json_array_append_new(lists[test], json_integer(variant));
}

static void scale(json_t *trial, const char *limit, guint factor)
{
    json_t *number = json_object_get(trial, limit);

    json_integer_set(number, json_integer_value(number) * factor);
}

static json_t *make_trials(Sweep *sweep)
{
    g_autofree json_t **lists = g_new0(json_t *, sweep->tests->len);
    json_t *trials = json_array();

    for (guint i = 0; i < sweep->count; i++) {
        Standing *standing = &sweep->standings[i];
        const guint *faces = (const guint *)standing->faces->data;

        if (!is_open(standing) || sweep->repeats != (standing->charge != FATE_PENDING))
            continue;
        standing->witnessed = FALSE;
        if (sweep->repeats)
            enter(lists, faces[standing->next], 2 * i + 1);
        for (guint at = standing->next;
             at < (sweep->repeats ? standing->next + 1 : standing->faces->len); at++)
            enter(lists, faces[at], 2 * i);
    }
    g_array_set_size(sweep->asked, 0);
    for (guint i = 0; i < sweep->tests->len; i++) {
        if (lists[i] == NULL)
            continue;

        json_t *trial = trial_new(sweep->tests->pdata[i]);

        json_object_set_new(trial, "variants", lists[i]);
        json_object_set_new(trial, "trusted", json_boolean(sweep->trusting && !sweep->repeats));
        scale(trial, "fuel", sweep->repeats ? REPEAT_FUEL : 1);
        scale(trial, "ms", sweep->repeats ? REPEAT_TIME : 2);
        json_array_append_new(trials, trial);
        g_array_append_val(sweep->asked, i);
    }
    return trials;
}

/* After a request that ran to its end, or got nowhere, whatever it left open is in doubt. */
static void close_round(Sweep *sweep)
{
    for (guint i = 0; i < sweep->count; i++) {
        Standing *standing = &sweep->standings[i];

        if (is_open(standing) && sweep->repeats && standing->charge != FATE_PENDING) {
            sweep->trusting = FALSE;
            set_back(standing);
        } else if (is_open(standing) && !sweep->repeats && standing->charge == FATE_PENDING) {
            standing->entrant->doubted = TRUE;
            standing->next = standing->faces->len;
        }
    }
}

/* If a repetition ends so and still proves nothing, asking again may only end the same way. */
static void record_death(Sweep *sweep)
{
    guint index = sweep->trying / 2;

    record(sweep, sweep->trying, sweep->trial, FATE_LATE);
    if (sweep->repeats && index < sweep->count && is_open(&sweep->standings[index]))
        set_back(&sweep->standings[index]);
}

/* Asks until the round is done. FALSE if the schemata do not compile. */
static gboolean run_round(Sweep *sweep, gboolean repeats)
{
    const Budget *budget = &sweep->sought->budget;

    sweep->repeats = repeats;
    while (!budget_spent(budget)) {
        json_auto_t *trials = make_trials(sweep);
        g_autoptr(GError) error = NULL;

        if (json_array_size(trials) == 0)
            break;
        sweep->trials = trials;
        sweep->trying = -1;
        sweep->heard = FALSE;

        json_auto_t *done =
            pool_call(sweep->pool, USE_SCREEN, schemata_scene(sweep->schemata),
                      json_pack("{ss so sO so sO}", "op", "screen", "support",
                                trial_support(sweep->sought, sweep->tests->pdata[0]), "lenses",
                                schemata_lenses(sweep->schemata), "variants", make_variants(sweep),
                                "trials", trials),
                      hear, sweep, budget, &error);
        g_autoptr(GBytes) hits = hits_decode(runner_text(done, "hits"));

        hits_add(&sweep->reached, hits);
        g_debug("mutants: %u runs of %zu tests; %s", runner_number(done, "runs"),
                json_array_size(trials), error != NULL ? error->message : "done");
        if (json_is_false(json_object_get(done, "steady")))
            pool_retire(sweep->pool, USE_SCREEN);
        if (budget_spent(budget))
            break;
        if (g_error_matches(error, DARN_ERROR, DARN_ERROR_BROKEN) && !sweep->heard)
            return FALSE;
        if (done == NULL && sweep->trying >= 0)
            record_death(sweep);
        else if (done != NULL || !sweep->heard)
            close_round(sweep);
    }
    return TRUE;
}

static gboolean any_open(const Sweep *sweep)
{
    for (guint i = 0; i < sweep->count; i++)
        if (is_open(&sweep->standings[i]))
            return TRUE;
    return FALSE;
}

/* A run may stray from its test's usual way, and nothing tells which mutant's did. */
static void note_reach(const Sweep *sweep)
{
    g_autoptr(GBytes) usual = NULL;

    EACH (const Test, test, sweep->tests)
        if (hits_meet(test->hits, sweep->reached))
            hits_add(&usual, test->hits);

    g_autoptr(GBytes) strayed = hits_without(sweep->reached, usual);

    for (guint i = 0; i < sweep->count; i++)
        hits_add(&sweep->standings[i].entrant->mutant->reached, strayed);
}

static gboolean sweep_together(Sweep *sweep, guint project)
{
    g_autofree Candidate **candidates = g_new(Candidate *, sweep->count);
    g_autoptr(GPtrArray) tests = order_tests(sweep, project);
    gboolean compiles = TRUE;

    sweep->tests = tests;
    for (guint i = 0; i < sweep->count; i++) {
        candidates[i] = sweep->standings[i].entrant->mutant->candidate;
        sweep->standings[i].faces = find_faces(sweep, sweep->standings[i].entrant->mutant);
    }

    g_autoptr(Schemata) schemata =
        any_open(sweep) ? schemata_new(sweep->sought->codebase, candidates, sweep->count) : NULL;

    sweep->schemata = schemata;
    while (compiles && any_open(sweep) && !budget_spent(&sweep->sought->budget))
        compiles = run_round(sweep, FALSE) && run_round(sweep, TRUE);
    note_reach(sweep);
    for (guint i = 0; i < sweep->count; i++) {
        sweep->standings[i].entrant->doubted |= compiles && is_open(&sweep->standings[i]);
        g_array_unref(sweep->standings[i].faces);
    }
    return compiles;
}

void sweep(const Case *sought, guint project, Entrant *entrants, guint count)
{
    g_autofree Standing *standings = g_new0(Standing, count);
    g_autoptr(GArray) asked = g_array_new(FALSE, FALSE, sizeof(guint));
    Sweep work = {sought, sought->pools->pdata[project], .standings = standings, .asked = asked,
                  .trusting = TRUE};

    for (guint i = 0; i < count; i++) {
        if (schemata_needs_own(entrants[i].mutant->candidate))
            entrants[i].doubted = TRUE;
        else if (entrants[i].mutant->fate == FATE_PENDING)
            standings[work.count++].entrant = &entrants[i];
    }

    gboolean compiles = work.count == 0 || sweep_together(&work, project);

    g_clear_pointer(&work.reached, g_bytes_unref);
    if (!compiles && count == 1) {
        entrants->doubted = TRUE;
    } else if (!compiles) {
        sweep(sought, project, entrants, count / 2);
        sweep(sought, project, entrants + count / 2, count - count / 2);
    }
}
