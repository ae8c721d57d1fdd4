#include "repair/queue.h"

#include <math.h>

#include "model/each.h"
#include "repair/observe.h"
#include "repair/operators.h"
#include "repair/schemata.h"
#include "repair/technique.h"

enum { FIRST_OBSERVED = 24, MOST_OBSERVED = 400, MOST_COMPILED = 64 /* each of which costs */ };

#define RELOAD_COST 20.0 /* of a candidate that reloads the modules, against one that does not */
#define BUNDLE 12.0      /* the range of priors that are given one priority */
#define BESIDE_BASE 6.0
#define SAME_SLIP 2.0 /* for a second edit of the first one's kind */
#define TWIN_ODDS 0.05
#define TWINNED_PRIOR 0.01 /* below this, a candidate gets twins only if it shows promise */

/* A candidate, or the families that are still to be asked about a suspicion. */
typedef struct {
    double priority;
    Candidate *candidate;
    Suspicion *suspicion;
    const Family *family;
    gboolean hot; /* the suspicion was, when this was queued */
    Portion portion;
} Entry;

struct Queue {
    const Case *sought;
    Pantry *pantry;
    const Test *lead;
    Candidate *base;
    double weight;
    GPtrArray *suspicions;
    GArray *heap; /* of Entry */
    GHashTable *given;
    guint observed_at_once, heated;
};

