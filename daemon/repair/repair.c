#include "repair/repair.h"

#include "model/each.h"
#include "repair/groups.h"
#include "repair/memory.h"
#include "repair/operators.h"
#include "repair/schemata.h"
#include "repair/search.h"
#include "repair/technique.h"
#include "repair/trial.h"
#include "repair/untouched.h"

enum {
    FIRST_BATCH = 24,
    LARGEST_BATCH = 3000,
    MOST_COMPILED =
        600, /* candidates, for each runner in a batch: each adds to a function's size */

    LONG_SEARCH_MS = 200,
    CROWD = 5,           /* of failures that wait for a first fix */
    CROWDED_BATCH = 150, /* as a load */
    MOST_STACKED = 12,
    MOST_BUILT_ON = 3, /* in one batch */
};

#define BATCH_TIME (400 * G_TIME_SPAN_MILLISECOND)
#define PUBLISH_EVERY (250 * G_TIME_SPAN_MILLISECOND)

/* Once a test has a fix, its search goes on down to this share of the fix's score. */
#define DEPTH (1 / 100.0)

/* A better fix for one failure is this much less urgent than a first for another. */
#define ALREADY_FIXED (1 / 10.0)

/* A batch does not take in candidates that are this much less likely than its first. */
#define BATCH_SPREAD (1 / 20.0)

/* Below this frontier, a failure has had its likely candidates. */
#define PROMISING 0.02

#define AT_LOAD_TOO \
    0.002 /* the share of its priority at which a candidate is tried with a reload */
#define WITH_PATIENCE 0.003 /* and at which it is tried with more fuel and time */
#define WITH_DOUBT 0.05     /* the same, if no passing test showed how much it might need */

/* One batch's candidates, and what it takes to size the next. */
typedef struct {
    Queue *queue;
    GArray *findings;
    Hits *reached;
    double worthwhile; /* the load that takes as long to run as loading does */
    double size, load; /* what it may hold, and what it does; see screen_load() */
    guint built_on;
} Batch;

static double floor_of(const Search *search, const Queue *queue)
{
    return rank_best_for(search->fixes, queue_lead(queue)) * DEPTH;
}

static double urgency_of(const Search *search, const Queue *queue)
{
    return queue_frontier(queue) * (floor_of(search, queue) > 0 ? ALREADY_FIXED : 1);
}

Queue *search_most_urgent(const Search *search, const Candidate *rivalled)
{
    Queue *best = NULL;

    EACH (Queue, queue, search->queues)
        if (queue_frontier(queue) > floor_of(search, queue) &&
            (rivalled == NULL || candidate_is_reached(rivalled, queue_lead(queue))) &&
            (best == NULL || urgency_of(search, queue) > urgency_of(search, best)))
            best = queue;
    return best;
}

gboolean search_is_crowded(const Search *search)
{
    guint waiting = 0;

    EACH (const Queue, queue, search->queues)
        waiting += !queue_is_stacked(queue) && floor_of(search, queue) == 0 &&
                   queue_frontier(queue) > PROMISING;
    return waiting >= CROWD;
}

static Memory *memory_for(Search *search, const Test *lead)
{
    Memory *memory = g_hash_table_lookup(search->memories, lead);

    if (memory == NULL) {
        memory = memory_open(search->sought, lead, &search->live);
        g_hash_table_insert(search->memories, (gpointer)lead, memory);
    }
    return memory;
}

static void count(Search *search, Candidate *candidate)
{
    if (candidate->flags & CANDIDATE_COUNTED)
        return;
    candidate->flags |= CANDIDATE_COUNTED;
    report_count_attempt(search->tried, candidate->family, 1);
    search->candidates++;
}

