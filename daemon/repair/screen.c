#include "repair/screen.h"

#include <stdlib.h>

#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"
#include "repair/panel.h"
#include "repair/schemata.h"
#include "repair/trial.h"

enum {
    LEAST_VETTING_FUEL = 100 * 1000,
    MOST_VETTED = 120, /* as a load */
    FIRST_ROUND = 40,  /* tests, after which only a shortlist goes on */
    SHORTLIST = 9,
    MOST_ATTEMPTS = 8, /* of one request, when runners keep being lost */
};

struct Screener {
    const Case *sought;
    const GPtrArray *failing;
    GPtrArray *passing; /* best killers first, then the quickest */
    guint killers;
    GMutex lock;
    guint runs;
    gint64 time;
    gint halvings; /* of polluted batches, since the last that was not polluted */
};

/* One call of screen(). */
typedef struct {
    Screener *screener;
    const Test *lead;
    const Budget *budget;
    GPtrArray *switched, *own; /* of Finding */
    guint shares;
    Tally *tally;
} Batch;

/* One request: some of one schemata's candidates on some tests. */
typedef struct {
    const Batch *batch;
    const Schemata *schemata;
    Finding *const *findings; /* by variant */
    const GPtrArray *tests;
    json_t *trials;
    int trying; /* the variant that is running, or -1 */
    guint trial;
    gboolean doubts_runner, redone;
    gboolean favoured;   /* it has one candidate; see screen_favours() */
    gboolean polluted;   /* even in a new runner */
    gint64 asked, began; /* when the request was sent, and when its first run began */
} Round;

int finding_compare(const void *a, const void *b)
{
    const Candidate *first = ((const Finding *)a)->candidate;
    const Candidate *second = ((const Finding *)b)->candidate;
    double difference =
        second->prior * second->suspicion->weight - first->prior * first->suspicion->weight;

    return (difference > 0) - (difference < 0);
}

static int by_speed(const void *a, const void *b)
{
    double first = (*(const Test *const *)a)->ms;
    double second = (*(const Test *const *)b)->ms;

    return (first > second) - (first < second);
}

Screener *screener_new(const Case *sought, const GPtrArray *failing)
{
    Screener *screener = g_new0(Screener, 1);

    screener->sought = sought;
    screener->failing = failing;
    screener->passing = g_ptr_array_new();
    g_mutex_init(&screener->lock);
    EACH (const TestFile, file, sought->scope)
        EACH (Test, test, file->tests)
            if (test->status == STATUS_PASSED && test_is_oracle(test) &&
                !(test->flags & TEST_UNPROBED))
                g_ptr_array_add(screener->passing, test);
    g_ptr_array_sort(screener->passing, by_speed);
    return screener;
}

void screener_free(Screener *screener)
{
    g_ptr_array_unref(screener->passing);
    g_mutex_clear(&screener->lock);
    g_free(screener);
}

gboolean screener_credit(Screener *screener, const Test *killer)
{
    guint at;

    if (!g_ptr_array_find(screener->passing, killer, &at))
        return FALSE;

    gboolean is_new = at >= screener->killers;

    screener->killers += is_new;
    g_ptr_array_insert(screener->passing, 0, g_ptr_array_steal_index(screener->passing, at));
    return is_new;
}

guint screener_runs(const Screener *screener)
{
    return screener->runs;
}

guint screener_ms(const Screener *screener)
{
    return screener->time / G_TIME_SPAN_MILLISECOND;
}