static void push(Queue *queue, Entry entry)
{
    Entry *heap = (Entry *)g_array_append_val(queue->heap, entry)->data;
    guint at = queue->heap->len - 1;

    for (; at > 0 && heap[(at - 1) / 2].priority < entry.priority; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static Entry pop(Queue *queue)
{
    Entry *heap = (Entry *)queue->heap->data;
    guint count = queue->heap->len - 1;
    Entry top = heap[0];
    Entry last = heap[count];
    guint at = 0;

    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= last.priority)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    g_array_set_size(queue->heap, count);
    return top;
}

static double weight_of(const Queue *queue, const Suspicion *suspicion)
{
    return queue->weight * suspicion->weight * (suspicion->hot ? suspicion->heat : 1);
}

static gboolean has_role(const Suspicion *suspicion, Roles roles)
{
    EACH_OWN (node, suspicion->node)
        if (node_is(node, roles))
            return TRUE;
    return FALSE;
}

/* A family with nothing to edit would only hold up the frontier, and so a confirmation. */
static void push_family(Queue *queue, Suspicion *suspicion, const Family *family)
{
    while (family->name != NULL && family->prior > 1 && !has_role(suspicion, family->roles))
        family++;
    if (family->name != NULL)
        push(queue,
             (Entry){weight_of(queue, suspicion) * family_urgency(family), NULL, suspicion, family,
                     suspicion->hot,
                     family->needs_values && !suspicion->hot ? PORTION_LIKELIER : PORTION_ALL});
}

static gboolean is_resettable(const Suspicion *suspicion)
{
    gboolean any = FALSE;

    EACH_OWN (node, suspicion->node) {
        if (!node_is(node, IS(DECLARATOR)))
            continue;
        if (node->size > 2 && site_resettable(suspicion->unit->source, node + 1) == NULL)
            return FALSE;
        any = TRUE;
    }
    return any;
}

static gboolean needs_reload(const Queue *queue, const Candidate *candidate, gboolean resettable)
{
    const Suspicion *suspicion = candidate->suspicion;
    const Edit *edit = EDIT_AT(candidate, 0);

    if (*queue->lead->name == '\0')
        return TRUE;
    if (edit->anchor == NULL || suspicion->node->region != 0 || edit->anchor->region != 0)
        return edit->anchor != NULL && !suspicion->in_test;
    /* A parameter's default is written at the top level, and mostly runs with each call. */
    return (node_ancestor(edit->anchor, IS(FUNCTION)) == NULL ||
            edit->unit->source->language->vocabulary->early_defaults) &&
           !(resettable && edit->kind == SITE_VALUE);
}

static gboolean stack_on_base(const Queue *queue, Candidate *candidate)
{
    const Candidate *base = queue->base;

    for (guint i = 0; i < base->edits->len; i++)
        if (!candidate_add(candidate, EDIT_AT(base, i)))
            return FALSE;
    g_clear_pointer(&candidate->description, g_free);
    candidate->prior *= g_str_equal(candidate->family, base->family) ? SAME_SLIP : 1;
    candidate->second = candidate->family;
    candidate->family = "second edits";
    candidate->flags |= (base->flags & ~CANDIDATE_RESTORES) | CANDIDATE_COMPOUND;
    candidate->flags &= base->flags | ~CANDIDATE_RESTORES;
    candidate->traits |= base->traits;
    return TRUE;
}

Candidate *queue_unstack(const Queue *queue, const Candidate *candidate)
{
    if (queue->base == NULL || candidate->second == NULL)
        return NULL;

    Candidate *alone = candidate_new(candidate->second, candidate->suspicion, candidate->prior);

    alone->flags = candidate->flags;
    alone->traits = candidate->traits;
    for (guint i = 0; i < candidate->edits->len; i++)
        if (!candidate_has(queue->base, EDIT_AT(candidate, i)))
            candidate_add(alone, EDIT_AT(candidate, i));
    return alone;
}

/* Takes the candidates, which are all for one suspicion. */
static void push_all(Queue *queue, GPtrArray *candidates)
{
    gboolean resettable = candidates->len > 0 &&
                          ((Candidate *)candidates->pdata[0])->suspicion->node->region == 0 &&
                          is_resettable(((Candidate *)candidates->pdata[0])->suspicion);
    double best_sharing = 0;

    EACH (Candidate, candidate, candidates) {
        candidate->flags |= needs_reload(queue, candidate, resettable) ? CANDIDATE_RELOADS : 0;
        if (candidate->prior > best_sharing && schemata_shares_runs(candidate))
            best_sharing = candidate->prior;
    }

    EACH (Candidate, candidate, candidates) {
        double urgency = candidate->suspicion->hot ? candidate->prior
                                                   : MAX(candidate->prior, candidate->scouting);

        /* Candidates that can share runs only do so if they come in one batch. */
        if (urgency < best_sharing && schemata_shares_runs(candidate))
            urgency =
                best_sharing / pow(BUNDLE, floor(log(best_sharing / urgency) / log(BUNDLE)) + 0.3);
        if ((queue->base != NULL && !stack_on_base(queue, candidate)) ||
            ((candidate->flags & CANDIDATE_NEVER) && candidate->suspicion->hot))
            continue;
        if (((candidate->flags & CANDIDATE_RELOADS) || schemata_needs_own(candidate)) &&
            !(candidate->flags & CANDIDATE_RESTORES))
            urgency /= RELOAD_COST;
        push(queue, (Entry){weight_of(queue, candidate->suspicion) * urgency,
                            candidate_ref(candidate), .suspicion = NULL});
    }
    g_ptr_array_unref(candidates);
}

static GPtrArray *candidates_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)candidate_unref);
}

/* The weightiest suspicion that an edit lies in, or else in its file. */
static Suspicion *suspicion_near(const Queue *queue, const Edit *edit)
{
    const Source *source = edit->unit->source;
    const Node *statement = node_statement(edit_node(edit));
    Suspicion *best = NULL;

    EACH (Suspicion, suspicion, queue->suspicions) {
        if (suspicion->unit->source == source && (suspicion->node == statement || best == NULL))
            best = suspicion;
    }
    return best;
}

static void push_undoing(Queue *queue)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    EACH (Suspicion, suspicion, queue->suspicions) {
        GBytes *green = g_hash_table_lookup(queue->sought->green, suspicion->unit->source->path);

        if (green == NULL || !g_hash_table_add(done, green))
            continue;

        g_autoptr(GPtrArray) proposed = candidates_new();
        g_auto(Proposer) proposer;

        proposer_init(&proposer, suspicion, queue->lead, queue->pantry, proposed);
        propose_undoing(&proposer, green);
        EACH (Candidate, candidate, proposed) {
            GPtrArray *one = candidates_new();

            candidate->suspicion = suspicion_near(queue, EDIT_AT(candidate, 0));
            g_ptr_array_add(one, candidate_ref(candidate));
            push_all(queue, one);
        }
    }
}