/* Code that also runs while modules load may only mend the test if it is changed by then. */
static void retry_at_load(Queue *queue, const Candidate *candidate)
{
    if (!candidate->suspicion->at_load || candidate->prior < 0.01 ||
        schemata_needs_own(candidate) || (candidate->flags & (CANDIDATE_RELOADS | CANDIDATE_NEVER)))
        return;

    g_autoptr(Candidate) again = candidate_copy(candidate);

    again->flags |= CANDIDATE_RELOADS;
    queue_retry(queue, again, candidate->flags & CANDIDATE_RESTORES ? 1 : AT_LOAD_TOO);
}

static void fill(Search *search, Batch *batch, guint runners)
{
    const Memory *memory = memory_for(search, queue_lead(batch->queue));
    double least = MAX(floor_of(search, batch->queue), offers_awaited(search, batch->queue));
    double near = MAX(least, queue_frontier(batch->queue) * BATCH_SPREAD);
    /* The first batch is what most saves need, and does not wait for values to be observed. */
    gboolean hurried = search->batches++ == 0;
    gboolean crowded = search_is_crowded(search);
    double size = crowded ? MIN(batch->size, CROWDED_BATCH) : batch->size;
    gboolean compiles =
        pool_project(trial_pool(search->sought, queue_lead(batch->queue)))->compiles;
    guint most = compiles ? MOST_COMPILED * runners : G_MAXUINT;

    for (batch->load = 0; batch->load < size && batch->findings->len < most &&
                          !budget_spent(&search->sought->budget);) {
        g_autoptr(Candidate) candidate =
            queue_next(batch->queue, batch->load < batch->worthwhile && !crowded ? least : near,
                       !hurried || batch->load == 0);

        if (candidate == NULL)
            break;
        if (g_hash_table_contains(search->judged, HASH_KEY(candidate->id)))
            continue;
        count(search, candidate);
        if (memory_has(memory, candidate_key(candidate))) {
            search->cached++;
            retry_at_load(batch->queue, candidate);
            continue;
        }
        batch->load += screen_load(candidate);
        g_array_append_val(batch->findings, ((Finding){.candidate = candidate_ref(candidate)}));
        if (screen_favours(search->sought, candidate, queue_lead(batch->queue)))
            break;
    }
}

static void propose_twins_eagerly(Proposer *proposer, const Candidate *candidate)
{
    propose_twins(proposer, candidate, 0.8);
}

/* For a candidate that breaks nothing and mends something, but not enough. */
static void build_on_progress(Search *search, Batch *batch, const Finding *finding)
{
    const Test *next =
        finding->lead == OUTCOME_FURTHER ? queue_lead(batch->queue) : finding->unrepaired;
    Candidate *candidate = finding->candidate;
    guint stacked = 0;

    if (candidate->flags & (CANDIDATE_COMPOUND | CANDIDATE_REMOVES) ||
        batch->built_on++ >= MOST_BUILT_ON)
        return;
    if (technique_is_on("twins"))
        queue_build_on(batch->queue, candidate, propose_twins_eagerly);
    EACH (const Queue, queue, search->queues)
        stacked += queue_is_stacked(queue);
    if (stacked >= MOST_STACKED || !technique_is_on("second edits"))
        return;
    g_ptr_array_add(search->queues,
                    queue_stack(search->sought, search->spectrum, search->pantry, next, candidate,
                                finding->lead == OUTCOME_FURTHER ? batch->reached : NULL,
                                MIN(queue_score(batch->queue, candidate), 1) / HEAT));
}

/* A second edit may turn out not to need the first, so it enters alone too, just ahead. */
static void enter(Search *search, const Queue *queue, const Finding *finding)
{
    double score = queue_score(queue, finding->candidate);
    g_autoptr(Candidate) second = queue_unstack(queue, finding->candidate);
    Finding alone = *finding;

    offers_add(search, finding, queue_lead(queue), score);
    alone.candidate = second;
    if (second != NULL && g_hash_table_add(search->judged, HASH_KEY(second->id)))
        offers_add(search, &alone, queue_lead(queue), 1.01 * score);
}