static void record(const Round *round, guint variant, guint trial, Outcome outcome)
{
    if (variant >= json_array_size(schemata_variants(round->schemata)) ||
        trial >= round->tests->len)
        return;

    Finding *finding = round->findings[variant];
    const Test *test = round->tests->pdata[trial];

    /* Nothing is built on two edits, and the first of them got further by itself. */
    if (outcome == OUTCOME_FURTHER && (finding->candidate->flags & CANDIDATE_COMPOUND))
        outcome = OUTCOME_FAILED;
    if (test == round->batch->lead)
        finding->lead = outcome;
    else if (outcome == OUTCOME_PASSED)
        finding->held += test->status == STATUS_PASSED;
    else if (test->status == STATUS_PASSED && outcome == OUTCOME_TIMEOUT)
        finding->vetting = FALSE; /* the clock proves nothing, and confirmation will tell */
    else if (test->status == STATUS_PASSED)
        finding->killer = test;
    else if (finding->unrepaired == NULL &&
             (outcome != OUTCOME_LOOPED || (test->flags & TEST_LOOPED) || !trial_crashed(test)))
        finding->unrepaired = test;
}

static guint hear(const char *event, json_t *message, gpointer data)
{
    static const char *const outcomes[] = {"",       "passed",  "further", "failed",
                                           "looped", "timeout", "invalid"};
    Round *round = data;
    gsize i;
    json_t *variant;

    if (g_str_equal(event, "trying")) {
        round->trying =
            json_object_get(message, "variant") ? (int)runner_number(message, "variant") : -1;
        round->trial = runner_number(message, "trial");
        round->began = round->began != 0 ? round->began : g_get_monotonic_time();
        return trial_patience_ms(json_array_get(round->trials, round->trial));
    }
    if (g_str_equal(event, "verdict")) {
        Outcome outcome = OUTCOME_INVALID;

        while (outcome > OUTCOME_UNKNOWN &&
               !g_str_equal(outcomes[outcome], runner_text(message, "outcome")))
            outcome--;
        json_array_foreach (json_object_get(message, "variants"), i, variant)
            record(round, json_integer_value(variant), runner_number(message, "trial"), outcome);
        round->trying = -1;
    }
    /* Loading with a variant in force may hang too. */
    return round->trying >= 0 ? 10 * trial_patience_ms(json_array_get(round->trials, round->trial))
                              : 0;
}

static gboolean is_promising(const Finding *finding)
{
    return (finding->lead == OUTCOME_PASSED || finding->lead == OUTCOME_FURTHER) &&
           finding->killer == NULL;
}

static gboolean awaits(const Round *round, const Finding *finding, const Test *test)
{
    if (test == round->batch->lead)
        return finding->lead == OUTCOME_UNKNOWN;
    return finding->vetting && is_promising(finding) &&
           (test->status == STATUS_PASSED || finding->unrepaired == NULL) &&
           candidate_is_reached(finding->candidate, test);
}

static json_t *make_trials(const Round *round)
{
    json_t *trials = json_array();
    guint count = json_array_size(schemata_variants(round->schemata));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < count; i++)
        if (round->findings[i]->vetting || round->findings[i]->lead == OUTCOME_UNKNOWN)
            g_array_append_val(open, i);
    EACH (const Test, test, round->tests) {
        json_t *trial = trial_new(test);
        json_t *variants = json_array();

        for (guint i = 0; i < open->len; i++)
            if (awaits(round, round->findings[g_array_index(open, guint, i)], test))
                json_array_append_new(variants, json_integer(g_array_index(open, guint, i)));
        json_object_set_new(trial, "variants", variants);
        if (round->favoured)
            json_object_set_new(trial, "trusted", json_true());
        /* A test that passes may still have been cut short by the fault. Few candidates get here.
         */
        if (test != round->batch->lead && runner_number(trial, "fuel") < LEAST_VETTING_FUEL)
            json_object_set_new(trial, "fuel", json_integer(LEAST_VETTING_FUEL));
        json_array_append_new(trials, trial);
    }
    return trials;
}

