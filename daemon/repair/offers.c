#include "model/each.h"
#include "model/parallel.h"
#include "repair/attack.h"
#include "repair/compare.h"
#include "repair/groups.h"
#include "repair/search.h"
#include "repair/technique.h"
#include "repair/trial.h"
#include "repair/unite.h"

/* A contender is confirmed once the frontier is no more than this many times its score. */
#define EAGERNESS 3.0

/* What a fix's score is multiplied by if it leaves a failure that reaches the same code. */
#define INCOMPLETE 0.003

/* The most that a fix may score, beside one that mends every failure where it does not. */
#define OUTDONE 0.1

/* How many confirmations may begin after the deadline, for want of any fix. */
enum { MOST_OVERRUNS = 3 };

enum { MOST_COMPARISONS = 3 };
#define LULL G_TIME_SPAN_SECOND
#define COMPARING_TIME (5 * G_TIME_SPAN_SECOND)

Report *offers_report(const Search *search)
{
    Report *report = report_copy(search->verdict);

    groups_report(search->queues, report);
    rank_report(search->sought, search->fixes, search->contenders, search->queues, report);
    report->search.candidates = search->candidates;
    report->search.cached = search->cached;
    report->search.runs = screener_runs(search->screener);
    report->search.screen_ms = screener_ms(search->screener);
    g_array_append_vals(report->search.tried, search->tried->data, search->tried->len);
    return report;
}

void offers_publish(Search *search)
{
    search->sought->publish(offers_report(search), search->sought->data);
    search->published = g_get_monotonic_time();
}

/* A right fix mostly leaves the tests that passed on the paths that they took. */
static double discretion(const Finding *finding)
{
    if (finding->candidate->flags & CANDIDATE_RESTORES)
        return 1;
    return (finding->deadens ? 0.15 : 1) * (1 - 0.7 * finding->changed / (finding->held + 1.0));
}

void offers_add(Search *search, const Finding *finding, const Test *lead, double score)
{
    const char *const *dismissed = search->sought->dismissed;
    Contender *contender =
        contender_new(finding->candidate, lead,
                      score * (finding->unrepaired != NULL ? INCOMPLETE : 1) * discretion(finding));
    g_autofree char *id = contender_id(contender);

    contender->confirmation.unrepaired = finding->unrepaired;
    contender->held = finding->held;
    contender->changed = finding->changed;
    contender->deadens = finding->deadens;
    if (dismissed != NULL && g_strv_contains(dismissed, id))
        contender_free(contender);
    else
        g_ptr_array_add(search->contenders, contender);
}

static gint64 ms_since_start(const Case *sought)
{
    return (g_get_monotonic_time() - sought->started) / G_TIME_SPAN_MILLISECOND;
}

/* Failures that a fix leaves may look unrelated, until another fix mends them all. */
static void demote_partial(GPtrArray *fixes)
{
    double whole = 0;

    EACH (const Contender, fix, fixes)
        whole = fix->confirmation.still_failing == 0 ? MAX(whole, fix->score) : whole;
    EACH (Contender, fix, fixes)
        if (whole > 0 && fix->confirmation.still_failing > 0)
            fix->score = MIN(fix->score, OUTDONE * whole);
    g_ptr_array_sort(fixes, contender_compare);
}

static void admit(Search *search, const Contender *fix)
{
    Contender *whole = unite(fix, search->fixes);

    turn_rank(pool_turn(trial_pool(search->sought, fix->lead)), RANK_ANSWERED);
    demote_partial(search->fixes);
    if (whole != NULL && g_hash_table_add(search->judged, HASH_KEY(whole->candidate->id)))
        g_ptr_array_add(search->contenders, whole);
    else if (whole != NULL)
        contender_free(whole);
}

static gboolean awaits_check(const Contender *contender)
{
    return contender->candidate->suspicion->unit->source->language->sanitizes;
}

static void check(Search *search, Contender *contender, const Budget *budget)
{
    contender->types = typecheck(search->typechecker, contender->lead->file->project,
                                 contender->candidate, contender->patch, budget);
}

