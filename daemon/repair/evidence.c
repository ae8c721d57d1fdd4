#include "repair/evidence.h"

#include "model/each.h"

#define CLEAR_LEAD 2.0
#define COMMON_EDIT 0.04 /* the prior from which an edit is of a kind that people often make */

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

void evidence_add_fix(const Case *sought, Report *report, const Contender *fix, double lead,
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