/* Returns the answer, if there was one. */
static json_t *request(Round *round, GError **error)
{
    const Batch *batch = round->batch;
    const Case *sought = batch->screener->sought;
    Pool *pool = trial_pool(sought, batch->lead);
    Runner *runner =
        pool_take(pool, USE_SCREEN, schemata_scene(round->schemata), batch->budget, error);

    round->trying = -1;
    if (runner == NULL)
        return NULL;

    json_auto_t *trials = make_trials(round);

    round->trials = trials;
    round->asked = g_get_monotonic_time();
    round->began = 0;

    json_t *done = runner_call(runner,
                               json_pack("{s:s,s:o,s:O,s:O,s:O}", "op", "screen", "support",
                                         trial_support(sought, batch->lead), "lenses",
                                         schemata_lenses(round->schemata), "variants",
                                         schemata_variants(round->schemata), "trials", trials),
                               hear, round, batch->budget, error);

    /* Code that will not load may be the doing of an earlier candidate, and not of these. */
    if (json_is_false(json_object_get(done, "steady")) || (done == NULL && round->doubts_runner))
        runner_spend(runner);
    pool_give(pool, runner);
    return done;
}

static void account(const Round *round, const json_t *done)
{
    Screener *screener = round->batch->screener;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&screener->lock);
    g_autoptr(GBytes) hits = hits_decode(runner_text(done, "hits"));
    Tally *tally = round->batch->tally;
    gint64 loading = round->began != 0 ? round->began - round->asked : 0;
    gint64 running = g_get_monotonic_time() - round->asked - loading;

    screener->runs += runner_number(done, "runs");
    g_debug("loaded in %.1f ms, and made %u runs of %u tests in %.1f", loading / 1000.0,
            runner_number(done, "runs"), round->tests->len, running / 1000.0);
    if (round->tests->pdata[0] == round->batch->lead) {
        g_atomic_int_or(&tally->unsteady,
                        round->redone && json_is_false(json_object_get(done, "steady")));
        hits_add(&tally->reached, hits);
        tally->loading = MAX(tally->loading, loading);
        tally->running = MAX(tally->running, running);
    }
}

/* Text that is switched in has no probes, so what it replaces only seems not to run. */
static gboolean hides_probes(const Candidate *candidate)
{
    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *edit = EDIT_AT(candidate, i);

        EACH_UNDER (node, edit->anchor)
            if (node != edit->anchor && node_has(node, NODE_PROBED) && edit->kind <= SITE_STATEMENT)
                return TRUE;
    }
    return FALSE;
}

static void note_paths(const Round *round, const json_t *done)
{
    gsize i;
    json_t *paths;

    json_array_foreach (json_object_get(done, "paths"), i, paths) {
        guint variant = runner_number(paths, "variant");
        Finding *finding = variant < json_array_size(schemata_variants(round->schemata))
                               ? round->findings[variant]
                               : NULL;

        if (finding != NULL && !hides_probes(finding->candidate)) {
            finding->changed += runner_number(paths, "changed");
            finding->deadens = json_is_true(json_object_get(paths, "deadens"));
        }
    }
}

/* What a polluted runner said against a candidate does not count. */
static void forget_failures(const Round *round)
{
    gboolean on_lead = round->tests->pdata[0] == round->batch->lead;

    for (guint i = 0; i < json_array_size(schemata_variants(round->schemata)); i++) {
        Finding *finding = round->findings[i];

        if (on_lead && finding->lead != OUTCOME_PASSED && finding->lead != OUTCOME_TIMEOUT)
            finding->lead = OUTCOME_UNKNOWN;
        else if (!on_lead && finding->vetting)
            *finding = (Finding){finding->candidate, finding->lead, .vetting = TRUE};
    }
}

