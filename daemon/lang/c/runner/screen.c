/* `screen`. Each run is a new fork, so no variant leaves anything in memory for the next. Only the
 * files that it writes can, which the original's last run would show. */
#include <string.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/outcome.h"
#include "lang/c/runner/schemata.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

enum {
    PATIENT_FUEL = 50,
    LEAST_PATIENT_FUEL = 10 * 1000 * 1000, /* a program may stop at the first of all its checks */
    PATIENT_TIME = 3,
    ORIGINAL_TIME = 20, /* the daemon does not time the original */
    START_MS = 100,
    FREE_FUEL = 30 * 1000, /* takes about as long to spend as a fork does */
    FUEL_AROUND_CASE = 10 * 1000 * 1000,
};

/* What is known of one variant. */
typedef struct {
    gboolean out;        /* of the running */
    gboolean unrepaired; /* it fails a trial that the original fails too */
    guint changed;       /* passing trials on which it took another path than the original */
    Hits *usual, *own;   /* what the original reached on those that it met, and what it did */
} Standing;

typedef struct {
    Outcome outcome;
    gint64 progress;
    Hits *hits;
} Run;

typedef struct {
    const json_t *variants;
    Standing *standings;
    Hits *reached;
    guint runs;
    gboolean steady;

    /* Of the trial in hand. */
    const json_t *trial;
    guint index;
    Subject *subject;
    Run control;
    gboolean shares; /* runs between variants */
} Screening;

