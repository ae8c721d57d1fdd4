#include "client/progress.h"

#include "client/member.h"
#include "client/output.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* A line that wrapped could not be erased, so the terminal is told to clip it. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

enum { TICK_MS = 200, MS_PER_SECOND = 1000, NS_PER_MS = 1000000 };

static struct {
    char *text; /* NULL while stopped */
    long long started_ms, drawn_ms;
} progress;

static volatile sig_atomic_t on_screen;

static long long now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}

bool progress_is_visible(void)
{
    return output_is_terminal(stderr);
}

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

static char *describe(const json_t *report)
{
    const size_t fixes = member_count(report, "fixes");
    const long long candidates = member_int(json_object_get(report, "search"), "candidates");

    if (!report)
        return format("Working");
    if (!member_is(report, "phase", "searching") || !member_is(report, "state", "red"))
        return format("Running tests");
    return format("Searching: %zu failing, %lld tried, %zu %s found",
                  member_count(report, "failures"), candidates, fixes,
                  fixes == 1 ? "fix" : "fixes");
}

void progress_show(const json_t *report)
{
    if (!progress_is_visible())
        return;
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

    if (!progress.text || now - progress.drawn_ms < TICK_MS)
        return;
    progress.drawn_ms = now;
    on_screen = true;
    fprintf(stderr, ERASE_LINE WRAP_OFF "%s (%lld s)" WRAP_ON, progress.text,
            (now - progress.started_ms) / MS_PER_SECOND);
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