static void digest_promise(Search *search, Batch *batch, const Finding *finding)
{
    Candidate *candidate = finding->candidate;

    if (!candidate->suspicion->hot || candidate->prior > 0.02 || finding->killer == NULL)
        candidate_trace(candidate, finding->killer != NULL           ? finding->killer->name
                                   : finding->lead == OUTCOME_PASSED ? "passed"
                                                                     : "got further");
    queue_heat(batch->queue, candidate->suspicion);
    if (candidate->flags & CANDIDATE_NEVER) {
        candidate->suspicion->loose |= finding->lead == OUTCOME_PASSED && finding->vetting &&
                                       finding->held > 0 && finding->killer == NULL;
        return;
    }
    if (finding->killer != NULL || finding->lead == OUTCOME_PASSED)
        g_hash_table_add(search->judged, HASH_KEY(candidate->id));
    if (finding->killer != NULL) {
        if (finding->lead == OUTCOME_PASSED &&
            !(candidate->flags & (CANDIDATE_COMPOUND | CANDIDATE_REMOVES | CANDIDATE_RESTORES)) &&
            candidate->prior > 0.002 && technique_is_on("conditional edits") &&
            batch->built_on++ < MOST_BUILT_ON)
            queue_build_on(batch->queue, candidate, propose_conditional);
        return;
    }
    if (finding->lead == OUTCOME_PASSED)
        enter(search, batch->queue, finding);
    if (finding->lead == OUTCOME_FURTHER || finding->unrepaired != NULL)
        build_on_progress(search, batch, finding);
}

/* Limits are tight, since most candidates that hit them would never finish. But the clock proves
 * nothing, and a test that failed early says little of how much fuel it needs once mended. */
static gboolean is_final(const Finding *finding)
{
    if (finding->lead == OUTCOME_LOOPED)
        return (finding->candidate->flags & CANDIDATE_RETRIED) != 0;
    return finding->lead == OUTCOME_FAILED || finding->lead == OUTCOME_INVALID;
}

/* The share of its priority at which a batch's nth best candidate to hit a limit is tried again. */
static double patience_share(const Batch *batch, guint nth)
{
    enum { FAVOURED = 6, FAVOUR = 20 };

    return (trial_is_gauged(queue_lead(batch->queue)) ? WITH_PATIENCE : WITH_DOUBT) *
           (nth < FAVOURED ? FAVOUR : 1);
}

static void digest(Search *search, Batch *batch, gboolean steady)
{
    g_autoptr(GArray) failed = g_array_new(FALSE, FALSE, sizeof(Hash));
    guint doubted = 0;

    batch->built_on = 0;
    g_array_sort(batch->findings, finding_compare);
    for (guint i = 0; i < batch->findings->len; i++) {
        const Finding *finding = &g_array_index(batch->findings, Finding, i);
        Candidate *candidate = finding->candidate;
        Hash key = candidate_key(candidate);

        if (finding->lead == OUTCOME_PASSED || finding->lead == OUTCOME_FURTHER) {
            digest_promise(search, batch, finding);
        } else if (finding->lead == OUTCOME_DEFERRED) {
            queue_retry(batch->queue, candidate, 1);
        } else if (is_final(finding)) {
            g_array_append_val(failed, key);
            retry_at_load(batch->queue, candidate);
        } else if (!(candidate->flags & CANDIDATE_RETRIED)) {
            candidate->flags |= CANDIDATE_RETRIED;
            queue_retry(batch->queue, candidate,
                        finding->lead == OUTCOME_UNKNOWN ? 1 : patience_share(batch, doubted++));
        }
    }
    if (steady)
        memory_add(memory_for(search, queue_lead(batch->queue)), failed, batch->reached);
}

/* A batch is large enough that loading is a small part of it, and otherwise short, so that what it
 * shows can steer the next. */
static void resize(Batch *batch, const Tally *tally)
{
    double wanted = (double)MAX(BATCH_TIME, 2 * tally->loading);

    if (tally->running > 0)
        batch->worthwhile = batch->load * (double)tally->loading / (double)tally->running;
    if (tally->running > 0 && (batch->load > batch->size / 4 || tally->running > wanted))
        batch->size = CLAMP(batch->load * wanted / (double)tally->running, 4,
                            MIN(8 * batch->size, LARGEST_BATCH));
}

