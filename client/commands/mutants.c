#include "client/member.h"
#include "client/render/place.h"

#include <limits.h>

enum { SURVIVORS_SHOWN = 40, PERCENT = 100 };

typedef enum { KILLED, TIMEOUT, SURVIVED, UNCOVERED, INVALID, PENDING, STATUSES } Status;

static const char *const statuses[] = {"Killed",     "Timeout",      "Survived",
                                       "NoCoverage", "CompileError", "Pending"};

typedef struct {
    long long of[STATUSES];
} Tally;

static void count_file(Tally *tally, const json_t *file)
{
    for (size_t i = 0; i < member_count(file, "mutants"); i++)
        for (Status status = 0; status < STATUSES; status++)
            tally->of[status] +=
                member_is(member_at(file, "mutants", i), "status", statuses[status]);
}

static Tally count_all(const json_t *report)
{
    Tally tally = {0};
    const char *path;
    json_t *file;

    json_object_foreach (json_object_get(report, "files"), path, file)
        count_file(&tally, file);
    return tally;
}

static void put_tally(const Tally *tally)
{
    const long long caught = tally->of[KILLED] + tally->of[TIMEOUT];
    const long long judged = caught + tally->of[SURVIVED] + tally->of[UNCOVERED];

    if (judged > 0)
        put(caught == judged ? STYLE_GOOD : STYLE_STRONG, "%4lld%%", PERCENT * caught / judged);
    else
        put(STYLE_FAINT, "%5s", "-");
    for (Status status = KILLED; status <= UNCOVERED; status++)
        put(status >= SURVIVED && tally->of[status] > 0 ? STYLE_REMOVED : STYLE_PLAIN, "%11lld",
            tally->of[status]);
    put(STYLE_PLAIN, "  ");
}

/* Returns the first. */
static const json_t *put_survivors(const json_t *report, size_t limit)
{
    const json_t *first = NULL, *mutant;
    const char *path;
    json_t *file;
    size_t index, count = 0;

    json_object_foreach (json_object_get(report, "files"), path, file)
        json_array_foreach (json_object_get(file, "mutants"), index, mutant) {
            if (!member_is(mutant, "status", statuses[SURVIVED]) || count++ >= limit)
                continue;

            json_auto_t *place =
                json_copy(json_object_get(json_object_get(mutant, "location"), "start"));

            json_object_set_new(place, "file", json_string(path));
            put_place(member_text(report, "root"), place);
            put(STYLE_WARNING, "survivor %s: ", member_text(mutant, "id"));
            put_line(STYLE_PLAIN, "%s", member_text(mutant, "description"));
            first = first ? first : mutant;
        }
    if (count > limit)
        put_line(STYLE_FAINT, "... and %zu more; name one file to see all of its", count - limit);
    return first;
}

static void render(const Invocation *invocation, const json_t *report)
{
    json_t *files = json_object_get(report, "files"), *file;
    const Tally all = count_all(report);
    const json_t *survivor =
        put_survivors(report, json_object_size(files) > 1 ? SURVIVORS_SHOWN : NO_LIMIT);
    const char *path;

    if (json_object_size(files) == 0) {
        put_line(STYLE_PLAIN, "There is nothing to mutate there.");
        return;
    }
    new_paragraph();
    put_line(STYLE_STRONG, "Score%11s%11s%11s%11s  File", "Killed", "Timed out", "Survived",
             "Unreached");
    json_object_foreach (files, path, file) {
        Tally tally = {0};

        count_file(&tally, file);
        put_tally(&tally);
        put_path(STYLE_PLAIN, member_text(report, "root"), path);
        end_line();
    }
    if (json_object_size(files) > 1) {
        put_tally(&all);
        put_line(STYLE_STRONG, "in all");
    }
    new_paragraph();
    put(STYLE_PLAIN, "Ran ");
    put_count(member_int(report, "ran"), "mutant", "mutants");
    put(STYLE_PLAIN, ", and remembered %lld.", member_int(report, "cached"));
    if (all.of[INVALID] > 0)
        put(STYLE_PLAIN, " %lld did not compile.", all.of[INVALID]);
    end_line();
    if (all.of[PENDING] > 0)
        put_line(STYLE_WARNING, "%lld have no verdict yet; run it again to go on.",
                 all.of[PENDING]);
    if (survivor)
        put_next(invocation, "amplify", member_text(survivor, "id"), "get a test that kills one");
}

static ExitStatus outcome(const json_t *report)
{
    const Tally all = count_all(report);

    if (all.of[SURVIVED] + all.of[UNCOVERED] > 0)
        return EXIT_RED;
    if (all.of[PENDING] > 0)
        return EXIT_TROUBLE;
    return all.of[KILLED] + all.of[TIMEOUT] > 0 ? EXIT_GREEN : EXIT_RED;
}

const Command mutants_command = {
    .name = "mutants",
    .operands = "[PATH...]",
    .max_operands = INT_MAX,
    .options = TAKES(OPTION_TIMEOUT),
    .summary = "Put small faults in the code, and list those that no test catches",
    .details =
        "FILE:FUNCTION and FILE:LINE narrow it. It changes none of your files. With --json\n"
        "it prints the report that Stryker's viewers read. The status is 0 if all are caught.",
    .method = METHOD_MUTANTS,
    .sends_env = true,
    .reports_progress = true,
    .activity = "Trying mutants",
    .add_params = command_add_targets,
    .render = render,
    .outcome = outcome,
};
