#include "repair/groups.h"

#include "model/each.h"

enum { MOST_GROUPS = 48, MOST_OVERLAPPING = 4, MOST_SUSPECTS = 10 };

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

static gboolean overlap(const Test *a, const Test *b)
{
    return a == b || hits_meet(a->hits, b->hits) || hits_count(a->hits) == 0 ||
           hits_count(b->hits) == 0;
}

GPtrArray *groups_form(const Case *sought, const Spectrum *spectrum, Pantry *pantry,
                       const GPtrArray *failing)
{
    GPtrArray *queues = g_ptr_array_new_with_free_func((GDestroyNotify)queue_free);
    g_autoptr(GPtrArray) left = g_ptr_array_copy((GPtrArray *)failing, NULL, NULL);

    while (left->len > 0 && queues->len < MOST_GROUPS) {
        g_autoptr(GPtrArray) next = mainstream(spectrum, left);
        const Test *lead = choose_lead(next);
        g_autoptr(GPtrArray) related = g_ptr_array_new();
        guint overlapping = 0;

        /* A failure that runs no function is the cheapest, but cannot speak for those that do. */
        EACH (Test, test, next)
            if (overlap(test, lead) && (hits_count(lead->hits) > 0 || hits_count(test->hits) == 0))
                g_ptr_array_add(related, test);
        EACH (const Queue, queue, queues)
            overlapping += overlap(queue_lead(queue), lead);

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