/* Where an edit points to the fault, a few candidates will do. Otherwise many statements are alike.
 */
static double first_size(const Search *search)
{
    const Queue *queue = each_at(search->queues, 0);
    const GPtrArray *suspicions = queue != NULL ? queue_suspicions(queue) : NULL;
    double weights = 0;

    if (queue == NULL || pool_project(trial_pool(search->sought, queue_lead(queue)))->slow)
        return FIRST_BATCH / 3.0;
    EACH (const Suspicion, suspicion, suspicions)
        weights += suspicion->weight;
    return CLAMP(4 * weights, FIRST_BATCH, 10 * FIRST_BATCH);
}

static void finding_clear(gpointer data)
{
    candidate_unref(((Finding *)data)->candidate);
}

/* Starting a runner competes with the search, so more are only started once it proves a long one.
 * Returns how many are ready to screen. */
static guint muster(const Search *search, const Test *lead)
{
    const Case *sought = search->sought;
    Pool *pool = trial_pool(sought, lead);

    if (screener_ms(search->screener) < LONG_SEARCH_MS && search->fixes->len == 0)
        return 1;

    json_auto_t *warm_up = trial_warm_up(sought, lead);
    guint wanted = screener_ms(search->screener) < LONG_SEARCH_MS ? 1 : pool_width(pool);

    pool_stock(pool, USE_RECHECK, codebase_plain_scene(sought->codebase), warm_up);

    guint ready = pool_muster(pool, wanted, codebase_probed_scene(sought->codebase), warm_up,
                              sought->budget.cancel);

    return CLAMP(ready, 1, pool_width(pool));
}

static void screen_batch(Search *search, Batch *batch, const Budget *budget)
{
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));

    gint64 started = g_get_monotonic_time();
    guint runners = muster(search, queue_lead(batch->queue));

    g_array_set_clear_func(findings, finding_clear);
    batch->findings = findings;
    fill(search, batch, runners);
    if (findings->len == 0)
        return;

    gint64 filled = g_get_monotonic_time();
    Tally tally = screen(search->screener, queue_lead(batch->queue), (Finding *)findings->data,
                         findings->len, runners, budget);

    batch->reached = tally.reached;
    digest(search, batch, !tally.unsteady);
    resize(batch, &tally);
    g_bytes_unref(tally.reached);
    g_debug("made %u candidates in %.1f ms and screened them in %.1f, down to %.2g", findings->len,
            (filled - started) / 1000.0, (g_get_monotonic_time() - filled) / 1000.0,
            queue_frontier(batch->queue));
}

/* The likely candidates are spent, and none is waiting that may mend all that it reaches. */
static gboolean is_time_to_divide(const Search *search, const Queue *urgent)
{
    if (search->divided || (urgent != NULL && urgency_of(search, urgent) >= PROMISING))
        return FALSE;
    EACH (const Contender, contender, search->contenders)
        if (contender->confirmation.unrepaired == NULL &&
            rank_best_for(search->fixes, contender->lead) == 0)
            return FALSE;
    return TRUE;
}

static void divide(Search *search)
{
    g_autoptr(GPtrArray) unfixed = g_ptr_array_new();

    EACH (Test, test, search->failing)
        if (rank_best_for(search->fixes, test) == 0)
            g_ptr_array_add(unfixed, test);
    groups_divide(search->sought, search->spectrum, search->pantry, unfixed, search->queues);
    search->divided = TRUE;
}

/* Undoing the only edit since the tests passed is all but sure to mend them, and screening it would
 * only put off the proof. */
