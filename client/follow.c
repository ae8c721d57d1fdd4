#include "client/follow.h"

#include "client/member.h"
#include "client/progress.h"
#include "client/render/changes.h"
#include "client/render/fix.h"
#include "client/render/place.h"
#include "client/render/report.h"

#include <time.h>

/* Fixes that only offer another way to repair the same tests soon become noise. */
enum { ALTERNATIVES_SHOWN = 3 };

/* What has been printed of the latest generation. */
typedef struct {
    long long generation;
    bool has_verdict, has_ending;
    size_t early_failures;
    json_t *fixes; /* and changes of behaviour */
    size_t alternatives;
    bool paused;
} Told;

static void put_time(void)
{
    const time_t now = time(NULL);
    char text[sizeof "00:00:00"] = "";

    strftime(text, sizeof text, "%T", localtime_r(&now, &(struct tm){0}));
    new_paragraph();
    put(STYLE_FAINT, "%s ", text);
}

static bool was_told(const Told *told, const json_t *fix)
{
    for (size_t i = 0; i < json_array_size(told->fixes); i++)
        if (member_is(json_array_get(told->fixes, i), "id", member_text(fix, "id")))
            return true;
    return false;
}

/* A fix is shown in full if it is the best so far for its tests. */
static void tell_fixes(Told *told, const json_t *report)
{
    const char *root = member_text(report, "root");
    const json_t *fixes = json_object_get(report, "fixes");
    json_t *fix;
    size_t index;

    json_array_foreach (fixes, index, fix) {
        const bool is_best = fix_breaks_ground(fix, fixes, index);

        if (was_told(told, fix) || (!is_best && told->alternatives++ >= ALTERNATIVES_SHOWN))
            continue;
        if (is_best) {
            render_fix(root, fix);
            new_paragraph();
        } else {
            render_fix_title(root, fix);
        }
        json_array_append(told->fixes, fix);
    }
}

/* On a red verdict the failures say enough. */
static void tell_changes(Told *told, const json_t *report)
{
    json_t *change;
    size_t index;

    json_array_foreach (json_object_get(report, "changes"), index, change) {
        if (change_is_open(change) && !member_is(report, "state", "red") &&
            !was_told(told, change)) {
            render_change(member_text(report, "root"), change);
            new_paragraph();
            json_array_append(told->fixes, change);
        }
    }
}

/* A long run's first failures are told at once, and again with its verdict only if more came. */
static void tell_verdict(Told *told, const json_t *report)
{
    const bool is_whole = !member_is(report, "phase", "testing");
    const size_t failures = member_count(report, "failures");

    if (told->has_verdict || (!is_whole && (told->early_failures > 0 || failures == 0)))
        return;
    put_time();
    render_verdict(report);
    if (failures == 0 || failures != told->early_failures)
        render_findings(report);
    told->early_failures = failures;
    told->has_verdict = is_whole;
}

static void tell(const Invocation *invocation, Told *told, const json_t *report)
{
    const long long generation = member_int(report, "generation");
    const bool paused = member_flag(report, "paused");

    if (generation != told->generation) {
        progress_stop();
        json_array_clear(told->fixes);
        *told = (Told){.generation = generation, .fixes = told->fixes, .paused = told->paused};
    }
    if (paused != told->paused) {
        put_time();
        put_line(STYLE_WARNING, "%s", paused ? "paused" : "resumed");
        told->paused = paused;
    }
    if (paused)
        return;
    tell_verdict(told, report);
    tell_fixes(told, report);
    tell_changes(told, report);
    if (!told->has_ending && !member_flag(report, "busy")) {
        if (member_count(report, "fixes") == 0)
            render_suspects(report, SUSPECTS_IN_REPORT);
        render_search(report);
        render_next_step(invocation, report);
        told->has_ending = true;
    }
}

static ExitStatus tell_all(const Invocation *invocation, Link *link, Told *told, json_t **error)
{
    while (!ferror(stdout)) {
        json_auto_t *message = progress_receive(link, error);
        const json_t *first = json_object_get(message, "result");
        const json_t *report = first ? first : json_object_get(message, "params");
        const bool watched = member_flag(report, "watched");

        if (!report)
            break;
        if (first && !watched) {
            error_set(error, RPC_NO_WORKSPACE, "%s is not watched; run `darn watch --follow`",
                      member_text(report, "root"));
            break;
        }
        progress_hide();
        if (invocation->options[OPTION_JSON])
            output_json(report);
        else if (!watched)
            put_line(STYLE_PLAIN, "No longer watching %s.", member_text(report, "root"));
        else if (first)
            put_line(STYLE_PLAIN, "Watching %s. Ctrl-C leaves it watched.",
                     member_text(report, "root"));
        if (!watched)
            return EXIT_GREEN;
        if (invocation->options[OPTION_JSON])
            continue;
        tell(invocation, told, report);
        if (member_flag(report, "busy"))
            progress_show(report);
        else
            progress_stop();
    }
    return EXIT_TROUBLE;
}

ExitStatus follow(const Invocation *invocation, Link *link, json_t *dir, json_t **error)
{
    json_auto_t *fixes = must(json_array());
    Told told = {.fixes = fixes};

    if (!link_send(link, METHOD_SUBSCRIBE, json_pack("{s:O}", "dir", dir), error))
        return EXIT_TROUBLE;
    return tell_all(invocation, link, &told, error);
}
