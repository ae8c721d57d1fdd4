#include "alloy/account.h"

#include "alloy/distance.h"
#include "alloy/exhibit.h"
#include "model/each.h"

enum { MOST_EXHIBITS = 6 };

/* A command without a name has one such as `check$2`. */
static char *title_of(const Spec *spec, const Goal *goal)
{
    return g_strdup_printf("%s: %s %s", spec->manuscript->path, goal->check ? "check" : "run",
                           goal->name);
}

static char *message_of(const Spec *spec, const Goal *goal, const Answer *answer)
{
    g_autofree char *text =
        answer->instance != NULL ? exhibit_text(spec, goal, answer->instance) : NULL;

    if (answer->kind == ANSWER_LATE)
        return g_strdup("too large to solve in the time allowed, so it was cancelled; give it a "
                        "smaller scope, or raise `[search] budget` in darn.conf");
    if (text == NULL)
        return g_strdup(goal->check ? "a counterexample was expected, and there is none"
                                    : "there is no instance");
    return g_strdup_printf("%s:\n%s",
                           goal->check ? "counterexample" : "an instance was not expected", text);
}

static void add_problem(const Spec *spec, guint offset, const char *message, Report *report)
{
    Place place = manuscript_place(spec->manuscript, offset);

    report_add_problem(report, place.file, place.line, place.column, message);
    g_free(place.file);
}

static void note_twins(const Spec *spec, const Goal *goal, Report *report)
{
    for (guint p = 0; p < spec->paragraph_count; p++) {
        int twin = spec_rival(spec, p);

        if (twin < (int)p || !expr_mentions(goal->body, OP_CALL, (int)p) ||
            !expr_mentions(goal->body, OP_CALL, twin))
            continue;

        g_autofree char *message = g_strdup_printf(
            "this check equates `%s` and `%s`, and either could be the reference; put the comment "
            "`// darn: oracle` before the one that is, and darn will change only the other",
            spec->paragraphs[p].name, spec->paragraphs[twin].name);

        add_problem(spec, goal->offset, message, report);
    }
}

void account_for_verdict(const Spec *spec, const Remedy *saved, char *const *refusals,
                         Report *report)
{
    for (guint i = 0; i < spec->command_count; i++) {
        const Goal *goal = &spec->goals[i];
        const Answer *answer = &saved->answers[i];

        report->tests.passed += answer->kind == ANSWER_MET;
        report->tests.failed += answer->kind == ANSWER_UNMET;
        report->tests.blocked += answer->kind == ANSWER_LATE;
        if (answer->kind == ANSWER_REFUSED) {
            add_problem(spec, goal->offset, refusals[i], report);
            report->state = STATE_BROKEN;
        } else if (answer->kind != ANSWER_MET) {
            *report_add_failure(report) =
                (Failure){answer->kind == ANSWER_LATE ? FAILURE_BLOCKED : FAILURE_FAILED,
                          title_of(spec, goal), manuscript_place(spec->manuscript, goal->offset),
                          message_of(spec, goal, answer)};
        }
        if (answer->kind == ANSWER_UNMET && goal->check)
            note_twins(spec, goal, report);
    }
    if (report->tests.failed > 0)
        report->state = STATE_RED;
    else if (report->tests.passed > 0 && report->state != STATE_BROKEN)
        report->state = STATE_GREEN;
}

static gboolean repairs(const Remedy *saved, const Remedy *remedy, guint command)
{
    return saved->answers[command].kind == ANSWER_UNMET &&
           remedy->answers[command].kind == ANSWER_MET;
}

/* The instance that a command has only with the fix; then the counterexamples, the first to the
 * saved model and the others to drafts that were refuted. */
static char *list_exhibits(const Inquiry *inquiry, const Remedy *saved, const Remedy *remedy)
{
    const Spec *spec = inquiry->spec;
    json_auto_t *exhibits = json_array();

    for (guint i = 0; i < spec->command_count; i++) {
        const Goal *goal = &spec->goals[i];
        const json_t *instance = (goal->satisfiable ? remedy : saved)->answers[i].instance;

        if (repairs(saved, remedy, i))
            json_array_append_new(
                exhibits, exhibit_encode(spec, goal, instance,
                                         goal->satisfiable && !goal_is_scenario(spec, goal)));
    }
    EACH (const Dossier, dossier, inquiry->dossiers) {
        const Goal *goal = dossier_goal(inquiry, dossier);
        const json_t *instance;
        gsize index;

        json_array_foreach (dossier->exhibits, index, instance)
            if (!goal->satisfiable && !dossier->query.larger &&
                json_array_size(exhibits) < MOST_EXHIBITS &&
                remedy->answers[dossier->query.goal].kind == ANSWER_MET &&
                !json_equal(instance, saved->answers[dossier->query.goal].instance))
                json_array_append_new(exhibits, exhibit_encode(spec, goal, instance, FALSE));
    }
    return json_dumps(exhibits, JSON_COMPACT);
}

