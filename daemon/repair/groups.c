#include "repair/groups.h"

#include "model/each.h"

enum { MOST_GROUPS = 96, MOST_OVERLAPPING = 4, MOST_DIVISIONS = 24, MOST_SUSPECTS = 10 };

#define SMALL_SHARE 0.25 /* of the code that a test runs */

/* What one run of a test costs, and how much code it casts suspicion on. */
static double burden(const Test *test)
{
    gboolean awkward = test->flags & (TEST_OPAQUE | TEST_ORDERED | TEST_LOOPED);

    return (hits_count(test->hits) + 10.0) * (1 + test->fuel / 5000.0 + test->ms / 20) *
           (awkward ? 10 : 1);
}

static Test *choose_lead(const GPtrArray *failing)
{
    Test *lead = NULL;
    double least = G_MAXDOUBLE;

    EACH (Test, test, failing) {
        if (burden(test) < least) {
            least = burden(test);
            lead = test;
        }
    }
    return lead;
}

/* Where most have a cause in common, those that fail for reasons of their own are left out. */
static GPtrArray *mainstream(const Spectrum *spectrum, const GPtrArray *failing)
{
    guint32 crux = spectrum_crux(spectrum, failing);
    GPtrArray *kept = g_ptr_array_new();

    EACH (Test, test, failing)
        if (crux == G_MAXUINT32 || test_reaches(test, crux))
            g_ptr_array_add(kept, test);
    return kept;
}

/* From each Test to what it reaches of the code under test: the tests' own helpers link nothing. */
static GHashTable *map_reach(const Codebase *codebase, const GPtrArray *tests)
{
    GHashTable *reach = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GBytes) all = NULL;
    g_autoptr(GArray) tested = probe_set_new();
    guint32 probe;

    EACH (const Test, test, tests)
        hits_add(&all, test->hits);
    for (HitCursor at = hits_walk(all); hits_next(&at, &probe);) {
        const Unit *unit = codebase_spot(codebase, probe)->unit;

        if (unit == NULL || !unit->is_test || !unit->source->language->probes_tests)
            probe_set_add(tested, probe, 1);
    }
    EACH (Test, test, tests)
        g_hash_table_insert(reach, test, hits_among(test->hits, tested));
    return reach;
}

static gboolean overlap(GHashTable *reach, const Test *a, const Test *b)
{
    Hits *first = g_hash_table_lookup(reach, a);
    Hits *second = g_hash_table_lookup(reach, b);

    return a == b || hits_meet(first, second) || hits_count(first) == 0 || hits_count(second) == 0;
}

GPtrArray *groups_form(const Case *sought, const Spectrum *spectrum, Pantry *pantry,
                       const GPtrArray *failing)
{
    GPtrArray *queues = g_ptr_array_new_with_free_func((GDestroyNotify)queue_free);
    g_autoptr(GPtrArray) left = g_ptr_array_copy((GPtrArray *)failing, NULL, NULL);
    g_autoptr(GHashTable) reach = map_reach(sought->codebase, failing);

    while (left->len > 0 && queues->len < MOST_GROUPS) {
        g_autoptr(GPtrArray) next = mainstream(spectrum, left);
        const Test *lead = choose_lead(next);
        g_autoptr(GPtrArray) related = g_ptr_array_new();
        guint overlapping = 0;

        /* A failure that runs no function is the cheapest, but cannot speak for those that do. */
        EACH (Test, test, next)
            if (overlap(reach, test, lead) && (hits_count(g_hash_table_lookup(reach, lead)) > 0 ||
                                               hits_count(g_hash_table_lookup(reach, test)) == 0))
                g_ptr_array_add(related, test);
        EACH (const Queue, queue, queues)
            overlapping += overlap(reach, queue_lead(queue), lead);

        /* Failures that share code with an earlier group may well share its bug. */
        Queue *queue =
            queue_new(sought, spectrum, pantry, lead, related, 1.0 / (1 + 8 * overlapping));
        const Suspicion *top = each_at(queue_suspicions(queue), 0);

        g_ptr_array_add(queues, queue);
        EACH (Test, test, related)
            if (test == lead || overlapping + 1 >= MOST_OVERLAPPING ||
                (top != NULL && test_reaches(test, unit_probe(top->unit, top->node))))
                g_ptr_array_remove(left, test);
    }
    return queues;
}

/* Whether they test the same thing: they are of one file, or run mostly the same code. */
static gboolean are_kin(GHashTable *reach, const Test *test, const Test *lead)
{
    Hits *led = g_hash_table_lookup(reach, lead);
    Hits *other = g_hash_table_lookup(reach, test);
    g_autoptr(GBytes) own = hits_without(led, other);

    return test->file == lead->file || (hits_count(own) <= SMALL_SHARE * hits_count(led) &&
                                        hits_count(led) >= SMALL_SHARE * hits_count(other));
}

