#include "workspace/summary.h"

#include "model/each.h"
#include "model/error.h"
#include "workspace/unwritten.h"

/* Where in its own file a test failed; or failing that, wherever it did. */
static Place place_of(const Test *test)
{
    for (guint i = 0; i < test->frames->len; i++) {
        Place frame = g_array_index(test->frames, Place, i);

        if (g_str_equal(frame.file, test->file->path))
            return frame;
    }
    return (Place){test->file->path, 0, 0};
}

/* With no frame to go by, the line that holds the end of the test's title. */
static guint line_of_title(const Lab *lab, const Test *test)
{
    const Unit *unit = codebase_find(lab->codebase, test->file->path);
    const Node *best = NULL;

    if (unit == NULL)
        return 0;
    EACH_UNDER (node, unit->source->root) {
        if (!node_is(node, IS(STRING)) || node->end - node->start <= 2 ||
            (best != NULL && best->end - best->start >= node->end - node->start))
            continue;

        g_autofree char *title =
            text_copy(source_slice(unit->source, node->start + 1, node->end - 1));

        if (g_str_has_suffix(test->name, title))
            best = node;
    }
    return best != NULL ? source_line(unit->source, best->start) : 0;
}

void summary_add_failure(Report *report, const Lab *lab, const Test *test, FailureKind kind)
{
    enum { MOST_SEARCHED = 50 };
    Failure *failure = report_add_failure(report);

    failure->kind = kind;
    failure->test = test_title(test);
    failure->place = place_of(test);
    failure->place.file = g_strdup(failure->place.file);
    if (failure->place.line == 0 && report->failures->len <= MOST_SEARCHED)
        failure->place.line = line_of_title(lab, test);
    failure->message = g_strdup(test->message);
}

static const Node *first_error(const Source *source)
{
    EACH_UNDER (node, source->root)
        if (node_has(node, NODE_ERROR))
            return node;
    return NULL;
}

void summary_add_error(Report *report, const char *file, guint line, guint column,
                       const char *message)
{
    g_autofree char *name = g_regex_escape_string(file != NULL ? file : "", -1);
    g_autofree char *pattern =
        g_strdup_printf("(?<!\\S)%s[:(]%u[:,]\\d+\\)?(:| -) (error:? )?", name, line);
    g_autoptr(GRegex) place = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *brief =
        place != NULL ? g_regex_replace_literal(place, message, -1, 0, "", 0, NULL) : NULL;

    report_add_problem(report, file, line, column, brief != NULL ? brief : message);
}

/* At the toolchain's own position if it gave one, and otherwise where the grammar stumbled. */
static void add_syntax_error(Report *report, const Lab *lab, const Test *test)
{
    g_autoptr(GPtrArray) units = codebase_units(lab->codebase);
    Place place = test->frames->len > 0 ? g_array_index(test->frames, Place, 0) : place_of(test);

    EACH (const Unit, unit, units) {
        const Source *source = unit->source;
        const Node *error = test->frames->len == 0 ? first_error(source) : NULL;

        if (error != NULL) {
            guint at = node_is(error, IS(TYPE)) ? error->start : error->end;

            place = (Place){source->path, source_line(source, at),
                            at - source_line_start(source, at) + 1};
        }
    }
    summary_add_error(report, place.file, place.line, place.column, test->message);
}

static void count_test(Report *report, const Lab *lab, const Test *test)
{
    switch (test->status) {
    case STATUS_PASSED:
        report->tests.passed++;
        break;
    case STATUS_SKIPPED:
        report->tests.skipped++;
        break;
    case STATUS_FLAKY:
        report->tests.flaky++;
        summary_add_failure(report, lab, test, FAILURE_FLAKY);
        break;
    case STATUS_BLOCKED:
        report->tests.blocked++;
        summary_add_failure(report, lab, test, FAILURE_BLOCKED);
        break;
    case STATUS_FAILED:
        report->tests.failed++;
        summary_add_failure(report, lab, test,
                            test->flags & TEST_UNWRITTEN ? FAILURE_UNWRITTEN : FAILURE_FAILED);
        break;
    }
}

