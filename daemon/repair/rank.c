#include "repair/rank.h"

#include "model/each.h"
#include "repair/evidence.h"
#include "repair/meaning.h"
#include "repair/queue.h"

enum { MOST_FIXES = 5, MOST_AT_ONE_PLACE = 3 }; /* for one failure */

/* A fix that scores this many times less than the best is left out. */
#define FARTHEST_BEHIND 50.0
#define FARTHEST_BEHIND_HERE 8.0 /* the same, against a fix of the same statement */
#define MORE_OF_THE_SAME 0.3

Contender *contender_new(Candidate *candidate, const Test *lead, double score)
{
    Contender *contender = g_new0(Contender, 1);

    contender->candidate = candidate_ref(candidate);
    contender->lead = lead;
    contender->score = score;
    contender->conduct = (Conduct){.factor = 1, .remarks = g_ptr_array_new_with_free_func(g_free)};
    return contender;
}

void contender_free(Contender *contender)
{
    candidate_unref(contender->candidate);
    g_clear_pointer(&contender->patch, g_ptr_array_unref);
    g_clear_pointer(&contender->confirmation.repairs, g_ptr_array_unref);
    g_clear_pointer(&contender->confirmation.repaired, g_hash_table_unref);
    g_ptr_array_unref(contender->conduct.remarks);
    g_free(contender);
}

void contender_forget_conduct(Contender *contender)
{
    contender->score /= contender->conduct.factor;
    contender->conduct.factor = 1;
    g_ptr_array_set_size(contender->conduct.remarks, 0);
}

char *contender_id(const Contender *contender)
{
    return g_strdup_printf("%06x", (guint)(hash_add(contender->candidate->id, 0) & 0xFFFFFF));
}

int contender_compare(const void *a, const void *b)
{
    const Contender *first = *(const Contender *const *)a;
    const Contender *second = *(const Contender *const *)b;

    return (first->score < second->score) - (first->score > second->score);
}

static gboolean repairs(const Contender *fix, const Test *test)
{
    return fix->confirmation.repaired != NULL
               ? g_hash_table_contains(fix->confirmation.repaired, test)
               : fix->lead == test;
}

double rank_best_for(const GPtrArray *fixes, const Test *test)
{
    double best = 0;

    EACH (const Contender, fix, fixes)
        if (repairs(fix, test))
            best = MAX(best, fix->score);
    return best;
}

static Hash meaning(const Contender *contender)
{
    if (contender->meaning == 0)
        ((Contender *)contender)->meaning = meaning_of(contender->candidate);
    return contender->meaning;
}

static gboolean same_place(const Contender *a, const Contender *b)
{
    return a->candidate->suspicion->node == b->candidate->suspicion->node;
}

static Text clause_of(const Contender *contender)
{
    const Edit *edit = EDIT_AT(contender->candidate, 0);

    return (Text){edit->text + edit->hole_start,
                  edit->hole_tested ? edit->hole_end - edit->hole_start : 0};
}

/* The same in other words, or the same new condition put to work in another way. */
static gboolean repeats(const Contender *a, const Contender *b)
{
    const Suspicion *first = a->candidate->suspicion;
    const Suspicion *second = b->candidate->suspicion;
    gboolean near = first->unit == second->unit && first->node->region == second->node->region;

    return (near && clause_of(a).size > 0 && text_equal(clause_of(a), clause_of(b))) ||
           (a->conduct.kind != 0 && a->conduct.kind == b->conduct.kind) || meaning(a) == meaning(b);
}

/* Whether one only adds edits to another, which mends everything without them. */
static gboolean is_padded(const Contender *more, const Contender *less)
{
    const GArray *needed = less->candidate->edits;
    gboolean padded = more->candidate->second != NULL && less->confirmation.still_failing == 0 &&
                      needed->len < more->candidate->edits->len;

    for (guint i = 0; padded && i < needed->len; i++)
        padded = candidate_has(more->candidate, EDIT_AT(less->candidate, i));
    return padded;
}

gboolean rank_has_room(const GPtrArray *fixes, const Contender *contender)
{
    guint ahead = 0;
    guint ahead_here = 0;

    EACH (const Contender, fix, fixes) {
        if (fix == contender || !repairs(fix, contender->lead))
            continue;

        double farthest = same_place(fix, contender) ? FARTHEST_BEHIND_HERE : FARTHEST_BEHIND;

        if (is_padded(fix, contender))
            continue;
        /* One that generated inputs spoke against goes down the list, and stays on it. */
        if (fix->score > contender->score / contender->conduct.factor * farthest ||
            is_padded(contender, fix) ||
            (fix->score >= contender->score && repeats(fix, contender)))
            return FALSE;
        ahead += fix->score >= contender->score;
        ahead_here += fix->score >= contender->score && same_place(fix, contender);
    }
    return ahead < MOST_FIXES && ahead_here < MOST_AT_ONE_PLACE;
}

/* How many times a fix's score is that of the best other way to repair its test; 0 if it is alone.
 */
static double margin(const Contender *fix, const GPtrArray *fixes, const GPtrArray *rivals)
{
    const GPtrArray *lists[] = {fixes, rivals};
    double best = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (const Contender, other, lists[i])
            if (other->score > best && repairs(other, fix->lead) && !repeats(other, fix))
                best = other->score;
    return best > 0 ? fix->score / best : 0;
}

/* The priority of the best untried candidate for a failure that the fix repairs. */
static double frontier_for(const GPtrArray *queues, const Contender *fix)
{
    double frontier = 0;

    EACH (const Queue, queue, queues)
        if (!queue_is_stacked(queue) && repairs(fix, queue_lead(queue)))
            frontier = MAX(frontier, queue_frontier(queue));
    return frontier;
}

static gboolean is_runner_up(const GPtrArray *fixes, const Contender *fix)
{
    return rank_best_for(fixes, fix->lead) > fix->score;
}

/* A second edit of one kind at one place tells the reader less than another explanation does. */
static double interest(const GPtrArray *fixes, const Contender *fix)
{
    double worth = fix->score;

    EACH (const Contender, other, fixes)
        if (other->score > fix->score && same_place(other, fix) &&
            g_str_equal(other->candidate->family, fix->candidate->family) && !repeats(other, fix))
            worth *= MORE_OF_THE_SAME;
    return worth;
}

/* The best fix for each failure comes before the second best for any. */
static int by_turn(const void *a, const void *b, void *fixes)
{
    const Contender *first = *(const Contender *const *)a;
    const Contender *second = *(const Contender *const *)b;
    int later = is_runner_up(fixes, first) - is_runner_up(fixes, second);
    double lead = is_runner_up(fixes, first) ? interest(fixes, first) - interest(fixes, second) : 0;

    return later != 0 ? later : (lead < 0) - (lead > 0);
}

void rank_report(const Case *sought, const GPtrArray *fixes, const GPtrArray *rivals,
                 const GPtrArray *queues, Report *report)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();

    EACH (Contender, fix, fixes)
        if (rank_has_room(fixes, fix))
            g_ptr_array_add(shown, fix);
    g_ptr_array_sort_with_data(shown, by_turn, (gpointer)fixes);
    EACH (const Contender, fix, shown)
        evidence_add_fix(sought, report, fix, margin(fix, fixes, rivals),
                         frontier_for(queues, fix));
}
