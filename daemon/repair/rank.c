#include "repair/rank.h"

#include "model/each.h"
#include "repair/meaning.h"
#include "repair/queue.h"

enum { MOST_FIXES = 5, MOST_AT_ONE_PLACE = 3 }; /* for one failure */

/* A fix that scores this many times less than the best is left out. */
#define FARTHEST_BEHIND 50.0
#define FARTHEST_BEHIND_HERE 8.0 /* the same, against a fix of the same statement */
#define MORE_OF_THE_SAME 0.3
#define CLEAR_LEAD 2.0
#define COMMON_EDIT 0.04 /* the prior from which an edit is of a kind that people often make */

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

typedef struct {
    GStrvBuilder *lines;
    const char *baseline; /* what edits are counted from */
    gboolean doubted;
} Evidence;

static void say(Evidence *evidence, gboolean doubt, const char *format, ...) G_GNUC_PRINTF(3, 4);

static void say(Evidence *evidence, gboolean doubt, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *line = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    g_strv_builder_add(evidence->lines, line);
    evidence->doubted |= doubt;
}

#define PLURAL(count) (count), (count) == 1 ? "" : "s"

static void weigh_place(Evidence *evidence, const Suspicion *suspicion)
{
    say(evidence, FALSE, "%u failing and %u passing test%s reach this line.", suspicion->failing,
        PLURAL(suspicion->passing));
    if (suspicion->edited)
        say(evidence, FALSE, "The line was edited since %s.", evidence->baseline);
    if (suspicion->on_stack)
        say(evidence, FALSE, "The line is on the failure's stack.");
}

static void weigh_edit(Evidence *evidence, const Contender *fix, double lead, double frontier)
{
    const Candidate *candidate = fix->candidate;

    if (candidate->flags & CANDIDATE_RESTORES) {
        say(evidence, lead > 0 && lead < 1, "It restores what %s had.", evidence->baseline);
        return;
    }
    if (candidate->flags & CANDIDATE_REMOVES)
        say(evidence, TRUE, "It takes behaviour away, which the tests may simply not ask for.");
    else if (candidate->flags & CANDIDATE_BORROWS)
        say(evidence, TRUE, "It uses a value from the failing test, and may suit only that test.");
    else if (candidate->flags & CANDIDATE_PATTERN)
        say(evidence, TRUE,
            "It edits a pattern, and a few examples say little of what one should match.");
    else if (candidate->flags & CANDIDATE_DEFAULT)
        say(evidence, TRUE,
            "It supplies a default, which may only hide where a value went missing.");
    else if (candidate->prior >= COMMON_EDIT)
        say(evidence, FALSE, "It is a small edit of a kind that people often make (%s).",
            candidate->family);
    else
        say(evidence, TRUE, "It is an unusual edit (%s), of which some pass by chance.",
            candidate->family);

    if (fix->deadens)
        say(evidence, TRUE, "Some code that passing tests used to run no longer runs.");
    else if (fix->held > 0)
        say(evidence, FALSE,
            "Of %u passing test%s that reach it, %u take another path through the code.",
            PLURAL(fix->held), fix->changed);
    if (candidate->suspicion->loose)
        say(evidence, TRUE,
            "The tests ask little of this line: they also pass if it is forced one way.");
    if (frontier > fix->score)
        say(evidence, TRUE, "Some candidates that are just as natural have not been tried yet.");
    if (lead == 0)
        say(evidence, FALSE, "No other candidate has passed the tests.");
    else if (lead >= CLEAR_LEAD)
        say(evidence, FALSE, "Every other candidate that passes is far less natural.");
    else
        say(evidence, TRUE, "Another candidate passes too, and the tests cannot tell them apart.");
}

static void weigh(Fix *out, const Contender *fix, double lead, double frontier,
                  const char *baseline)
{
    const Confirmation *confirmation = &fix->confirmation;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    Evidence evidence = {lines, baseline, FALSE};

    say(&evidence, FALSE,
        "With the patch, %u test%s passed in a fresh process: all that it can reach%s.",
        PLURAL(confirmation->passed),
        confirmation->unrepaired != NULL ? ", but for failures that it leaves as they are" : "");
    evidence.doubted |= confirmation->unrepaired != NULL;
    if (confirmation->unheard > 0)
        say(&evidence, TRUE, "%u test%s that reach it did not run, because of the sandbox.",
            PLURAL(confirmation->unheard));
    if (fix->types == TYPES_SANITIZED)
        say(&evidence, FALSE, "It adds no compiler warning, and no report from ASan or UBSan.");
    else if (fix->types == TYPES_HOLD &&
             fix->candidate->suspicion->unit->source->language->sanitizes)
        say(&evidence, FALSE,
            "It adds no compiler warning. Its tests could not be watched with sanitizers.");
    else if (fix->types == TYPES_HOLD)
        say(&evidence, FALSE, "It adds no type error.");
    else if (fix->types == TYPES_UNCHECKED)
        say(&evidence, TRUE, "Its types have not been checked yet.");
    weigh_place(&evidence, fix->candidate->suspicion);
    weigh_edit(&evidence, fix, lead, frontier);
    EACH (const char, remark, fix->conduct.remarks)
        say(&evidence, fix->conduct.factor < 1, "%s", remark);
    out->likely = !evidence.doubted;
    out->evidence = g_strv_builder_end(lines);
}

static void add_fix(const Case *sought, Report *report, const Contender *fix, double lead,
                    double frontier)
{
    Fix *out = report_add_fix(report);
    const Edit *edit = EDIT_AT(fix->candidate, 0);
    const Source *source = edit->unit->source;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    /* An insertion that starts with a line break is on the next line. */
    gboolean next_line = edit->text[0] == '\n' || edit->text[0] == '\r';

    EACH (const Test, test, fix->confirmation.repairs) {
        g_autofree char *title = test_title(test);

        g_strv_builder_add(names, title);
    }
    out->id = contender_id(fix);
    out->place = (Place){g_strdup(source->path), source_line(source, edit->start) + next_line,
                         next_line ? 1 : edit->start - source_line_start(source, edit->start) + 1};
    out->description = candidate_describe(fix->candidate);
    out->family = g_strdup(fix->candidate->family);
    out->partial = fix->confirmation.still_failing > 0;
    out->repairs = g_strv_builder_end(names);
    out->patch = g_ptr_array_ref(fix->patch);
    out->found_ms = fix->found_ms;
    weigh(out, fix, lead, frontier,
          sought->green_is_commit ? "the last commit" : "the last green version");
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
        add_fix(sought, report, fix, margin(fix, fixes, rivals), frontier_for(queues, fix));
}