/* Whether a search already suspects what only these failures reach. */
static gboolean is_sought(const GPtrArray *queues, const GPtrArray *kin)
{
    EACH (const Queue, queue, queues) {
        const Suspicion *top = each_at(queue_suspicions(queue), 0);

        if (!queue_is_stacked(queue) &&
            g_ptr_array_find((GPtrArray *)kin, queue_lead(queue), NULL) &&
            (top == NULL || top->failing <= kin->len))
            return TRUE;
    }
    return FALSE;
}

void groups_divide(const Case *sought, const Spectrum *spectrum, Pantry *pantry,
                   const GPtrArray *unfixed, GPtrArray *queues)
{
    g_autoptr(GPtrArray) left = g_ptr_array_copy((GPtrArray *)unfixed, NULL, NULL);
    g_autoptr(GHashTable) reach = map_reach(sought->codebase, unfixed);

    for (guint added = 0; left->len > 0 && added < MOST_DIVISIONS;) {
        const Test *lead = choose_lead(left);
        g_autoptr(GPtrArray) kin = g_ptr_array_new();

        for (guint i = left->len; i-- > 0;)
            if (are_kin(reach, left->pdata[i], lead))
                g_ptr_array_add(kin, g_ptr_array_steal_index(left, i));
        if (!is_sought(queues, kin))
            g_ptr_array_add(queues,
                            queue_new(sought, spectrum, pantry, lead, kin, 1.0 / (5 + added++)));
    }
}

/* Another formula takes Ochiai's place, and the rest of the evidence counts as before. */
static double weight_by(Formula formula, const Suspicion *suspicion)
{
    double ochiai = suspicion->spectrum[FORMULA_OCHIAI];

    return suspicion->weight * (ochiai > 0 ? suspicion->spectrum[formula] / ochiai : 1);
}

static void add_suspect(Report *report, Formula formula, const Suspicion *suspicion,
                        const Suspicion *top)
{
    const Source *source = suspicion->unit->source;
    guint start = suspicion->node->start;
    guint line = source_line(source, start);

    EACH (const Suspect, other, report->suspects)
        if (other->formula == formula && other->place.line == line &&
            g_str_equal(other->place.file, source->path))
            return;

    Suspect *suspect = report_add_suspect(report);

    *suspect = (Suspect){
        .place = {g_strdup(source->path), line, start - source_line_start(source, start) + 1},
        .code =
            text_copy(text_trim(source_slice(source, source_line_start(source, start),
                                             MIN(source_line_end(source, start), start + 200)))),
        .score = weight_by(formula, suspicion) / weight_by(formula, top),
        .formula = formula,
        .ochiai = suspicion->spectrum[FORMULA_OCHIAI],
        .tarantula = suspicion->spectrum[FORMULA_TARANTULA],
        .jaccard = suspicion->spectrum[FORMULA_JACCARD],
        .failing = suspicion->failing,
        .passing = suspicion->passing,
        .edited = suspicion->edited,
        .on_stack = suspicion->on_stack,
        .hinted = suspicion->hinted,
    };
}

/* The first few by a formula, best first. */
static GPtrArray *shortlist(const Queue *queue, Formula formula)
{
    GPtrArray *best = g_ptr_array_new();

    EACH (Suspicion, suspicion, queue_suspicions(queue)) {
        guint place = best->len;

        while (place > 0 &&
               weight_by(formula, best->pdata[place - 1]) < weight_by(formula, suspicion))
            place--;
        if (place < MOST_SUSPECTS)
            g_ptr_array_insert(best, (gint)place, suspicion);
        g_ptr_array_set_size(best, (gint)MIN(best->len, MOST_SUSPECTS));
    }
    return best;
}

static void report_by(Formula formula, const GPtrArray *queues, Report *report)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint full = report->suspects->len + MOST_SUSPECTS;

    EACH (const Queue, queue, queues)
        if (!queue_is_stacked(queue))
            g_ptr_array_add(lists, shortlist(queue, formula));
    for (guint rank = 0; rank < MOST_SUSPECTS; rank++)
        EACH (const GPtrArray, list, lists)
            if (rank < list->len && report->suspects->len < full)
                add_suspect(report, formula, list->pdata[rank], list->pdata[0]);
}

void groups_report(const GPtrArray *queues, Report *report)
{
    for (Formula formula = 0; formula < FORMULAS; formula++)
        report_by(formula, queues, report);
}
