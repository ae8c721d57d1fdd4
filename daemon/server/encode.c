#include "server/encode.h"

#include "explore/script.h"
#include "model/checks.h"
#include "model/diff.h"
#include "model/each.h"
#include "proto/protocol.h"

#include <math.h>
#include <string.h>

static const char *const phase_names[] = {
    [PHASE_TESTING] = "testing",
    [PHASE_SEARCHING] = "searching",
    [PHASE_IDLE] = "idle",
};

static const char *const failure_lists[] = {
    [FAILURE_FAILED] = "failures",
    [FAILURE_UNWRITTEN] = "failures",
    [FAILURE_FLAKY] = "flaky",
    [FAILURE_BLOCKED] = "blocked",
};

static const char *const level_names[] = {
    [CHECK_OK] = "ok",
    [CHECK_NOTE] = "note",
    [CHECK_MISSING] = "missing",
};

json_t *encode_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    return valid ? json_string(valid) : json_null();
}

/* For members that are always strings. */
static json_t *encode_string(const char *text)
{
    return encode_text(text ? text : "");
}

static json_t *encode_strings(GStrv strings)
{
    json_t *array = json_array();

    for (; strings && *strings; strings++)
        json_array_append_new(array, encode_text(*strings));
    return array;
}

static json_t *encode_score(double score)
{
    return json_real(isfinite(score) ? score : 0);
}

static json_t *placed(const Place *place, json_t *object)
{
    json_object_set_new(object, "file", encode_text(place->file));
    json_object_set_new(object, "line", json_integer(place->line));
    json_object_set_new(object, "column", json_integer(place->column));
    return object;
}

static json_t *encode_lines(const Lines *lines, guint start, guint end)
{
    g_autoptr(GString) text = g_string_new(NULL);

    lines_append(lines, start, end, text);
    return strlen(text->str) == text->len ? protocol_pack_bytes(text->str) : NULL;
}

/* Empty where a changed line holds a NUL, which `bytes` cannot. */
static json_t *encode_edits(const Patch *patch)
{
    json_auto_t *edits = json_array();

    EACH (const Change, change, patch) {
        g_autoptr(Lines) old = lines_new(change->before);
        g_autoptr(Lines) new = lines_new(change->after);
        g_autoptr(GArray) hunks = diff_lines(old, new);

        for (guint i = 0; i < hunks->len; i++) {
            const Hunk *hunk = &g_array_index(hunks, Hunk, i);
            json_t *edit = json_pack("{so si so so}", "file", encode_text(change->path), "line",
                                     hunk->old_start + 1, "old",
                                     encode_lines(old, hunk->old_start, hunk->old_end), "new",
                                     encode_lines(new, hunk->new_start, hunk->new_end));

            if (json_array_append_new(edits, edit) != 0)
                return json_array();
        }
    }
    return json_incref(edits);
}

/* One member to a line reads better than a filled paragraph. */
/* clang-format off */

static json_t *encode_failure(const Failure *failure)
{
    return placed(&failure->place, json_pack("{so so sb}",
        "test", encode_string(failure->test),
        "message", encode_string(failure->message),
        "unwritten", failure->kind == FAILURE_UNWRITTEN));
}

static json_t *encode_problem(const Problem *problem)
{
    return placed(&problem->place, json_pack("{so}", "message", encode_string(problem->message)));
}

static json_t *encode_suspect(const Suspect *suspect)
{
    return placed(&suspect->place, json_pack("{so so so so so si si sb sb sb}",
        "code", encode_string(suspect->code),
        "score", encode_score(suspect->score),
        "ochiai", encode_score(suspect->ochiai),
        "tarantula", encode_score(suspect->tarantula),
        "jaccard", encode_score(suspect->jaccard),
        "failing", suspect->failing,
        "passing", suspect->passing,
        "edited", suspect->edited,
        "on_stack", suspect->on_stack,
        "hinted", suspect->hinted));
}

json_t *encode_fix(const Fix *fix)
{
    g_autofree char *diff = patch_to_diff(fix->patch);
    g_autofree char *display = patch_to_display(fix->patch);

    return placed(&fix->place, json_pack("{so so so ss sb so so so so so so* si}",
        "id", encode_string(fix->id),
        "description", encode_string(fix->description),
        "family", encode_string(fix->family),
        "confidence", fix->likely ? "likely" : "possible",
        "partial", fix->partial,
        "repairs", encode_strings(fix->repairs),
        "evidence", encode_strings(fix->evidence),
        "diff", encode_string(diff),
        "display", encode_string(display),
        "edits", encode_edits(fix->patch),
        "instances", fix->instances ? json_loads(fix->instances, 0, NULL) : NULL,
        "found_ms", fix->found_ms));
}

static json_t *encode_tests(const Report *report)
{
    return json_pack("{si si si si si si}",
        "passed", report->tests.passed,
        "failed", report->tests.failed,
        "skipped", report->tests.skipped,
        "flaky", report->tests.flaky,
        "blocked", report->tests.blocked,
        "ran", report->tests.ran);
}

static json_t *encode_progress(const Progress *progress)
{
    return progress->all_files == 0 ? json_null() : json_pack("{si si si si}",
        "tests", progress->tests,
        "all_tests", progress->all_tests,
        "files", progress->files,
        "all_files", progress->all_files);
}

static json_t *encode_search(const Report *report)
{
    json_t *tried = json_array();

    for (guint i = 0; i < report->search.tried->len; i++) {
        const Attempt *attempt = &g_array_index(report->search.tried, Attempt, i);

        json_array_append_new(tried, json_pack("{so si}",
            "family", encode_string(attempt->family),
            "candidates", attempt->candidates));
    }
    return json_pack("{si si si si sb so}",
        "candidates", report->search.candidates,
        "cached", report->search.cached,
        "runs", report->search.runs,
        "screen_ms", report->search.screen_ms,
        "complete", report->search.complete,
        "tried", tried);
}