/* FALSE if the schemata do not compile. */
static gboolean run_round(Round *round)
{
    for (guint attempt = 0; attempt < MOST_ATTEMPTS && !budget_spent(round->batch->budget);
         attempt++) {
        g_autoptr(GError) error = NULL;
        json_auto_t *done = request(round, &error);

        if (done != NULL) {
            account(round, done);
            note_paths(round, done);
            round->polluted = json_is_false(json_object_get(done, "steady"));
            if (round->redone || !round->polluted)
                break;
            g_debug("a candidate left state behind; screening its batch again");
            round->redone = TRUE;
            forget_failures(round);
            continue;
        }
        g_debug("screening: %s", error->message);
        g_atomic_int_or(&round->batch->tally->unsteady, round->began != 0);
        if (g_error_matches(error, DARN_ERROR, DARN_ERROR_BROKEN)) {
            if (!round->doubts_runner)
                return FALSE;
            round->doubts_runner = FALSE;
            continue;
        }
        if (round->trying < 0 || budget_spent(round->batch->budget))
            break;
        record(round, round->trying, round->trial, OUTCOME_TIMEOUT);
        candidate_trace(round->findings[round->trying]->candidate, "took its runner down");
    }
    return TRUE;
}

static int by_promise(const void *a, const void *b)
{
    return finding_compare(*(Finding *const *)a, *(Finding *const *)b);
}

/* Has the next round take only the best of those that are still promising. Returns how many. */
static guint shortlist(GPtrArray *vetted)
{
    guint kept = 0;

    EACH (Finding, finding, vetted) {
        guint here = 0;

        for (guint i = 0; vetted->pdata[i] != finding; i++)
            here += ((Finding *)vetted->pdata[i])->vetting &&
                    ((Finding *)vetted->pdata[i])->candidate->suspicion ==
                        finding->candidate->suspicion;
        finding->vetting = is_promising(finding) && kept < SHORTLIST && here < SHORTLIST / 3;
        kept += finding->vetting;
    }
    return kept;
}

static void vet(const Batch *batch, const Schemata *schemata, Finding *const *findings, guint count)
{
    g_autoptr(GPtrArray) vetted = g_ptr_array_new();
    double load = 0;
    guint kept = 0;

    for (guint i = 0; i < count; i++)
        if (is_promising(findings[i]) && screen_vets(findings[i]->candidate))
            g_ptr_array_add(vetted, findings[i]);
    g_ptr_array_sort(vetted, by_promise);
    EACH (Finding, finding, vetted) {
        finding->vetting = load < MOST_VETTED;
        finding->lead = finding->vetting ? finding->lead : OUTCOME_DEFERRED;
        load += MAX(screen_load(finding->candidate), 0.4);
        kept += finding->vetting;
    }
    g_ptr_array_set_size(vetted, (gint)kept);
    if (kept == 0)
        return;

    const Screener *screener = batch->screener;
    g_autoptr(GPtrArray) first = panel_choose(screener->sought, batch->lead, screener->failing,
                                              screener->passing, screener->killers, vetted);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();

    while (first->len > FIRST_ROUND && kept > SHORTLIST / 3)
        g_ptr_array_add(rest, g_ptr_array_steal_index(first, FIRST_ROUND));
    if (first->len > 0)
        run_round(&(Round){batch, schemata, findings, first, .doubts_runner = TRUE});
    if (rest->len > 0 && shortlist(vetted) > 0)
        run_round(&(Round){batch, schemata, findings, rest, .doubts_runner = TRUE});
}

/* Halving parts a polluter from its victims. But a test that never ends twice the same way looks
 * polluted in every half. */
static gboolean is_worth_halving(const Round *round, guint count)
{
    enum { MOST_HALVINGS = 6 };
    gint *halvings = &round->batch->screener->halvings;

    if (!round->polluted)
        g_atomic_int_set(halvings, 0);
    return round->polluted && count > 1 && g_atomic_int_add(halvings, 1) < MOST_HALVINGS;
}

typedef enum { SET_WHOLE, SET_PART, SET_POLLUTED_PART } Set;