static void venture(Search *search)
{
    Queue *queue = search_most_urgent(search, NULL);
    Candidate *undoing = queue != NULL ? queue_sole_undoing(queue) : NULL;

    if (undoing == NULL || !search->sought->undoing_suffices ||
        memory_has(memory_for(search, queue_lead(queue)), candidate_key(undoing)))
        return;
    count(search, undoing);
    if (!offers_venture(search, undoing, queue_lead(queue), queue_score(queue, undoing)))
        return;
    g_hash_table_add(search->judged, HASH_KEY(undoing->id));
    queue_heat(queue, undoing->suspicion);
}

/* Returns whether the search ran its course. */
static gboolean run(Search *search)
{
    const Case *sought = search->sought;
    Batch batch = {.size = first_size(search)};

    venture(search);
    for (;;) {
        offers_confirm(search);
        batch.queue = search_most_urgent(search, NULL);
        if (budget_spent(&sought->budget) || offers_are_enough(search))
            return FALSE;
        if (is_time_to_divide(search, batch.queue)) {
            divide(search);
            continue;
        }

        gboolean ending = batch.queue == NULL && search->contenders->len == 0;

        /* A fix that is demoted makes others worth looking for. */
        if (offers_compare(search, ending))
            continue;
        if (ending)
            return TRUE;
        if (batch.queue == NULL)
            continue;

        Budget budget = {sought->budget.cancel, offers_last_call(search)};

        screen_batch(search, &batch, &budget);
        if (g_get_monotonic_time() - search->published >= PUBLISH_EVERY)
            offers_publish(search);
    }
}

static GPtrArray *failing_tests(const Case *sought)
{
    GPtrArray *failing = g_ptr_array_new();

    EACH (const TestFile, file, sought->scope)
        EACH (Test, test, file->tests)
            if (test->status == STATUS_FAILED && test_is_oracle(test))
                g_ptr_array_add(failing, test);
    return failing;
}

static void warm_up_types(const Search *search)
{
    const Queue *queue = each_at(search->queues, 0);
    const Suspicion *top = queue != NULL ? each_at(queue_suspicions(queue), 0) : NULL;

    if (top != NULL && top->unit->source->dialect->typed)
        typecheck_warm_up(search->sought, queue_lead(queue)->file->project,
                          top->unit->source->path);
}

static void search_clear(Search *search)
{
    g_ptr_array_unref(search->contenders);
    g_ptr_array_unref(search->fixes);
    g_ptr_array_unref(search->queues);
    g_hash_table_unref(search->memories);
    g_clear_pointer(&search->live, g_hash_table_unref);
    g_hash_table_unref(search->judged);
    g_array_unref(search->tried);
    typechecker_free(search->typechecker);
    screener_free(search->screener);
    pantry_free(search->pantry);
    spectrum_free(search->spectrum);
    g_ptr_array_unref(search->failing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

Report *repair(const Case *sought, const Report *verdict)
{
    g_auto(Search) search = {
        .sought = sought,
        .verdict = verdict,
        .failing = failing_tests(sought),
        .spectrum = spectrum_new(sought),
        .pantry = pantry_new(sought->codebase),
        .typechecker = typechecker_new(sought),
        .memories = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)memory_close),
        .judged = g_hash_table_new(NULL, NULL),
        .contenders = g_ptr_array_new_with_free_func((GDestroyNotify)contender_free),
        .fixes = g_ptr_array_new_with_free_func((GDestroyNotify)contender_free),
        .tried = g_array_new(FALSE, FALSE, sizeof(Attempt)),
    };
    gboolean complete = FALSE;

    search.screener = screener_new(sought, search.failing);
    search.queues = groups_form(sought, search.spectrum, search.pantry, search.failing);
    if (!sought->localize_only) {
        offers_publish(&search);
        warm_up_types(&search);
        complete = run(&search);
    }

    Report *report = offers_report(&search);

    report->search.complete = complete;
    if (report->fixes->len == 0 && !sought->localize_only && sought->foray == NULL &&
        !cancel_requested(sought->budget.cancel))
        untouched_note(report, sought->codebase, search.failing);
    return report;
}