static Queue *open_queue(Queue fields)
{
    Queue *queue = g_memdup2(&fields, sizeof fields);

    queue->heap = g_array_new(FALSE, FALSE, sizeof(Entry));
    queue->given = g_hash_table_new(NULL, NULL);
    queue->observed_at_once = FIRST_OBSERVED;
    EACH (Suspicion, suspicion, queue->suspicions)
        push_family(queue, suspicion, families);
    push_undoing(queue);
    return queue;
}

Queue *queue_new(const Case *sought, const Spectrum *spectrum, Pantry *pantry, const Test *lead,
                 const GPtrArray *failing, double weight)
{
    return open_queue((Queue){sought, pantry, lead, NULL, weight,
                              .suspicions = localize(spectrum, lead, failing)});
}

Queue *queue_stack(const Case *sought, const Spectrum *spectrum, Pantry *pantry, const Test *lead,
                   Candidate *base, Hits *reached, double weight)
{
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    g_autoptr(GBytes) hits = hits_without(reached, lead->file->loaded);
    Test further = *lead;

    hits_add(&hits, lead->hits);
    further.hits = hits;
    g_ptr_array_add(failing, &further);

    GPtrArray *suspicions = localize(spectrum, &further, failing);

    EACH (Suspicion, suspicion, suspicions)
        if (suspicion->unit == base->suspicion->unit &&
            suspicion->node->region == base->suspicion->node->region)
            suspicion->weight = MIN(1, suspicion->weight * BESIDE_BASE);
    return open_queue(
        (Queue){sought, pantry, lead, candidate_ref(base), weight, .suspicions = suspicions});
}

void queue_free(Queue *queue)
{
    for (guint i = 0; i < queue->heap->len; i++)
        g_clear_pointer(&g_array_index(queue->heap, Entry, i).candidate, candidate_unref);
    g_array_unref(queue->heap);
    g_hash_table_unref(queue->given);
    g_ptr_array_unref(queue->suspicions);
    g_clear_pointer(&queue->base, candidate_unref);
    g_free(queue);
}

const Test *queue_lead(const Queue *queue)
{
    return queue->lead;
}

const GPtrArray *queue_suspicions(const Queue *queue)
{
    return queue->suspicions;
}

gboolean queue_is_stacked(const Queue *queue)
{
    return queue->base != NULL;
}

double queue_frontier(const Queue *queue)
{
    return queue->heap->len > 0 ? g_array_index(queue->heap, Entry, 0).priority : 0;
}

Candidate *queue_sole_undoing(const Queue *queue)
{
    Candidate *sole = NULL;

    for (guint i = 0; i < queue->heap->len; i++) {
        Candidate *candidate = g_array_index(queue->heap, Entry, i).candidate;

        if (candidate == NULL || !(candidate->flags & CANDIDATE_RESTORES))
            continue;
        if (sole != NULL && sole->id != candidate->id)
            return NULL;
        sole = sole == NULL || candidate->prior > sole->prior ? candidate : sole;
    }
    return sole;
}

double queue_score(const Queue *queue, const Candidate *candidate)
{
    return queue->weight * candidate->suspicion->weight * HEAT * candidate->prior;
}

static gboolean is_unobserved(const Suspicion *suspicion)
{
    return suspicion->terms == NULL || !suspicion->terms->observed;
}

/* One run can look at many statements, so the next likeliest come along. */
static void observe_from(Queue *queue, const Suspicion *wanted)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    guint most =
        wanted->unit->source->language->vocabulary->types != NULL ? MOST_COMPILED : MOST_OBSERVED;

    EACH (Suspicion, suspicion, queue->suspicions)
        if (is_unobserved(suspicion) &&
            (suspicion == wanted || suspicion->hot || chosen->len < queue->observed_at_once ||
             (suspicion->weight > wanted->weight / 2 && chosen->len < most)))
            g_ptr_array_add(chosen, suspicion);
    observe(queue->sought, queue->lead, queue->pantry, chosen);
    queue->observed_at_once = MIN(queue->observed_at_once * 5, most);
}