/* Code that throws a syntax error on purpose, such as a parser, is only failing. */
static gboolean is_broken(const Lab *lab, const Test *test)
{
    if (test->status != STATUS_FAILED || !(test->flags & TEST_SYNTAX))
        return FALSE;
    if (*test->name == '\0')
        return TRUE;

    const Unit *unit =
        test->frames->len > 0
            ? codebase_find(lab->codebase, g_array_index(test->frames, Place, 0).file)
            : NULL;

    return unit != NULL && first_error(unit->source) != NULL;
}

static void advise_grant(Report *report, const Lab *lab, const GPtrArray *scope)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    gboolean network = FALSE;

    EACH (TestFile, file, scope)
        EACH (Test, test, file->tests) {
            if (test->status != STATUS_BLOCKED)
                continue;

            gboolean writes = g_str_equal(test->actual, "write");
            g_autofree char *path =
                writes ? g_path_get_dirname(test->expected) : g_strdup(test->expected);

            network |= *path != '/';
            if (*path == '/' && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
                g_ptr_array_add(paths, g_steal_pointer(&path));
        }

    static const char *const none[] = {NULL};
    g_autofree char *advice =
        grant_advice(lab->root, network, paths->len > 0 ? (const char *const *)paths->pdata : none);
    g_autofree char *message = g_strdup_printf(BLOCKED_NOTE "%s", advice);

    report_add_problem(report, NULL, 0, 0, message);
}

static void note_unprobed(Report *report, guint count, const Test *first)
{
    g_autofree char *title = test_title(first);
    g_autofree char *message = g_strdup_printf(
        "%u test%s (%s) cannot run with darn's probes, and so run%s without them on every save",
        count, count == 1 ? "" : "s", title, count == 1 ? "s" : "");

    report_add_problem(report, first->file->path, 0, 0, message);
}

Report *summary_of(const Lab *lab, const GPtrArray *scope)
{
    Report *report = report_new();
    const Test *broken = NULL;
    const Test *unprobed = NULL;
    guint unprobed_count = 0;

    unwritten_mark(scope, lab->codebase);
    EACH (TestFile, file, scope)
        EACH (Test, test, file->tests) {
            if (is_broken(lab, test)) {
                broken = broken != NULL ? broken : test;
                continue;
            }
            if ((test->flags & TEST_UNPROBED) && unprobed_count++ == 0)
                unprobed = test;
            count_test(report, lab, test);
        }

    if (broken != NULL) {
        report->state = STATE_BROKEN;
        add_syntax_error(report, lab, broken);
    } else if (report->tests.failed > 0) {
        report->state = STATE_RED;
    } else if (report->tests.passed > 0) {
        report->state = STATE_GREEN;
    } else if (report->failures->len == 0) {
        report_add_problem(report, NULL, 0, 0,
                           report->tests.skipped > 0 ? "every test is skipped"
                           : settings_narrow(lab->settings)
                               ? "no tests found; " NARROWED_ADVICE
                               : "no tests found; `darn doctor` says where darn looked");
    }
    if (unprobed != NULL)
        note_unprobed(report, unprobed_count, unprobed);
    if (report->tests.blocked > 0)
        advise_grant(report, lab, scope);
    return report;
}

Report *summary_of_error(const GError *error)
{
    Report *report = report_new();
    g_autoptr(GRegex) positioned =
        g_regex_new("^([^:\\n`]+):(\\d+):(?:(\\d+):)? (.*)", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(positioned, error->message, 0);

    if (g_error_matches(error, DARN_ERROR, DARN_ERROR_BROKEN))
        report->state = STATE_BROKEN;
    if (g_strv_length(parts) > 4)
        summary_add_error(report, parts[1], g_ascii_strtoull(parts[2], NULL, 10),
                          g_ascii_strtoull(parts[3], NULL, 10), parts[4]);
    else
        report_add_problem(report, NULL, 0, 0, error->message);
    return report;
}
