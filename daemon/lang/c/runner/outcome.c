#include "lang/c/runner/outcome.h"

#include <string.h>
#include <sys/wait.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/diagnostics.h"
#include "lang/c/runner/frames.h"
#include "lang/c/runner/session.h"

#define CASE_BEGINS "[ RUN      ] "
#define CASE_PASSED "[       OK ] "
#define CASE_SKIPPED "[  SKIPPED ] "
#define CASE_ERROR "[  ERROR   ] --- "
#define CASE_FAILED "[  FAILED  ] "

enum { MOST_COMPLAINTS = 4, LONGEST_COMPLAINT = 300 };

typedef struct {
    gint64 planned; /* or -1 */
    gint64 points;
    gboolean failed;
} Tap;

static gboolean has_directive(const char *line, const char *end)
{
    const char *hash = memchr(line, '#', end - line);

    hash = hash != NULL ? hash + 1 + strspn(hash + 1, " \t") : "";
    return g_ascii_strncasecmp(hash, "todo", 4) == 0 || g_ascii_strncasecmp(hash, "skip", 4) == 0;
}

static gboolean starts_with_word(const char *line, const char *word)
{
    return g_str_has_prefix(line, word) && !g_ascii_isgraph(line[strlen(word)]);
}

/* A program may print several streams, one after another. */
static Tap read_tap(const char *printed)
{
    Tap tap = {-1, 0, FALSE};

    for (const char *line = printed, *end; *line != '\0'; line = end + (*end == '\n')) {
        gboolean failure = starts_with_word(line, "not ok");

        end = strchrnul(line, '\n');
        if (g_str_has_prefix(line, "1..") && g_ascii_isdigit(line[3]))
            tap.planned = MAX(tap.planned, 0) + MIN(g_ascii_strtoll(line + 3, NULL, 10), G_MAXINT);
        tap.points += failure || starts_with_word(line, "ok");
        tap.failed |= (failure && !has_directive(line, end)) || g_str_has_prefix(line, "Bail out!");
    }
    return tap;
}