static void expand(Queue *queue, Entry entry)
{
    GPtrArray *proposed = candidates_new();
    g_auto(Proposer) proposer;
    double rest = 0;

    if (entry.family->needs_values && is_unobserved(entry.suspicion))
        observe_from(queue, entry.suspicion);
    proposer_init(&proposer, entry.suspicion, queue->lead, queue->pantry, proposed);
    if (technique_is_on(entry.family->name))
        rest = family_propose(entry.family, entry.portion, &proposer);
    for (guint i = queue->base == NULL && technique_is_on("twins") ? proposed->len : 0; i-- > 0;) {
        const Candidate *candidate = proposed->pdata[i];

        if (candidate->prior >= TWINNED_PRIOR && !(candidate->flags & CANDIDATE_REMOVES)) {
            propose_twins(&proposer, candidate, TWIN_ODDS);
            propose_mirrored(&proposer, candidate);
            propose_repeated(&proposer, candidate);
        }
    }
    push_all(queue, proposed);
    if (rest > 0)
        push(queue, (Entry){weight_of(queue, entry.suspicion) * rest, NULL, entry.suspicion,
                            entry.family, entry.hot, PORTION_REST});
    if (entry.portion != PORTION_REST)
        push_family(queue, entry.suspicion, entry.family + 1);
}

Candidate *queue_next(Queue *queue, double least, gboolean may_observe)
{
    while (queue->heap->len > 0 && queue_frontier(queue) >= least &&
           !budget_spent(&queue->sought->budget)) {
        const Entry *top = &g_array_index(queue->heap, Entry, 0);

        if (top->candidate == NULL && top->family->needs_values && is_unobserved(top->suspicion) &&
            !may_observe)
            break;

        Entry entry = pop(queue);

        if (entry.candidate == NULL && entry.hot == entry.suspicion->hot)
            expand(queue, entry);
        if (entry.candidate == NULL)
            continue;
        if (g_hash_table_add(queue->given, HASH_KEY(candidate_key(entry.candidate))))
            return entry.candidate;
        candidate_unref(entry.candidate);
    }
    return NULL;
}

void queue_retry(Queue *queue, Candidate *candidate, double share)
{
    g_hash_table_remove(queue->given, HASH_KEY(candidate_key(candidate)));
    push(queue, (Entry){weight_of(queue, candidate->suspicion) * candidate->prior * share,
                        candidate_ref(candidate), .suspicion = NULL});
}

static gboolean was_given(const Queue *queue, const Candidate *candidate)
{
    return g_hash_table_contains(queue->given, HASH_KEY(candidate_key(candidate)));
}

/* Brings the frontier down to what is really still to come, as far as that takes no run. */
static void settle(Queue *queue)
{
    while (queue->heap->len > 0) {
        const Entry *top = &g_array_index(queue->heap, Entry, 0);

        if (top->candidate != NULL ? !was_given(queue, top->candidate)
                                   : top->family->needs_values || !top->hot)
            return;

        Entry entry = pop(queue);

        if (entry.candidate != NULL)
            candidate_unref(entry.candidate);
        else
            expand(queue, entry);
    }
}

void queue_heat(Queue *queue, Suspicion *suspicion)
{
    if (suspicion->hot || !technique_is_on("angelic"))
        return;
    /* A test that a change almost anywhere can satisfy says little by being satisfied. */
    suspicion->heat = 1 + (HEAT - 1) / (1 + queue->heated++ / 5.0);
    suspicion->hot = TRUE;
    push_family(queue, suspicion, families);
    settle(queue);
}

void queue_build_on(Queue *queue, const Candidate *candidate,
                    void (*propose)(Proposer *proposer, const Candidate *candidate))
{
    GPtrArray *proposed = candidates_new();
    g_auto(Proposer) proposer;

    if (is_unobserved(candidate->suspicion) && propose == propose_conditional)
        observe_from(queue, candidate->suspicion);
    proposer_init(&proposer, candidate->suspicion, queue->lead, queue->pantry, proposed);
    propose(&proposer, candidate);
    push_all(queue, proposed);
}