/* What a workspace's summary and its report have in common. */
static json_t *encode_heading(const Workspace *workspace, const Report *report)
{
    char digest[2 * sizeof(Hash) + 1];

    g_snprintf(digest, sizeof digest, "%016" G_GINT64_MODIFIER "x",
               version_digest(workspace->subject.version));
    return json_pack("{so ss sb sb sI ss ss sb}",
        "root", encode_text(workspace->subject.root),
        "digest", digest,
        "watched", workspace->subject.mode != MODE_UNWATCHED,
        "paused", workspace->subject.mode == MODE_PAUSED,
        "generation", (json_int_t)agenda_board(workspace->agenda)->generation,
        "state", state_names[report->state],
        "phase", phase_names[report->phase],
        "busy", report->phase != PHASE_IDLE);
}

json_t *encode_checks(const GPtrArray *checks)
{
    json_t *array = json_array();

    EACH (Check, check, checks)
        json_array_append_new(array, json_pack("{ss so so so*}",
            "level", level_names[check->level],
            "subject", encode_string(check->subject),
            "detail", encode_string(check->detail),
            "advice", check->advice ? encode_text(check->advice) : NULL));
    return array;
}

/* clang-format on */

json_t *encode_report_changes(const Report *report)
{
    return report->changes ? json_loads(report->changes, 0, NULL) : json_array();
}

json_t *encode_changes(const Workspace *workspace, const json_t *changes)
{
    g_auto(GStrv) accepted =
        decisions_dismissed(workspace->services->decisions, workspace->subject.root);
    json_t *sorted = json_pack("{s[] s[]}", "changes", "accepted");

    EACH_JSON (change, changes) {
        gboolean is_accepted =
            json_is_string(json_object_get(change, "demanded_by")) ||
            g_strv_contains((const char *const *)accepted, runner_text(change, "id"));

        json_array_append(json_object_get(sorted, is_accepted ? "accepted" : "changes"), change);
    }
    return sorted;
}

static json_t *encode_open_changes(const Workspace *workspace, const Report *report)
{
    json_auto_t *all = encode_report_changes(report);
    json_auto_t *sorted = encode_changes(workspace, all);

    return json_incref(json_object_get(sorted, "changes"));
}

static guint count_changed(const Workspace *workspace, const Report *report)
{
    json_auto_t *changes = report->changes ? encode_open_changes(workspace, report) : NULL;
    guint count = 0;

    EACH_JSON (change, changes)
        count += json_is_object(json_object_get(change, "witness")) &&
                 json_is_null(json_object_get(change, "restores"));
    return count;
}

json_t *encode_workspace(const Workspace *workspace)
{
    const Report *report = agenda_board(workspace->agenda)->report;
    json_t *json = encode_heading(workspace, report);

    json_object_set_new(json, "failed", json_integer(report->tests.failed));
    json_object_set_new(json, "fixes", json_integer(report->fixes->len));
    json_object_set_new(json, "changed", json_integer(count_changed(workspace, report)));
    if (workspace->failure != NULL)
        json_object_set_new(json, "problem", encode_text(workspace->failure->message));
    return json;
}

json_t *encode_suspects(const Report *report, Formula formula)
{
    json_t *array = json_array();

    EACH (Suspect, suspect, report->suspects)
        if (suspect->formula == formula)
            json_array_append_new(array, encode_suspect(suspect));
    return array;
}

static void add_to(json_t *object, const char *list, json_t *item)
{
    json_array_append_new(json_object_get(object, list), item);
}

json_t *encode_report(const Workspace *workspace, const Report *report, gboolean timed_out)
{
    json_t *json = encode_heading(workspace, report);

    json_object_update_new(json,
                           json_pack("{sb so s[] s[] s[] s[] s[] so}", "timed_out", timed_out,
                                     "tests", encode_tests(report), "failures", "flaky", "blocked",
                                     "problems", "fixes", "search", encode_search(report)));
    json_object_set_new(json, "suspects", encode_suspects(report, FORMULA_OCHIAI));
    json_object_set_new(json, "changes", encode_open_changes(workspace, report));
    if (report->models)
        json_object_set_new(json, "models", json_loads(report->models, 0, NULL));
    json_object_set_new(json, "withheld", json_integer(report->withheld));
    json_object_set_new(json, "testing", encode_progress(&report->testing));
    json_object_set_new(json, "confirming", encode_progress(&report->confirming));
    EACH (Failure, failure, report->failures)
        add_to(json, failure_lists[failure->kind], encode_failure(failure));
    EACH (Problem, problem, report->problems)
        add_to(json, "problems", encode_problem(problem));
    EACH (Fix, fix, report->fixes)
        add_to(json, "fixes", encode_fix(fix));
    return json;
}

const char *encode_board(Workspace *workspace)
{
    const Board *board = agenda_board(workspace->agenda);
    const guint64 sources[] = {board->revision, board->generation, workspace->subject.mode,
                               version_digest(workspace->subject.version)};
    const Hash key = hash_data(sources, sizeof sources);

    if (!workspace->memo || workspace->memo_key != key) {
        json_auto_t *report = encode_report(workspace, board->report, FALSE);

        g_free(workspace->memo);
        workspace->memo = json_dumps(report, JSON_COMPACT);
        workspace->memo_key = key;
    }
    return workspace->memo;
}
