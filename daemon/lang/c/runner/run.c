/* `run` and `warm`. A program's cases run in one process, in its own order, as they would without
 * darn. If one takes the process down, the rest go on in another. */
#include <string.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/outcome.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/session.h"
#include "lang/c/runner/snapshot.h"
#include "model/each.h"

enum { MOST_REPEATED = 3, REPEATS = 2, LONGEST_REPEATED_MS = 200 };

/* One subject's part in a request. */
typedef struct {
    const json_t *request;
    Subject *subject;
    Hits *loaded;
    GArray *failed; /* the numbers of the tests that are worth repeating */

    int current; /* the case that is running, or -1 */
    gint64 began;

    /* The last case to have ended, which answers for how the program does. */
    json_t *held;
    guint held_number;
    gboolean excused; /* a case has failed or will, which accounts for the program's status */
} Sitting;

static json_t *event_for(const Sitting *sitting, const char *event, guint number)
{
    return json_pack("{ss so ss}", "event", event, "file",
                     channel_string(sitting->subject->entry->file), "test",
                     sitting->subject->names->pdata[number]);
}

static void begin(Sitting *sitting, int number)
{
    json_t *event = event_for(sitting, "begin", number);

    json_object_set_new(event, "limit", json_integer(sitting->subject->entry->limit_ms));
    channel_send(event);
    sitting->current = number;
    sitting->began = g_get_monotonic_time();
    console_fill(member_number(sitting->request, "fuel"));
}

static void judge(Sitting *sitting, Outcome outcome, const char *printed, int status)
{
    static const char *const names[] = {"passed", "skipped", "failed", "looped", "looped"};

    json_object_set_new(sitting->held, "status", json_string(names[outcome]));
    sitting->excused |= outcome >= OUTCOME_FAILED;
    if (outcome >= OUTCOME_FAILED)
        outcome_describe(sitting->held, sitting->subject, printed, status);
    if (outcome == OUTCOME_FAILED && member_number(sitting->held, "ms") < LONGEST_REPEATED_MS)
        g_array_append_val(sitting->failed, sitting->held_number);
}

/* Loading is only reported if it fails. */
static void release(Sitting *sitting)
{
    json_t *held = g_steal_pointer(&sitting->held);

    if (*member_text(held, "test") != '\0' || json_object_get(held, "message") != NULL)
        channel_queue(held);
    else
        json_decref(held);
}

static void end(Sitting *sitting, Outcome outcome, const char *printed, int status)
{
    g_autoptr(GBytes) hits = console_take_hits();
    double ms = (double)(g_get_monotonic_time() - sitting->began) / G_TIME_SPAN_MILLISECOND;

    sitting->held_number = sitting->current;
    sitting->held = event_for(sitting, "test", sitting->current);
    json_object_update_new(sitting->held, json_pack("{sf sI so}", "ms", ms, "fuel", console_spent(),
                                                    "hits", channel_hits(hits)));
    judge(sitting, outcome, printed, status);
    sitting->current = -1;
}

static void note_loading(Sitting *sitting)
{
    g_autoptr(GBytes) hits = console_take_hits();

    hits_add(&sitting->loaded, hits);
}

/* cmocka has announced a case by the time that it begins. */
static void step(int number, gpointer data)
{
    Sitting *sitting = data;
    GString *printed = sitting->subject->printed;
    gsize past =
        number >= 0 ? (gsize)(outcome_last_case(printed->str) - printed->str) : printed->len;
    g_autofree char *own = g_strndup(printed->str, past);

    g_string_erase(printed, 0, (gssize)past);
    /* A group has ended before any of its cases began, and they answer for that. */
    sitting->excused |= number < 0 && sitting->current < 0;
    if (sitting->current >= 0)
        end(sitting, outcome_of_case(own, 0), own, 0);
    note_loading(sitting);
    if (number >= 0 && (guint)number < sitting->subject->names->len) {
        release(sitting);
        console->wanted[number] = FALSE;
        begin(sitting, number);
    }
}

static int first_wanted(const Subject *subject)
{
    const bool *wanted = memchr(console->wanted, TRUE, subject->names->len);

    return wanted != NULL ? (int)(wanted - console->wanted) : -1;
}

static void run_cases(Sitting *sitting)
{
    Subject *subject = sitting->subject;

    for (int first; (first = first_wanted(subject)) >= 0; release(sitting)) {
        sitting->excused = FALSE;
        console_fill(member_number(sitting->request, "fuel"));
        sitting->began = g_get_monotonic_time();

        int status = subject_run(subject, 0, step, sitting);
        const char *printed = subject->printed->str;

        /* A case that never began fails for whatever kept it from that, such as a group's setup. */
        if (sitting->current < 0 && console->wanted[first]) {
            release(sitting);
            console->wanted[first] = FALSE;
            sitting->current = first;
        }
        if (sitting->current >= 0)
            end(sitting, console->starved ? OUTCOME_LOOPED : OUTCOME_FAILED, printed, status);
        else if (status != 0 && !sitting->excused && sitting->held != NULL)
            judge(sitting, OUTCOME_FAILED, printed, status);
        note_loading(sitting);
    }
}

static void run_program(Sitting *sitting)
{
    begin(sitting, 0);

    int status = subject_run(sitting->subject, 0, NULL, NULL);

    end(sitting, outcome_of_program(sitting->subject, status), sitting->subject->printed->str,
        status);
    release(sitting);
}