static void offer(Search *search, Contender *fix)
{
    const Case *sought = search->sought;
    gboolean awaits = awaits_check(fix);
    Budget budget = sought->budget;

    /* A check that the fix awaits is part of its confirmation. */
    if (awaits && sought->overtime && search->fixes->len == 0)
        budget.deadline = 0;
    fix->found_ms = ms_since_start(sought);
    search->offered = g_get_monotonic_time();
    g_ptr_array_add(search->fixes, fix);
    g_ptr_array_sort(search->fixes, contender_compare);
    if (fix->types == TYPES_UNCHECKED) {
        if (!sought->first && !awaits)
            offers_publish(search);
        check(search, fix, &budget);
    }
    if (awaits)
        fix->found_ms = ms_since_start(sought);
    if (fix->types == TYPES_BROKEN || (awaits && fix->types == TYPES_UNCHECKED))
        g_ptr_array_remove(search->fixes, fix);
    else
        admit(search, fix);
    if (!sought->first)
        offers_publish(search);
}

static gboolean has_overtime(const Search *search)
{
    return search->sought->overtime && search->fixes->len == 0 &&
           search->overruns < MOST_OVERRUNS && !cancel_requested(search->sought->budget.cancel);
}

/* A test that has refuted one contender may well refute the next, and screening asks it for less.
 */
static void vet_again(Search *search, const Test *killer)
{
    gint64 last_call = offers_last_call(search);

    if (last_call != 0 && g_get_monotonic_time() >= last_call)
        return;
    for (guint i = search->contenders->len; i-- > 0;) {
        const Contender *contender = search->contenders->pdata[i];
        Candidate *candidate = contender->candidate;

        if (contender->patch != NULL || !screen_vets(candidate) ||
            !candidate_is_reached(candidate, killer))
            continue;
        g_hash_table_remove(search->judged, HASH_KEY(candidate->id));
        EACH (Queue, queue, search->queues)
            if (g_ptr_array_find((GPtrArray *)queue_suspicions(queue), candidate->suspicion, NULL))
                queue_retry(queue, candidate, 1);
        g_ptr_array_remove_index(search->contenders, i);
    }
}

static void reject(Search *search, Contender *contender, const Budget *budget)
{
    const Case *sought = search->sought;
    g_autofree char *id = contender_id(contender);

    if (sought->refuted != NULL && !contender->confirmation.undecided && !budget_spent(budget))
        sought->refuted(id, sought->data);
    if (screener_credit(search->screener, contender->confirmation.killer))
        vet_again(search, contender->confirmation.killer);
    contender_free(contender);
}

/* A confirmation, and beside it the check that a fix would otherwise have to await. */
typedef struct {
    Search *search;
    const Case *sought;
    Contender *contender;
    Cancel *refuted;
} Proof;

static void prove_part(guint index, gpointer data)
{
    const Proof *proof = data;
    Contender *contender = proof->contender;

    if (index > 0) {
        check(proof->search, contender, &(Budget){proof->refuted, proof->sought->budget.deadline});
        return;
    }
    contender->confirmation =
        confirm(proof->sought, contender->candidate, contender->patch, contender->lead);
    if (contender->confirmation.repairs == NULL)
        cancel_request(proof->refuted);
}

static void prove(Search *search, const Case *sought, Contender *contender)
{
    g_autoptr(Cancel) refuted = cancel_new_under(sought->budget.cancel);

    contender->types = typecheck_due(sought, contender->patch);

    gboolean both = contender->types == TYPES_UNCHECKED && awaits_check(contender) &&
                    pool_width(trial_pool(sought, contender->lead)) > 1;

    parallel(both ? 2 : 1, prove_part, &(Proof){search, sought, contender, refuted});
}

