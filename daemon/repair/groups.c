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
        const Test *lead = choose_lead(left);
        g_autoptr(GPtrArray) related = g_ptr_array_new();
        guint overlapping = 0;

        EACH (Test, test, left)
            if (overlap(test, lead))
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

static void add_suspect(Report *report, const Suspicion *suspicion)
{
    const Source *source = suspicion->unit->source;
    guint start = suspicion->node->start;
    guint line = source_line(source, start);

    EACH (const Suspect, other, report->suspects)
        if (other->place.line == line && g_str_equal(other->place.file, source->path))
            return;

    Suspect *suspect = report_add_suspect(report);

    *suspect = (Suspect){
        .place = {g_strdup(source->path), line, start - source_line_start(source, start) + 1},
        .code =
            text_copy(text_trim(source_slice(source, source_line_start(source, start),
                                             MIN(source_line_end(source, start), start + 200)))),
        .score = suspicion->weight,
        .ochiai = suspicion->ochiai,
        .failing = suspicion->failing,
        .passing = suspicion->passing,
        .edited = suspicion->edited,
        .on_stack = suspicion->on_stack,
        .hinted = suspicion->hinted,
    };
}

void groups_report(const GPtrArray *queues, Report *report)
{
    for (guint rank = 0; rank < MOST_SUSPECTS; rank++) {
        EACH (const Queue, queue, queues) {
            const Suspicion *suspicion = each_at(queue_suspicions(queue), rank);

            if (suspicion != NULL && !queue_is_stacked(queue) &&
                report->suspects->len < MOST_SUSPECTS)
                add_suspect(report, suspicion);
        }
    }
}
