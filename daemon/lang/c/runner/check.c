/* `check`: what the compiler says of some files with the project's own flags, and what
 * AddressSanitizer and UndefinedBehaviorSanitizer say of some tests. */
#include <string.h>

#include "lang/c/runner/build.h"
#include "lang/c/runner/channel.h"
#include "lang/c/runner/diagnostics.h"
#include "lang/c/runner/frames.h"
#include "lang/c/runner/outcome.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

enum { SANITIZED_SLOWDOWN = 5, START_MS = 1000 };

typedef struct {
    json_t *errors;
    GHashTable *seen; /* so that a header's warning counts once, however many include it */
} Findings;

static void add_finding(Findings *findings, const char *file, guint line, guint column,
                        const char *message)
{
    if (g_hash_table_add(findings->seen,
                         g_strdup_printf("%s:%u:%u:%s", file, line, column, message)))
        json_array_append_new(findings->errors,
                              json_pack("{so si si so}", "file", channel_string(file), "line", line,
                                        "column", column, "message", channel_string(message)));
}

static gboolean reads_any(const Step *step, GHashTable *files)
{
    EACH (const Page, page, pages_of(step))
        if (session_relative(page->path) != NULL &&
            g_hash_table_contains(files, session_relative(page->path)))
            return TRUE;
    return FALSE;
}

/* The compilations for these programs that read any of the request's files, or else the others. */
static GPtrArray *compilations(const json_t *request, const GPtrArray *programs, gboolean reading)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *steps = steps_for(programs);
    size_t i;
    json_t *file;

    json_array_foreach (json_object_get(request, "files"), i, file)
        g_hash_table_add(files, (gpointer)json_string_value(file));
    for (guint at = steps->len; at-- > 0;)
        if (((const Step *)steps->pdata[at])->kind != STEP_COMPILE ||
            reads_any(steps->pdata[at], files) != reading)
            g_ptr_array_remove_index(steps, at);
    return steps;
}

static void add_diagnostics(Findings *findings, const GPtrArray *steps, Flavor flavor,
                            gboolean warnings)
{
    g_autoptr(GPtrArray) diagnostics = build_diagnose(steps, flavor, warnings);

    EACH (const Diagnostic, found, diagnostics)
        if (session_relative(found->path) != NULL && (found->is_error || warnings))
            add_finding(findings, session_relative(found->path), found->line, found->column,
                        found->message);
}

static void add_warnings(Findings *findings, const json_t *request, const GPtrArray *programs,
                         Flavor flavor)
{
    g_autoptr(GPtrArray) steps = compilations(request, programs, TRUE);

    add_diagnostics(findings, steps, flavor, TRUE);
}

/* What would stop the project's own build, though the tests have been built with probes. */
static void add_errors(Findings *findings, const json_t *request, const GPtrArray *programs)
{
    g_autoptr(GPtrArray) steps = recipe_untested(session.recipe);

    if (recipe_is_strict(session.recipe))
        g_ptr_array_extend_and_steal(steps, compilations(request, programs, TRUE));
    add_diagnostics(findings, steps, FLAVOR_USUAL, FALSE);
}

/* A report is known by its kind, without the values and addresses that differ from run to run. */
static void add_report(Findings *findings, const Subject *subject, const char *line)
{
    g_autoptr(GRegex) particular = g_regex_new(
        "^.*runtime error: |^SUMMARY: \\w+: |-?\\b(0x[0-9a-f]+|\\d[\\d.e+]*)\\b|\\S*/\\S*",
        G_REGEX_RAW, 0, NULL);
    g_autofree char *kind = g_regex_replace_literal(particular, line, -1, 0, "", 0, NULL);
    json_auto_t *frames = frames_of(subject, line);
    const json_t *frame = json_array_get(frames, 0);

    add_finding(findings, member_text(frame, "file"), member_number(frame, "line"), 0, kind);
}

/* The saved version's bad use of memory is no excuse for a fix's, if it comes with a failure.
 * Returns whether any report would have been seen: a script may send them elsewhere. */
static gboolean add_reports(Findings *findings, Subject *subject, guint ms, gboolean saved)
{
    subject_want(subject, 0, G_MAXUINT);
    console_fill(0);

    int status = subject_run(subject, START_MS + SANITIZED_SLOWDOWN * ms, NULL, NULL);
    gboolean excuses =
        !saved ||
        (subject->has_cases ? status == 0 : outcome_of_program(subject, status) == OUTCOME_PASSED);
    g_auto(GStrv) lines = g_strsplit(subject->printed->str, "\n", -1);

    console->frame_count = 0;
    for (char **line = lines; *line != NULL; line++)
        if (strstr(*line, ": runtime error: ") != NULL ||
            (excuses && g_str_has_prefix(*line, "SUMMARY: AddressSanitizer")))
            add_report(findings, subject, *line);
    channel_pulse();
    return subject->entry->direct && status != STATUS_LATE && status != STATUS_NOT_STARTED &&
           (status == 0 || strstr(subject->printed->str, "==ERROR: ") == NULL);
}

static GPtrArray *programs_of(const json_t *trials)
{
    GPtrArray *programs = g_ptr_array_new();
    size_t i;
    json_t *trial;

    json_array_foreach (trials, i, trial)
        EACH (const Entry, entry, recipe_entries_in(session.recipe, member_text(trial, "file")))
            g_ptr_array_extend(programs, entry->programs, NULL, NULL);
    return programs;
}

/* FALSE if the tests do not build, as with a compiler that has no sanitizers, or tell nothing. */
static gboolean sanitize(Findings *findings, const json_t *request)
{
    g_autoptr(GPtrArray) programs = programs_of(json_object_get(request, "trials"));
    gboolean heard = TRUE;
    size_t i;
    json_t *trial;

    if (programs->len == 0 || !build(programs, FLAVOR_SANITIZED, NULL, NULL))
        return FALSE;
    json_array_foreach (json_object_get(request, "trials"), i, trial)
        EACH (const Entry, entry, recipe_entries_in(session.recipe, member_text(trial, "file"))) {
            Subject *subject = subject_get(entry, FLAVOR_SANITIZED, NULL);

            if (subject != NULL)
                heard &= add_reports(findings, subject, member_number(trial, "ms"),
                                     member_flag(request, "saved"));
        }
    add_warnings(findings, request, programs, FLAVOR_SANITIZED);
    return heard;
}

/* What a fix to the request's files will leave as it is. */
static json_t *warm_up(const json_t *request)
{
    g_autoptr(GPtrArray) programs = programs_of(json_object_get(request, "trials"));
    g_autoptr(GPtrArray) steps = compilations(request, programs, FALSE);

    build(steps, FLAVOR_SANITIZED, NULL, NULL);
    return json_object();
}

json_t *request_check(json_t *request, GError **error G_GNUC_UNUSED)
{
    if (member_flag(request, "warm"))
        return warm_up(request);

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    Findings findings = {json_array(), seen};

    EACH (const Entry, entry, session.recipe->entries)
        g_ptr_array_extend(programs, entry->programs, NULL, NULL);

    gboolean sanitized = sanitize(&findings, request);

    if (member_flag(request, "enforced"))
        add_errors(&findings, request, programs);
    else
        add_warnings(&findings, request, programs, FLAVOR_USUAL);
    return json_pack("{so sb}", "errors", findings.errors, "sanitized", sanitized);
}