static gboolean prints(const char *pattern, const char *printed)
{
    return pattern != NULL && *pattern != '\0' &&
           g_regex_match_simple(pattern, printed, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

Outcome outcome_of_program(const Subject *subject, int status)
{
    const Entry *entry = subject->entry;
    const char *printed = subject->printed->str;
    Tap tap = read_tap(printed);

    if (status == STATUS_LATE || console->starved)
        return console->starved ? OUTCOME_LOOPED : OUTCOME_LATE;
    if (status == 0 ? tap.planned == 0 && tap.points == 0
                    : WIFEXITED(status) && WEXITSTATUS(status) == entry->skip_status)
        return OUTCOME_SKIPPED;

    /* To CTest, a crash is not the failure that was expected. */
    if (WIFSIGNALED(status) && g_str_equal(member_text(session.start, "harness"), "ctest"))
        return OUTCOME_FAILED;
    if (prints(entry->skips, printed))
        return OUTCOME_SKIPPED;
    if (status != 0 && WIFEXITED(status) && WEXITSTATUS(status) == entry->error_status)
        return OUTCOME_FAILED;

    gboolean passed = (*entry->passes != '\0' ? WIFEXITED(status) && prints(entry->passes, printed)
                                              : status == 0) &&
                      !prints(entry->fails, printed) && !tap.failed && tap.points >= tap.planned;

    return passed != entry->inverted ? OUTCOME_PASSED : OUTCOME_FAILED;
}

const char *outcome_last_case(const char *printed)
{
    const char *last = g_strrstr(printed, CASE_BEGINS);

    return last != NULL ? last : printed;
}

Outcome outcome_of_case(const char *printed, int status)
{
    const char *own = outcome_last_case(printed);
    const char *passed = strstr(own, CASE_PASSED);
    const char *summary = strstr(own, "\n[==========] ");
    const char *skipped = strstr(own, CASE_SKIPPED);

    if (status == STATUS_LATE || console->starved)
        return console->starved ? OUTCOME_LOOPED : OUTCOME_LATE;
    if (status != 0 || (passed == NULL && (skipped == NULL || (summary && skipped > summary))))
        return OUTCOME_FAILED;
    return passed != NULL ? OUTCOME_PASSED : OUTCOME_SKIPPED;
}

/* An earlier case that fails gives the program its status, but not the last its outcome. */
Outcome outcome_of_run(const Subject *subject, int status)
{
    const char *printed = subject->printed->str;
    const char *failure = strstr(printed, CASE_FAILED);

    if (!subject->has_cases)
        return outcome_of_program(subject, status);
    return outcome_of_case(
        printed, failure && failure < outcome_last_case(printed) && WIFEXITED(status) ? 0 : status);
}

/* The lines that say what went wrong, without those that only count failures. */
static GPtrArray *complaints_in(const char *printed)
{
    static GRegex *complaint;
    static GRegex *tally;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;

    if (complaint == NULL) {
        complaint = g_regex_new(
            "^not ok\\b.*|^Bail out!.*|^SUMMARY: .*|^.*(?:\\bFAIL|\\b[Ff]ail(?:ed|ure)\\b|"
            "\\bAssertion\\b|runtime error:|\\bERROR\\b|\\berror:).*",
            G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
        tally = g_regex_new(
            "^\\[  FAILED  \\]|^==\\d+==|^\\W*FAIL\\w*\\W*\\d*$|\\b\\d+ (?i:fail)|# TODO|:PASS$",
            G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    }
    for (g_regex_match(complaint, printed, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 0);

        if (!g_regex_match(tally, line, 0, NULL))
            g_ptr_array_add(lines, g_strndup(line, LONGEST_COMPLAINT));
    }
    return lines;
}

/* Fewer complaints, and then a later line for the first. A crash tells nothing. */
gint64 outcome_progress(const char *printed, int status)
{
    g_autoptr(GPtrArray) complaints = complaints_in(printed);
    gint64 line = 0;

    if (complaints->len == 0 || (WIFSIGNALED(status) && WTERMSIG(status) != SIGABRT))
        return G_MININT64;
    for (guint i = 0; i < complaints->len && line == 0; i++) {
        const char *place = strstr(complaints->pdata[i], ".c:");

        line = place != NULL ? g_ascii_strtoll(place + 3, NULL, 10) : 0;
    }
    return CLAMP(line, 0, G_MAXINT32) - ((gint64)complaints->len << 32);
}

/* cmocka puts what it was given first, and its users mostly give the actual value first. */
static void add_values(json_t *event, const char *message)
{
    g_autoptr(GRegex) forms = g_regex_new("^(?J)(?:(?<actual>.*) != (?<expected>.*)|.*Expected "
                                          "(?<expected>.*) Was (?<actual>[^.]*).*)$",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(forms, message, 0, &match))
        return;
    for (const char *const *side = (const char *const[]){"expected", "actual", NULL}; *side;
         side++) {
        g_autofree char *value = g_match_info_fetch_named(match, *side);

        json_object_set_new(event, *side, channel_string(value != NULL ? value : ""));
    }
}

static void add_ending(GString *message, int status)
{
    if (console->starved)
        g_string_append(message, "it did not end, and seems to loop");
    else if (WIFSIGNALED(status))
        g_string_append_printf(message, "killed by SIG%s (%s)", sigabbrev_np(WTERMSIG(status)),
                               g_strsignal(WTERMSIG(status)));
    else if (status != 0)
        g_string_append_printf(message, "exit status %d", WEXITSTATUS(status));
    else
        g_string_append(message, "it ended well, but its harness would not pass it");
}

static void add_cmocka_error(GString *message, const char *error)
{
    const char *end = strstr(error, "\n[   LINE   ]");

    end = end != NULL ? end : strstr(error, CASE_FAILED);
    g_string_append_len(message, error, end != NULL ? end - error : (gssize)strcspn(error, "\n"));
}

void outcome_describe(json_t *event, const Subject *subject, const char *printed, int status)
{
    g_autoptr(GPtrArray) complaints = complaints_in(printed);
    g_autoptr(GString) message = g_string_new(NULL);
    g_autofree char *root = g_strconcat(session.root, "/", NULL);
    const char *error = strstr(printed, CASE_ERROR);
    const char *report = strstr(printed, "==ERROR: ");

    if (console->starved || (WIFSIGNALED(status) && WTERMSIG(status) != SIGABRT) ||
        complaints->len == 0) {
        g_autofree char *tail = diagnostics_tail(subject->has_cases ? "" : printed);

        add_ending(message, status);
        g_string_append_printf(message, "\n%s", tail);
    } else if (error != NULL && !g_str_has_prefix(error + strlen(CASE_ERROR), "[   LINE")) {
        add_cmocka_error(message, error + strlen(CASE_ERROR));
    } else {
        for (guint i = 0; i < MIN(complaints->len, MOST_COMPLAINTS); i++)
            g_string_append_printf(message, "%s\n", (const char *)complaints->pdata[i]);
        g_string_replace(message, CASE_ERROR, "", 0);
        g_string_replace(message, "[   LINE   ] --- ", "", 0);
    }
    g_string_replace(message, root, "", 0);
    add_values(event, g_strstrip(message->str));
    json_object_set_new(event, "message", channel_string(message->str));

    g_ptr_array_add(complaints, NULL);

    g_autofree char *places = g_strjoinv("\n", (GStrv)complaints->pdata);

    json_object_set_new(event, "frames", frames_of(subject, report != NULL ? report : places));
}