static void repeat_alone(const Sitting *sitting, guint number)
{
    Subject *subject = sitting->subject;
    json_t *event = event_for(sitting, "alone", number);
    int passes = 0;

    for (int i = 0; i < REPEATS; i++) {
        subject_want(subject, number, number);
        console_fill(member_number(sitting->request, "fuel"));
        passes += outcome_of_run(subject, subject_run(subject, 10 * LONGEST_REPEATED_MS, NULL,
                                                      NULL)) == OUTCOME_PASSED;
    }
    g_bytes_unref(console_take_hits());
    json_object_update_new(event,
                           json_pack("{si si}", "passes", passes, "failures", REPEATS - passes));
    channel_queue(event);
}

static GHashTable *set_of(const json_t *tests)
{
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    size_t i;
    json_t *test;

    json_array_foreach (tests, i, test)
        g_hash_table_add(set, (gpointer)json_string_value(test));
    return set;
}

/* `tests` is NULL for all of them. */
static void sit(const json_t *request, Subject *subject, GHashTable *tests, Hits **loaded)
{
    g_autoptr(GArray) failed = g_array_new(FALSE, FALSE, sizeof(guint));
    Sitting sitting = {request, subject, *loaded, failed, .current = -1};

    subject_want(subject, 0, G_MAXUINT);
    for (guint i = 0; tests != NULL && i < subject->names->len; i++)
        console->wanted[i] = g_hash_table_contains(tests, subject->names->pdata[i]) ||
                             *(const char *)subject->names->pdata[i] == '\0';
    if (subject->has_cases)
        run_cases(&sitting);
    else if (console->wanted[0])
        run_program(&sitting);
    for (guint i = 0; member_flag(request, "repeat") && i < MIN(failed->len, MOST_REPEATED); i++)
        repeat_alone(&sitting, g_array_index(failed, guint, i));
    *loaded = sitting.loaded;
}

/* The top level of each file that goes into a program counts as loaded with it. */
static void note_pages(const Entry *entry, Hits **loaded, json_t *reads)
{
    g_autoptr(GPtrArray) pages = pages_of_entry(entry);

    EACH (const Page, page, pages) {
        const char *relative = session_relative(page->path);

        if (page->file_probe >= 0)
            console->hits[page->file_probe % MOST_PROBES / 32] |= 1U << page->file_probe % 32;
        else if (!snapshot_has(page->path))
            json_array_append_new(reads, channel_string(relative != NULL ? relative : page->path));
        console->hit_words = MAX(console->hit_words, page->file_probe % MOST_PROBES / 32 + 1);
    }

    g_autoptr(GBytes) hits = console_take_hits();

    hits_add(loaded, hits);
}

/* With no test picked, it is to be built. */
static gboolean is_picked(const Entry *entry, const json_t *tests)
{
    size_t i;
    json_t *test;

    json_array_foreach (tests, i, test)
        if (entry_may_have(entry, json_string_value(test)))
            return TRUE;
    return json_array_size(tests) == 0;
}

static Subject *load(const Entry *entry, GError **error)
{
    channel_send(json_pack("{ss ss}", "event", "loading", "file", entry->file));
    return subject_get(entry, FLAVOR_USUAL, error);
}

/* All are listed before any runs, so that the daemon knows what is left if one hangs. */
static GPtrArray *list_subjects(const char *file, const json_t *tests, GError **error)
{
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    json_auto_t *names = json_array();

    EACH (const Entry, entry, recipe_entries_in(session.recipe, file)) {
        if (!is_picked(entry, tests))
            continue;

        Subject *subject = load(entry, error);

        if (subject == NULL)
            return NULL;
        g_ptr_array_add(subjects, subject);
        EACH (const char, name, subject->names)
            json_array_append_new(names, json_string(name));
    }
    channel_queue(json_pack("{ss ss sO}", "event", "listed", "file", file, "tests", names));
    return g_steal_pointer(&subjects);
}

static gboolean run_file(const json_t *request, const json_t *pick, json_t *reads, GError **error)
{
    const char *file = member_text(pick, "file");
    const json_t *tests = json_object_get(pick, "tests");
    g_autoptr(GHashTable) wanted = tests != NULL ? set_of(tests) : NULL;
    g_autoptr(GPtrArray) subjects = list_subjects(file, tests, error);
    g_autoptr(GBytes) loaded = NULL;

    if (subjects == NULL)
        return FALSE;
    EACH (Subject, subject, subjects) {
        /* Another's program may have been built at the same path since. */
        if (subjects->len > 1 && load(subject->entry, error) == NULL)
            return FALSE;
        note_pages(subject->entry, &loaded, reads);
        sit(request, subject, wanted, &loaded);
    }
    channel_queue(
        json_pack("{ss s[s] so}", "event", "loaded", "files", file, "hits", channel_hits(loaded)));
    return TRUE;
}

/* A change to any of these calls for a new recipe, and so for new runners. */
static json_t *recipe_reads(void)
{
    json_t *reads = json_array();
    GVariantIter inputs;
    const char *name;

    g_variant_iter_init(&inputs, session.recipe->inputs);
    while (g_variant_iter_next(&inputs, "(^&ayt)", &name, NULL)) {
        g_autofree char *path = g_strconcat("./", name, NULL);

        json_array_append_new(reads, channel_string(path));
    }
    return reads;
}

json_t *request_run(json_t *request, GError **error)
{
    json_auto_t *reads = recipe_reads();
    size_t i;
    json_t *pick;

    json_array_foreach (json_object_get(request, "files"), i, pick)
        if (!run_file(request, pick, reads, error))
            return NULL;
    return json_pack("{sO}", "reads", reads);
}

json_t *request_warm(json_t *request, GError **error)
{
    size_t i;
    json_t *pick;

    json_array_foreach (json_object_get(request, "files"), i, pick)
        EACH (const Entry, entry, recipe_entries_in(session.recipe, member_text(pick, "file")))
            if (subject_get(entry, FLAVOR_USUAL, error) == NULL)
                return NULL;
    return json_object();
}
