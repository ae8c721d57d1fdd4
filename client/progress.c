#include "client/progress.h"

#include "client/clock.h"
#include "client/member.h"
#include "client/output.h"

#include <signal.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* A line that wrapped could not be erased, so the terminal is told to clip it. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

enum { TICK_MS = 200, LOG_EVERY_MS = 30000 };

static struct {
    char *text; /* NULL while stopped */
    const char *activity;
    long long started_ms, drawn_ms;
} progress;

static volatile sig_atomic_t on_screen;

void progress_hide(void)
{
    if (on_screen)
        on_screen = write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1) < 0;
}

static void interrupted(int number)
{
    progress_hide();
    signal(number, SIG_DFL);
    raise(number);
}

char *progress_describe_run(const json_t *run)
{
    const long long tests = member_int(run, "tests");

    if (tests <= member_int(run, "all_tests") && member_int(run, "all_tests") > 0)
        return format("%lld of %lld tests", tests, member_int(run, "all_tests"));
    return format("%lld %s in %lld of %lld files", tests, tests == 1 ? "test" : "tests",
                  member_int(run, "files"), member_int(run, "all_files"));
}

static char *describe_search(const json_t *report)
{
    const json_t *confirming = json_object_get(report, "confirming");
    const size_t fixes = member_count(report, "fixes");
    AUTO_FREE char *run = json_is_object(confirming) ? progress_describe_run(confirming) : NULL;

    return format("%zu failing, %lld tried, %zu %s found%s%s", member_count(report, "failures"),
                  member_int(json_object_get(report, "search"), "candidates"), fixes,
                  fixes == 1 ? "fix" : "fixes", run ? ", confirming: " : "", run ? run : "");
}

static char *describe(const json_t *report)
{
    const json_t *testing = json_object_get(report, "testing");
    const bool red = member_is(report, "state", "red");

    if (!report)
        return format("Working");
    if (progress.activity && member_is(report, "phase", "searching"))
        return format("%s", progress.activity);

    AUTO_FREE char *search = describe_search(report);

    if (!json_is_object(testing))
        return red ? format("Searching: %s", search) : format("Running tests");

    AUTO_FREE char *run = progress_describe_run(testing);
    AUTO_FREE char *first = output_printable(member_text(member_at(report, "failures", 0), "test"));

    return red ? format("Ran %s: %s; failed: %s", run, search, first)
               : format("Running tests: %s", run);
}

void progress_name_activity(const char *activity)
{
    progress.activity = activity;
}

void progress_show(const json_t *report)
{
    if (!progress.text) {
        progress.started_ms = progress.drawn_ms = now_ms();
        if (signal(SIGINT, interrupted) == SIG_IGN)
            signal(SIGINT, SIG_IGN);
    }
    free(progress.text);
    progress.text = describe(report);
}

void progress_stop(void)
{
    progress_hide();
    free(progress.text);
    progress.text = NULL;
}

static void draw_if_due(void)
{
    const long long now = now_ms();
    const bool terminal = output_is_terminal(stderr);

    if (!progress.text || now - progress.drawn_ms < (terminal ? TICK_MS : LOG_EVERY_MS))
        return;
    progress.drawn_ms = now;
    on_screen = terminal;
    fprintf(stderr, terminal ? ERASE_LINE WRAP_OFF "%s (%lld s)" WRAP_ON : "%s (%lld s)\n",
            progress.text, (now - progress.started_ms) / MS_PER_SECOND);
}

json_t *progress_receive(Link *link, json_t **error)
{
    json_t *message = NULL;

    fflush(stdout);
    while (!message && !*error) {
        draw_if_due();
        message = link_receive(link, progress.text ? TICK_MS : LINK_FOREVER, error);
    }
    if (!message)
        progress_stop();
    return message;
}