static GStrv evidence_of(const Spec *spec, const Remedy *remedy)
{
    static const struct {
        Doubts doubt;
        const char *sentence;
    } sentences[] = {
        {DOUBT_LARGER, "One scope up, a check fails again."},
        {DOUBT_UNSOLVED,
         "A command that it reaches was too large to solve, at its scope or one up."},
        {DOUBT_ASSUMED, "It rests on an instance that darn assumed to be wanted."},
        {DOUBT_EXPECTATION, "It changes a predicate that only states what a command expects."},
        {DOUBT_PREMISE,
         "It changes the facts, though what failed compares a predicate with its oracle."},
        {DOUBT_ORACLE, "It changes something that an oracle calls, and so the oracle too."},
        {DOUBT_CHOICE, "The commands allow other changes too, and do not say which is meant."},
        {DOUBT_TWIN, "It changes one side of an equation whose other side may be the wrong one."},
    };
    g_autoptr(GStrvBuilder) evidence = g_strv_builder_new();
    guint met = 0;

    for (guint i = 0; i < spec->command_count; i++)
        met += remedy->answers[i].kind == ANSWER_MET;

    g_autofree char *counted = g_strdup_printf(
        "With it, the Analyzer meets the expectation of %u of %u command%s%s.", met,
        spec->command_count, spec->command_count == 1 ? "" : "s",
        remedy->doubts & (DOUBT_LARGER | DOUBT_UNSOLVED) ? ""
                                                         : ", and checks hold one scope up too");

    g_strv_builder_add(evidence, counted);
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++)
        if (remedy->doubts & sentences[i].doubt)
            g_strv_builder_add(evidence, sentences[i].sentence);
    return g_strv_builder_end(evidence);
}

static void describe(const Spec *spec, Draft draft, Fix *fix)
{
    g_autoptr(GString) titles = g_string_new("change ");
    guint first = G_MAXUINT, count = 0, offset;

    for (guint p = 0; p < spec->paragraph_count; p++) {
        if (draft[p] == spec->original[p])
            continue;

        g_autofree char *title = spec_title(spec, p);

        g_free(fix->description);
        fix->description = distance_describe(spec, p, draft[p], &offset);
        first = MIN(first, offset);
        g_string_append_printf(titles, "%s%s", count++ > 0 ? ", " : "", title);
    }
    if (count > 1) {
        g_free(fix->description);
        fix->description = g_strdup(titles->str);
    }
    fix->place = manuscript_place(spec->manuscript, first);
}

void account_for_remedy(const Inquiry *inquiry, const Remedy *saved, const Remedy *remedy,
                        gint64 started, Report *report)
{
    const Spec *spec = inquiry->spec;
    g_autoptr(GBytes) after = manuscript_encode(spec->manuscript, remedy->text);
    g_autoptr(GStrvBuilder) repaired = g_strv_builder_new();
    Fix *fix = report_add_fix(report);

    for (guint i = 0; i < spec->command_count; i++) {
        g_autofree char *title = title_of(spec, &spec->goals[i]);

        if (repairs(saved, remedy, i))
            g_strv_builder_add(repaired, title);
        fix->partial |= remedy->answers[i].kind == ANSWER_UNMET;
    }
    describe(spec, remedy->draft, fix);
    fix->id = remedy_id(spec, remedy->draft);
    fix->family = g_strdup(remedy->family);
    fix->likely = remedy->doubts == 0;
    fix->repairs = g_strv_builder_end(repaired);
    fix->evidence = evidence_of(spec, remedy);
    fix->instances = list_exhibits(inquiry, saved, remedy);
    fix->found_ms = (remedy->found - started) / G_TIME_SPAN_MILLISECOND;
    fix->patch = patch_new();
    patch_add(fix->patch, spec->manuscript->path, spec->manuscript->bytes, after);
}