static void hear(Search *search, Contender *contender)
{
    Case sought = *search->sought;
    gboolean known_incomplete = contender->confirmation.unrepaired != NULL;

    if (has_overtime(search))
        sought.budget.deadline = 0;
    search->overruns += budget_spent(&search->sought->budget);
    contender->patch = candidate_patch(contender->candidate);

    const Test *refuter = attack_candidate(&sought, contender->candidate, contender->patch,
                                           known_incomplete ? contender->lead : NULL);

    /* Any counterexample is now part of that test, which the other contenders have yet to face. */
    if (refuter != NULL) {
        candidate_trace(contender->candidate, "refuted by a new seed");
        contender->confirmation = (Confirmation){0};
        screener_credit(search->screener, refuter);
        reject(search, contender, &sought.budget);
        vet_again(search, refuter);
        return;
    }
    prove(search, &sought, contender);
    candidate_trace(contender->candidate,
                    contender->confirmation.repairs != NULL ? "confirmed" : "refuted");
    if (contender->confirmation.repairs == NULL) {
        reject(search, contender, &sought.budget);
    } else if (contender->confirmation.unrepaired != NULL && !known_incomplete) {
        contender->score *= INCOMPLETE;
        g_ptr_array_add(search->contenders, contender);
    } else {
        offer(search, contender);
    }
}

gboolean offers_venture(Search *search, Candidate *candidate, const Test *lead, double score)
{
    offers_add(search, &(Finding){.candidate = candidate}, lead, score);
    if (search->contenders->len > 0)
        hear(search, g_ptr_array_steal_index(search->contenders, 0));
    g_ptr_array_set_size(search->contenders, 0);
    return search->fixes->len > 0;
}

static gboolean is_due(const Search *search, const Contender *contender)
{
    /* The first fix for a failure does not wait for the search on others. */
    gboolean is_first = rank_best_for(search->fixes, contender->lead) == 0;
    const Queue *urgent = search_most_urgent(search, is_first ? contender->candidate : NULL);
    double frontier = urgent != NULL ? queue_frontier(urgent) : 0;

    return frontier <= contender->score * EAGERNESS && (is_first || !search_is_crowded(search));
}

double offers_awaited(const Search *search, const Queue *queue)
{
    double due = rank_best_for(search->contenders, queue_lead(queue)) * EAGERNESS;

    return rank_best_for(search->fixes, queue_lead(queue)) == 0 && due < queue_frontier(queue) ? due
                                                                                               : 0;
}

gboolean offers_are_enough(const Search *search)
{
    const Case *sought = search->sought;

    return (sought->first && search->fixes->len > 0) ||
           (sought->foray != NULL && sought->foray->undecided);
}

void offers_confirm(Search *search)
{
    const Case *sought = search->sought;

    while (search->contenders->len > 0 && !offers_are_enough(search) &&
           (!budget_spent(&sought->budget) || has_overtime(search))) {
        gint64 last_call = offers_last_call(search);
        gboolean is_late = last_call != 0 && g_get_monotonic_time() >= last_call;
        guint due = 0;

        g_ptr_array_sort(search->contenders, contender_compare);
        while (!is_late && due < search->contenders->len &&
               !is_due(search, search->contenders->pdata[due]))
            due++;
        if (due == search->contenders->len)
            break;

        Contender *best = g_ptr_array_steal_index(search->contenders, due);

        if (!rank_has_room(search->fixes, best))
            contender_free(best);
        else if (best->patch != NULL)
            offer(search, best);
        else
            hear(search, best);
    }
}

gboolean offers_compare(Search *search, gboolean ending)
{
    const Case *sought = search->sought;
    gint64 now = g_get_monotonic_time();
    gint64 deadline = sought->budget.deadline;

    /* The last is kept for the end, and a scout's work is done again after the verdict. */
    if (search->comparisons >= MOST_COMPARISONS - !ending || sought->foray != NULL ||
        (!ending && now - search->offered < LULL) || !technique_is_on("comparison") ||
        !compare_is_due(sought, search->fixes))
        return FALSE;
    search->comparisons++;
    compare_fixes(sought, search->fixes,
                  deadline != 0 ? MIN(deadline, now + COMPARING_TIME) : now + COMPARING_TIME);
    offers_publish(search);
    return TRUE;
}

gint64 offers_last_call(const Search *search)
{
    const Case *sought = search->sought;
    Contender *best = NULL;

    EACH (Contender, contender, search->contenders)
        if (best == NULL || contender->score > best->score)
            best = contender;
    if (sought->budget.deadline == 0 || best == NULL)
        return sought->budget.deadline;
    if (best->estimate == 0)
        best->estimate = confirm_estimate(sought, best->candidate);
    return sought->budget.deadline - 2 * best->estimate - G_TIME_SPAN_SECOND;
}