static void run_clear(Run *run)
{
    g_clear_pointer(&run->hits, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static Run run_once(Screening *screening, gint64 fuel, gint64 ms)
{
    Subject *subject = screening->subject;

    fuel += FREE_FUEL;
    console_fill(subject->has_cases ? fuel + FUEL_AROUND_CASE : fuel);
    console->case_fuel = fuel;

    int status = subject_run(subject, (guint)ms + START_MS, NULL, NULL);
    Run run = {outcome_of_run(subject, status), G_MININT64, console_take_hits()};

    if (run.outcome == OUTCOME_FAILED && member_flag(screening->trial, "fails"))
        run.progress = outcome_progress(outcome_last_case(subject->printed->str), status);
    hits_add(&screening->reached, run.hits);
    return run;
}

static Run run_original(Screening *screening)
{
    channel_queue(json_pack("{ss si}", "event", "trying", "trial", screening->index));
    channel_send(json_pack("{ss}", "event", "loading"));
    return run_once(screening, member_number(screening->trial, "fuel"),
                    ORIGINAL_TIME * member_number(screening->trial, "ms"));
}

static void set_sites(const json_t *variant, gboolean on)
{
    const json_t *sites = json_object_get(variant, "sites");

    for (size_t i = 0; i + 1 < json_array_size(sites); i += 2)
        console->choices[json_integer_value(json_array_get(sites, i)) % MOST_SITES] =
            on ? json_integer_value(json_array_get(sites, i + 1)) : 0;
}

static const char *name_of(const Screening *screening, const Run *run)
{
    static const char *const names[] = {"passed", "failed", "failed", "looped", "timeout"};
    gint64 before = screening->control.progress;

    return run->outcome == OUTCOME_FAILED && before != G_MININT64 && run->progress > before
               ? "further"
               : names[run->outcome];
}

static void note_path(Standing *standing, Hits *usual, Hits *own)
{
    standing->changed += !g_bytes_equal(usual, own);
    hits_add(&standing->usual, usual);
    hits_add(&standing->own, own);
}

/* Takes `settled`. With no run, they are invalid. */
static void report(Screening *screening, json_t *settled, const Run *run)
{
    gboolean fails = member_flag(screening->trial, "fails");
    size_t i;
    json_t *index;

    json_array_foreach (settled, i, index) {
        Standing *standing = &screening->standings[json_integer_value(index)];

        if (run == NULL || run->outcome != OUTCOME_PASSED)
            *(fails && run != NULL ? &standing->unrepaired : &standing->out) = TRUE;
        else if (!fails && screening->control.hits != NULL)
            note_path(standing, screening->control.hits, run->hits);
    }
    channel_queue(json_pack("{ss si so ss}", "event", "verdict", "trial", screening->index,
                            "variants", settled, "outcome",
                            run != NULL ? name_of(screening, run) : "invalid"));
}

/* Those that parted at one visit, and alike, have agreed so far and make a convoy of their own. */
static json_t *regroup(const GArray *convoy, GQueue *convoys)
{
    g_autoptr(GHashTable) by_parting = g_hash_table_new(NULL, NULL);
    json_t *settled = json_array();

    for (guint i = 0; i < convoy->len; i++) {
        guint index = g_array_index(convoy, guint, i);
        gpointer parting = GSIZE_TO_POINTER(i > 0 ? console->convoy[i].parting : 0);

        if (parting == NULL) {
            json_array_append_new(settled, json_integer(index));
            continue;
        }
        if (!g_hash_table_contains(by_parting, parting)) {
            g_queue_push_head(convoys, g_array_new(FALSE, FALSE, sizeof(guint)));
            g_hash_table_insert(by_parting, parting, g_queue_peek_head(convoys));
        }
        g_array_append_val(g_hash_table_lookup(by_parting, parting), index);
    }
    return settled;
}

static void run_convoy(Screening *screening, const GArray *convoy, GQueue *convoys)
{
    guint first = g_array_index(convoy, guint, 0);
    const json_t *variant = json_array_get(screening->variants, first);
    gboolean patient = member_flag(variant, "patient");
    gint64 fuel = member_number(screening->trial, "fuel");

    console->convoy_size = convoy->len;
    for (guint i = 0; i < convoy->len; i++)
        console->convoy[i] = (Member){g_array_index(convoy, guint, i), 0};
    /* The clock is the runner's own. The daemon's is ten times slower after the second event. */
    channel_queue(
        json_pack("{ss si si}", "event", "trying", "variant", first, "trial", screening->index));
    channel_send(json_pack("{ss}", "event", "loading"));
    set_sites(variant, TRUE);

    g_auto(Run) run =
        run_once(screening, patient ? MAX(fuel * PATIENT_FUEL, LEAST_PATIENT_FUEL) : fuel,
                 member_number(screening->trial, "ms") * (patient ? PATIENT_TIME : 1));

    set_sites(variant, FALSE);
    screening->runs++;
    report(screening, regroup(convoy, convoys), &run);
}

/* Whether the original came by none of its sites, as in code that is compiled out. */
static gboolean is_unreached(const Screening *screening, const json_t *variant)
{
    const json_t *sites = json_object_get(variant, "sites");

    for (size_t i = 0; i < json_array_size(sites); i += 2)
        if (console->visited[json_integer_value(json_array_get(sites, i)) % MOST_SITES])
            return FALSE;
    return json_array_size(sites) > 0 && screening->control.hits != NULL &&
           screening->control.outcome <= OUTCOME_FAILED;
}

static void enlist(const Screening *screening, guint index, GHashTable *open, GQueue *convoys)
{
    const json_t *variant = json_array_get(screening->variants, index);
    gboolean shares = screening->shares && member_flag(variant, "pure");
    g_autofree char *sites = shares ? json_dumps(json_object_get(variant, "sites"), 0) : NULL;
    gpointer key =
        shares ? HASH_KEY(hash_add_string(member_flag(variant, "patient"), sites)) : NULL;
    GArray *convoy = shares ? g_hash_table_lookup(open, key) : NULL;

    if (convoy == NULL || convoy->len == MOST_MEMBERS) {
        convoy = g_array_new(FALSE, FALSE, sizeof(guint));
        g_queue_push_tail(convoys, convoy);
        g_hash_table_insert(open, key, convoy);
    }
    g_array_append_val(convoy, index);
}

/* The trial's variants that are still to be run on it. */
static GArray *entrants(Screening *screening)
{
    const json_t *listed = json_object_get(screening->trial, "variants");
    size_t all = json_array_size(screening->variants);
    GArray *indexes = g_array_new(FALSE, FALSE, sizeof(guint));

    for (size_t i = 0; i < (listed != NULL ? json_array_size(listed) : all); i++) {
        guint index = listed != NULL ? (size_t)json_integer_value(json_array_get(listed, i)) : i;

        if (index < all && !screening->standings[index].out &&
            !(screening->standings[index].unrepaired && member_flag(screening->trial, "fails")))
            g_array_append_val(indexes, index);
    }
    return indexes;
}

/* FALSE for a trial that the original should pass, and does not. */
static gboolean take_control(Screening *screening)
{
    run_clear(&screening->control);
    screening->control.progress = G_MININT64;
    if (member_flag(screening->trial, "trusted"))
        return TRUE;
    memset(console->visited, 0, sizeof console->visited);
    screening->control = run_original(screening);
    return member_flag(screening->trial, "fails") || screening->control.outcome == OUTCOME_PASSED;
}

static void check_steadiness(Screening *screening)
{
    g_auto(Run) again = run_original(screening);

    screening->steady &= again.outcome == screening->control.outcome;
}

static void run_entrants(Screening *screening, const GArray *indexes)
{
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    GQueue convoys = G_QUEUE_INIT;

    for (guint i = 0; i < indexes->len; i++) {
        guint index = g_array_index(indexes, guint, i);
        const json_t *variant = json_array_get(screening->variants, index);

        if (schemata_is_invalid(variant, index))
            report(screening, json_pack("[i]", index), NULL);
        else if (is_unreached(screening, variant))
            report(screening, json_pack("[i]", index), &screening->control);
        else
            enlist(screening, index, open, &convoys);
    }
    for (GArray *convoy; (convoy = g_queue_pop_head(&convoys)) != NULL; g_array_unref(convoy))
        run_convoy(screening, convoy, &convoys);
}

/* A sanitizer would end the run for a fault of any variant in it. */
static gboolean is_sanitized(const Entry *entry)
{
    EACH (const Step, program, entry->programs)
        if (step_has_word(program, "-fsanitize=*"))
            return TRUE;
    return FALSE;
}

static gboolean hold(Screening *screening, GError **error)
{
    g_autoptr(GArray) indexes = entrants(screening);
    g_autoptr(GError) failure = NULL;
    guint number = 0;

    if (indexes->len == 0)
        return TRUE;
    channel_send(json_pack("{ss}", "event", "loading"));
    screening->subject = subject_find(member_text(screening->trial, "file"),
                                      member_text(screening->trial, "test"), &number, &failure);
    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (screening->subject == NULL)
        return TRUE;
    screening->shares = !is_sanitized(screening->subject->entry);
    subject_want(screening->subject, member_flag(screening->trial, "after") ? 0 : number, number);
    if (!take_control(screening))
        return TRUE;
    run_entrants(screening, indexes);
    if (screening->index == 0 && screening->control.hits != NULL &&
        screening->control.outcome <= OUTCOME_FAILED)
        check_steadiness(screening);
    return TRUE;
}

static json_t *take_paths(const Screening *screening)
{
    json_t *paths = json_array();

    for (size_t i = 0; i < json_array_size(screening->variants); i++) {
        Standing *standing = &screening->standings[i];
        g_autoptr(GBytes) usual = standing->usual;
        g_autoptr(GBytes) own = standing->own;
        g_autoptr(GBytes) lost = hits_without(usual, own);

        if (usual != NULL && !standing->out)
            json_array_append_new(paths,
                                  json_pack("{si si sb}", "variant", (int)i, "changed",
                                            standing->changed, "deadens", hits_count(lost) > 0));
    }
    return paths;
}

json_t *request_screen(json_t *request, GError **error)
{
    const json_t *variants = json_object_get(request, "variants");
    g_autofree Standing *standings = g_new0(Standing, json_array_size(variants));
    Screening screening = {variants, standings, .steady = TRUE};
    gboolean built = TRUE;

    schemata_focus(request);
    while (built && (screening.trial = json_array_get(json_object_get(request, "trials"),
                                                      screening.index)) != NULL) {
        built = hold(&screening, error);
        screening.index++;
    }
    run_clear(&screening.control);

    g_autoptr(GBytes) reached = screening.reached;
    json_auto_t *paths = take_paths(&screening);

    return built ? json_pack("{si so sb sO}", "runs", screening.runs, "hits", channel_hits(reached),
                             "steady", screening.steady, "paths", paths)
                 : NULL;
}