static void screen_together(const Batch *batch, Finding *const *findings, guint count, Set set)
{
    if (count == 0 || budget_spent(batch->budget))
        return;

    g_autofree Candidate **candidates = g_new(Candidate *, count);
    g_autoptr(GPtrArray) lead = g_ptr_array_new();

    for (guint i = 0; i < count; i++)
        candidates[i] = findings[i]->candidate;
    g_ptr_array_add(lead, (gpointer)batch->lead);

    g_autoptr(Schemata) schemata =
        schemata_new(batch->screener->sought->codebase, candidates, count);

    /* What a compiler refuses is no earlier candidate's doing. */
    gboolean doubts = set == SET_WHOLE &&
                      !pool_project(trial_pool(batch->screener->sought, batch->lead))->compiles;

    Round round = {batch,
                   schemata,
                   findings,
                   lead,
                   .doubts_runner = doubts,
                   .redone = set == SET_POLLUTED_PART,
                   .favoured = count == 1 &&
                               screen_favours(batch->screener->sought, candidates[0], batch->lead)};
    gboolean compiles = run_round(&round);

    if (compiles && !is_worth_halving(&round, count)) {
        if (!round.favoured)
            vet(batch, schemata, findings, count);
    } else if (count == 1) {
        candidate_trace(candidates[0], "does not compile");
        findings[0]->lead = OUTCOME_INVALID;
    } else {
        Set half = compiles ? SET_POLLUTED_PART : SET_PART;

        if (compiles)
            forget_failures(&round);
        screen_together(batch, findings, count / 2, half);
        screen_together(batch, findings + count / 2, count - count / 2, half);
    }
}

gboolean screen_vets(const Candidate *candidate)
{
    return !(candidate->flags & CANDIDATE_RELOADS) && !schemata_needs_own(candidate);
}

gboolean screen_favours(const Case *sought, const Candidate *candidate, const Test *lead)
{
    return sought->undoing_suffices && (candidate->flags & CANDIDATE_RESTORES) &&
           trial_is_long(lead);
}

double screen_load(const Candidate *candidate)
{
    if (!screen_vets(candidate))
        return 40;
    if (candidate->flags & CANDIDATE_RETRIED)
        return 5;
    return schemata_shares_runs(candidate) ? 0.12 : 1;
}

/* Where a share starts among the switched candidates, for all shares to have an equal load. */
static guint share_start(const Batch *batch, guint index)
{
    double load = 0;
    guint start = 0;

    EACH (const Finding, finding, batch->switched)
        load += screen_load(finding->candidate);
    for (load *= (double)index / batch->shares; start < batch->switched->len && load > 0; start++)
        load -= screen_load(((Finding *)batch->switched->pdata[start])->candidate);
    return index < batch->shares ? start : batch->switched->len;
}

static void screen_share(guint index, gpointer data)
{
    const Batch *batch = data;
    gint64 started = g_get_monotonic_time();
    guint from = share_start(batch, index);
    guint to = share_start(batch, index + 1);

    screen_together(batch, (Finding *const *)batch->switched->pdata + from, to - from, SET_WHOLE);
    for (guint i = index; i < batch->own->len; i += batch->shares)
        screen_together(batch, (Finding *const *)batch->own->pdata + i, 1, SET_PART);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->screener->lock);

    batch->screener->time += g_get_monotonic_time() - started;
}

/* Candidates for one place go to one runner, where they can share their runs. */
static int by_place(const void *a, const void *b)
{
    const Node *first = EDIT_AT((*(Finding *const *)a)->candidate, 0)->anchor;
    const Node *second = EDIT_AT((*(Finding *const *)b)->candidate, 0)->anchor;

    return (first > second) - (first < second);
}

Tally screen(Screener *screener, const Test *lead, Finding *findings, guint count, guint runners,
             const Budget *budget)
{
    Tally tally = {0};
    g_autoptr(GPtrArray) switched = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();

    for (guint i = 0; i < count; i++)
        g_ptr_array_add(schemata_needs_own(findings[i].candidate) ? own : switched, &findings[i]);

    Batch batch = {screener, lead, budget, switched, own, MIN(runners, count), &tally};

    if (batch.shares > 1)
        g_ptr_array_sort(switched, by_place);
    parallel(batch.shares, screen_share, &batch);
    for (guint i = 0; i < count; i++)
        if (findings[i].killer != NULL)
            screener_credit(screener, findings[i].killer);
    return tally;
}
