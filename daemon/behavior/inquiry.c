#include "behavior/inquiry.h"

#include "explore/callers.h"
#include "explore/explorer.h"
#include "explore/repertoire.h"
#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"

enum {
    MOST_AT_ONCE = 8, /* alterations that one explorer aims at */
    MOST_GAUGED = 32,
    FIRST_BATCH = 16,
    LARGEST_BATCH = 256,
    BATCH_MS = 40,
    USUAL_MS = 2000,
    LEAST_SCRIPTS = 3000, /* even if those take longer */
    FRUITFUL_MS = 5000,   /* while one of the latest scripts showed something new */
    LATEST = 200,
    STALE_AFTER = 2500, /* scripts that show nothing new */
    SOON_STALE = 1500,
    SHRINK_MS = 40,
    POLISH_MS = 2000,
    MOST_DESCRIBED = 24, /* of one batch */
    MOST_MISPROOFS = 12,
    HELD_FOR = 150, /* scripts that a difference with several suspects waits for one with fewer */
    BETTERED_FOR = 1000, /* scripts that are tried after a crude witness, for one that is not */
    LOST_BY_CHANCE = 2,
    CLEARED_BY = 10, /* inputs on which an alteration alone made no difference */
};

/* The work on some alterations of one file. */
typedef struct {
    const Inquiry *inquiry;
    GPtrArray *own;
    GArray *routines[SIDES], *wanted;
    Duel duel;
    Explorer *explorer;
    json_t *survey; /* of the earlier side */
    GError *error;
    Script *held;        /* the lightest that split the sides, with several suspects */
    GHashTable *detours; /* differences in fuel between the sides */
    guint tried, news, held_at, blamed_at, misproofs;
    gboolean unshared; /* some script was dropped for its signature */
} Session;

static gboolean is_open(const Alteration *alteration)
{
    return alteration->witness == NULL && alteration->pieces->len > 0;
}

static gboolean is_any_open(const Session *session)
{
    EACH (const Alteration, alteration, session->own)
        if (is_open(alteration))
            return TRUE;
    return FALSE;
}

/* A fault may only show that the input was not of the kind that the code is for. */
static gboolean is_crude(Take *const takes[SIDES])
{
    return takes[SIDE_BEFORE]->ending == ENDING_FAULTED ||
           takes[SIDE_AFTER]->ending == ENDING_FAULTED;
}

static gboolean has_crude_witness(const Alteration *alteration)
{
    return alteration->witness != NULL && is_crude(alteration->witness->takes);
}

static gboolean is_over(const Session *session)
{
    gboolean open = FALSE;

    EACH (const Alteration, alteration, session->own) {
        if (session->inquiry->quick && alteration->witness != NULL)
            return TRUE;
        open |= is_open(alteration) || (has_crude_witness(alteration) &&
                                        session->tried < session->blamed_at + BETTERED_FOR);
    }
    return !open || session->error != NULL;
}

static gboolean is_call_of(const json_t *step, const Alteration *alteration)
{
    const Routine *routine = alteration_routine(alteration);

    if (routine->node == NULL)
        return FALSE;

    Text name = routine_called(routine->unit->source, routine->node);

    return text_is(name, step_name(step)) ||
           (json_object_get(step, "name") == NULL &&
            text_is(name, runner_text(json_object_get(step, "on"), "called")));
}

static gboolean calls(const Script *script, const Alteration *alteration, int with_more_than)
{
    EACH_JSON (step, script)
        if ((int)json_array_size(json_object_get(step, "args")) > with_more_than &&
            is_call_of(step, alteration))
            return TRUE;
    return FALSE;
}

static void drop_unshared(Session *session, GPtrArray *scripts)
{
    EACH (const Alteration, alteration, session->inquiry->alterations) {
        for (guint i = scripts->len; alteration->shared_arguments != ANY_ARGUMENTS && i-- > 0;) {
            if (calls(scripts->pdata[i], alteration, alteration->shared_arguments)) {
                g_ptr_array_remove_index(scripts, i);
                session->unshared = TRUE;
            }
        }
    }
}

static GPtrArray *reached_by(const Session *session, Take *const takes[SIDES])
{
    GPtrArray *reached = g_ptr_array_new();

    EACH (Alteration, alteration, session->inquiry->alterations)
        if (alteration_reached(alteration, takes))
            g_ptr_array_add(reached, alteration);
    return reached;
}

/* An object is described by its getters, so one that has changed shows after any call. */
static Alteration *getter_behind(const Session *session, Take *const takes[SIDES])
{
    EACH (Alteration, alteration, session->inquiry->alterations) {
        const Routine *routine = alteration_routine(alteration);
        const Source *source = routine->unit->source;
        const Node *class = routine->node != NULL ? routine_class(routine->node) : NULL;

        if (class != NULL && session->inquiry->alterations->len > 1 &&
            !contrast_beyond(takes[SIDE_BEFORE], takes[SIDE_AFTER],
                             source_text(source, node_child(class, SLOT_NAME)),
                             routine_called(source, routine->node)))
            return alteration;
    }
    return NULL;
}

/* The alterations that a difference would be news about. Where one that is known to have changed
 * explains it, that leaves the one which the script ends with, if the sides agree until then. */
static GPtrArray *suspects_of(const Session *session, const Script *script,
                              Take *const takes[SIDES])
{
    g_autoptr(GPtrArray) reached = reached_by(session, takes);
    GPtrArray *suspects = g_ptr_array_new();
    Alteration *getter = getter_behind(session, takes);
    gboolean is_early =
        contrast_is_early(takes[SIDE_BEFORE], takes[SIDE_AFTER], json_array_size(script) - 1);
    const Alteration *known = NULL;

    if (getter != NULL && !g_ptr_array_find(reached, getter, NULL))
        g_ptr_array_add(reached, getter);
    if (reached->len == 1 && has_crude_witness(reached->pdata[0]) && !is_crude(takes)) {
        g_ptr_array_add(suspects, reached->pdata[0]);
        return suspects;
    }
    EACH (const Alteration, alteration, reached)
        known = alteration->witness != NULL ? alteration : known;
    EACH (Alteration, alteration, reached) {
        gboolean is_called =
            is_call_of(json_array_get(script, json_array_size(script) - 1), alteration) &&
            alteration->alone < CLEARED_BY;

        if (alteration->witness == NULL &&
            (known == NULL || (is_called && known != getter && !is_early)))
            g_ptr_array_add(suspects, alteration);
        else if (alteration->witness == NULL && alteration->reason == NULL)
            alteration->reason = g_strdup_printf("it runs with %s, which changed", known->name);
    }
    /* Then it is due to code that ran as the modules loaded. */
    EACH (Alteration, alteration, session->own)
        if (reached->len == 0 && suspects->len == 0 && is_open(alteration) &&
            alteration->inputs == 0)
            g_ptr_array_add(suspects, alteration);
    return suspects;
}

/* Among several, those that were seen to be harmless alone are not to blame, nor is one that came
 * or went, if the routine that uses it was edited too. */
static int guilt(const Alteration *alteration)
{
    return 2 * (alteration->alone < CLEARED_BY) +
           (alteration->sides[SIDE_BEFORE].unit && alteration->sides[SIDE_AFTER].unit);
}

static void blame(Session *session, Witness *witness)
{
    g_autoptr(GPtrArray) suspects = suspects_of(session, witness->script, witness->takes);
    int most = 0;

    EACH (const Alteration, suspect, suspects)
        most = MAX(most, guilt(suspect));
    EACH (Alteration, suspect, suspects) {
        if (guilt(suspect) < most)
            continue;
        g_clear_pointer(&suspect->witness, witness_unref);
        suspect->witness = witness_ref(witness);
        session->blamed_at = session->tried;
        suspect->inputs += suspect->inputs == 0;
        alteration_cover(suspect, witness->takes);
    }
    if (suspects->len > 0 && session->inquiry->found != NULL)
        session->inquiry->found(session->inquiry->data);
}

/* A smaller script must not lose sight of what is still in question. */
static gboolean keeps_suspect(const Take *before, const Take *after, gpointer suspect)
{
    return suspect == NULL ||
           alteration_reached(suspect, (Take *[]){(Take *)before, (Take *)after});
}

static void prove(Session *session, Script *script, Alteration *suspect)
{
    g_autoptr(Witness) witness =
        duel_prove(&session->duel, script, session->inquiry->quick ? 0 : SHRINK_MS, keeps_suspect,
                   suspect, &session->error);

    if (witness != NULL)
        blame(session, witness);
    else
        session->misproofs++;
}

static void hold(Session *session, Script *script)
{
    if (session->held == NULL)
        session->held_at = session->tried;
    else if (value_weight(script) >= value_weight(session->held))
        return;
    json_decref(session->held);
    session->held = json_incref(script);
}

/* Digests also differ for noise, and for what only one version's objects hold. */
static void examine(Session *session, GPtrArray *splits)
{
    g_auto(Round) round = {0};

    scripts_sort(splits);
    g_ptr_array_set_size(splits, (int)MIN(splits->len, MOST_DESCRIBED));
    if (splits->len == 0 ||
        !duel_perform(&session->duel, splits, (Manner){.describe = TRUE}, &round, &session->error))
        return;
    for (guint i = 0; i < splits->len && !is_over(session); i++) {
        Take *takes[] = {round.takes[0]->pdata[i], round.takes[1]->pdata[i]};
        gboolean is_exact = takes[0]->repeats && takes[1]->repeats;
        Domains domains = contrast_pair(takes[0], takes[1]);

        if (domains == 0 || (domains == 1U << DOMAIN_TERMINATION && session->duel.is_uneven) ||
            session->misproofs >= (is_exact ? 2 * MOST_MISPROOFS : MOST_MISPROOFS))
            continue;

        g_autoptr(GPtrArray) suspects = suspects_of(session, splits->pdata[i], takes);
        Alteration *first = each_at(suspects, 0);

        if (suspects->len > 1 && !session->inquiry->quick)
            hold(session, splits->pdata[i]);
        else if (first != NULL)
            prove(session, splits->pdata[i], alteration_reached(first, takes) ? first : NULL);
    }
}

static void release_held(Session *session)
{
    json_auto_t *script = g_steal_pointer(&session->held);

    if (script != NULL && !is_over(session))
        prove(session, script, NULL);
}

/* Returns whether the script reached code that none had. */
static gboolean tally(Session *session, Take *const takes[SIDES], gboolean split)
{
    g_autoptr(GPtrArray) reached = reached_by(session, takes);
    gboolean covers = FALSE;

    EACH (Alteration, alteration, reached) {
        alteration->inputs++;
        alteration->alone += reached->len == 1 && !split;
        covers |= alteration_cover(alteration, takes);
    }
    return covers;
}

static void tally_loss(const Session *session, Take *const takes[SIDES])
{
    for (Side side = 0; side < SIDES; side++)
        EACH (Alteration, alteration, session->own)
            alteration->lost += takes[side]->ending == ENDING_LOST &&
                                takes[!side]->ending <= ENDING_THREW &&
                                alteration_reached(alteration, takes);
}

/* Where the sides took different paths to the same end, a small change may part them. */
static gboolean is_detour(Session *session, Take *const takes[SIDES])
{
    enum { MOST_DETOURS = 40 };
    guint extra = takes[SIDE_AFTER]->fuel - takes[SIDE_BEFORE]->fuel;

    return extra != 0 && g_hash_table_size(session->detours) < MOST_DETOURS &&
           g_hash_table_add(session->detours, GUINT_TO_POINTER(extra));
}

static gboolean try_batch(Session *session, guint size)
{
    g_autoptr(GPtrArray) scripts = explorer_propose(session->explorer, size);
    g_autoptr(GPtrArray) splits = g_ptr_array_new();
    g_autoptr(GPtrArray) crude = g_ptr_array_new();
    g_auto(Round) round = {0};

    if (scripts->len == 0)
        return FALSE;
    session->tried += scripts->len;
    drop_unshared(session, scripts);
    if (!duel_perform(&session->duel, scripts, (Manner){0}, &round, &session->error))
        return FALSE;
    for (guint i = 0; i < scripts->len; i++) {
        Take *takes[] = {round.takes[0]->pdata[i], round.takes[1]->pdata[i]};
        gboolean split = round_is_split(&round, i, scripts->pdata[i]);
        gboolean covers = contrast_is_possible(takes[0], takes[1]) && tally(session, takes, split);

        if (explorer_learn(session->explorer, scripts->pdata[i], takes[SIDE_AFTER],
                           covers || is_detour(session, takes)))
            session->news = session->tried;
        tally_loss(session, takes);
        if (split)
            g_ptr_array_add(is_crude(takes) ? crude : splits, scripts->pdata[i]);
    }
    examine(session, splits);
    if (is_any_open(session) && !is_over(session))
        examine(session, crude);
    if (session->tried - session->held_at >= HELD_FOR)
        release_held(session);
    return TRUE;
}

/* The longer it took to find what is known, the longer the next find may take. */
static gboolean has_had_enough(const Session *session, GTimeSpan elapsed)
{
    guint stale_after = MIN(SOON_STALE + 3 * session->news, STALE_AFTER);

    if (session->inquiry->patience != 0)
        return elapsed >= session->inquiry->patience;
    EACH (const Alteration, alteration, session->own)
        if (is_open(alteration) && alteration_covered(alteration) < alteration->pieces->len)
            stale_after = STALE_AFTER;

    guint ms = session->tried - session->news < LATEST && !session->inquiry->quick ? FRUITFUL_MS
                                                                                   : USUAL_MS;

    return session->tried - session->news > stale_after ||
           (elapsed >= ms * G_TIME_SPAN_MILLISECOND && session->tried >= LEAST_SCRIPTS);
}

static void explore(Session *session)
{
    const Inquiry *inquiry = session->inquiry;
    gint64 now = g_get_monotonic_time();
    gint64 began = now;

    for (guint size = FIRST_BATCH; !is_over(session) && try_batch(session, size);) {
        gint64 took = g_get_monotonic_time() - now;

        now += took;
        size = CLAMP(size * BATCH_MS * G_TIME_SPAN_MILLISECOND / (took + 1), FIRST_BATCH,
                     MIN(2 * size, LARGEST_BATCH));
        if (now >= inquiry->until || has_had_enough(session, now - began))
            break;
    }
    release_held(session);
    g_debug("tried %u scripts, the last new one at %u; %u differences did not last", session->tried,
            session->news, session->misproofs);
}

/* A witness is shown as soon as it is found, and made as small as it can be afterwards. */
static void polish(Session *session)
{
    EACH (Alteration, alteration, session->own) {
        g_autoptr(Witness) rough = alteration->witness ? witness_ref(alteration->witness) : NULL;

        if (rough == NULL || !rough->hurried || session->error != NULL ||
            g_get_monotonic_time() >= session->inquiry->until)
            continue;

        g_autoptr(Witness) smooth = duel_prove(
            &session->duel, rough->script, POLISH_MS, keeps_suspect,
            alteration_reached(alteration, rough->takes) ? alteration : NULL, &session->error);

        if (smooth != NULL) {
            witness_unref(alteration->witness);
            alteration->witness = g_steal_pointer(&smooth);
        }
    }
}

/* Both sides load at once. */
static void open_side(guint index, gpointer data)
{
    Session *session = data;
    const Grounds *grounds = session->inquiry->grounds;
    const GArray *routines = session->routines[SIDE_AFTER];
    Aim aim = {routines, session->wanted, .others = session->routines[SIDE_BEFORE]};

    if (index == 0)
        session->explorer =
            explorer_new(grounds, session->duel.stages[SIDE_AFTER], &aim, &session->error);
    else if (aim.others->len > 0)
        session->survey = stage_survey(
            session->duel.stages[SIDE_BEFORE],
            json_pack("[o]",
                      runner_string(g_array_index(aim.others, Routine, 0).unit->source->path)),
            callers_tests(grounds, routines), NULL);
}

static char *explain(const Session *session, const Alteration *alteration)
{
    const char *path = alteration_routine(alteration)->unit->source->path;
    const char *earlier = runner_text(json_object_get(session->survey, "errors"), path);

    if (alteration_routine(alteration)->node == NULL)
        return g_strdup("code outside any function changed, and no function is known to use it");
    if (alteration->pieces->len == 0)
        return g_strdup("darn cannot instrument it");
    if (session->error != NULL)
        return g_strdup(session->error->message);
    if (*earlier != '\0')
        return g_strdup_printf("the earlier version of its module does not load: %s", earlier);
    if (alteration->sides[SIDE_AFTER].unit == NULL)
        return g_strdup("it is gone, and nothing that is left did its work");
    if (session->explorer != NULL && explorer_obstacle(session->explorer) != NULL)
        return g_strdup(explorer_obstacle(session->explorer));
    if (alteration->sides[SIDE_BEFORE].unit == NULL)
        return g_strdup("it is new, so there is nothing to compare it with");
    if (alteration->shared_arguments != ANY_ARGUMENTS && session->unshared)
        return g_strdup("its parameters changed, and no call that both versions take reached it");
    return g_strdup_printf("none of %u inputs reached the edited code and ran on both versions",
                           session->tried);
}

static void conclude(const Session *session)
{
    EACH (Alteration, alteration, session->own) {
        const Routine *routine = &alteration->sides[SIDE_AFTER];

        if (alteration->alone >= CLEARED_BY)
            g_clear_pointer(&alteration->reason, g_free);
        if (alteration->lost > LOST_BY_CHANCE && alteration->reason == NULL)
            alteration->reason =
                g_strdup_printf("on %u inputs only one version came to an end", alteration->lost);
        if (alteration->inputs == 0 && alteration->reason == NULL)
            alteration->reason = explain(session, alteration);
        if (session->explorer == NULL || routine->node == NULL)
            continue;

        g_autoptr(GPtrArray) best = explorer_best(session->explorer, routine);

        if (alteration->witness != NULL)
            g_ptr_array_insert(best, 0, json_incref(alteration->witness->script));
        repertoire_keep(session->inquiry->grounds, routine, best);
    }
}

static void take_aim(Session *session)
{
    session->wanted = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (Side side = 0; side < SIDES; side++)
        session->routines[side] = g_array_new(FALSE, FALSE, sizeof(Routine));
    EACH (const Alteration, alteration, session->own) {
        for (Side side = 0; side < SIDES && is_open(alteration); side++)
            if (alteration->sides[side].node != NULL)
                g_array_append_val(session->routines[side], alteration->sides[side]);
        for (guint i = 0; i < alteration->pieces->len; i++) {
            const Piece *piece = &g_array_index(alteration->pieces, Piece, i);

            if (piece->side == SIDE_AFTER)
                g_array_append_vals(session->wanted, piece->probes->data, piece->probes->len);
        }
    }
}

/* Returns whether nothing got in its way. */
static gboolean hold_session(const Inquiry *inquiry, GPtrArray *own, Stage *stages[SIDES])
{
    g_autoptr(GHashTable) detours = g_hash_table_new(NULL, NULL);
    Session session = {inquiry, own, .duel = {.stages = {stages[0], stages[1]}},
                       .detours = detours};

    take_aim(&session);
    if (session.routines[SIDE_AFTER]->len > 0)
        parallel(SIDES, open_side, &session);
    if (session.explorer != NULL)
        explore(&session);
    if (!inquiry->quick)
        polish(&session);
    conclude(&session);

    gboolean clear = session.error == NULL || session.error->code == DARN_ERROR_BROKEN;

    g_clear_pointer(&session.explorer, explorer_free);
    g_clear_error(&session.error);
    json_decref(session.survey);
    g_array_unref(session.wanted);
    for (Side side = 0; side < SIDES; side++)
        g_array_unref(session.routines[side]);
    return clear;
}

static const Source *source_of(const Alteration *alteration)
{
    return alteration_routine(alteration)->unit->source;
}

static const char *refusal(const Inquiry *inquiry, const Source *source, int project)
{
    if (source->language->scripting == NULL)
        return "darn does not generate inputs for this language";
    if (project < 0)
        return "no project of the workspace can load its file";
    if (g_get_monotonic_time() >= inquiry->until || budget_spent(&inquiry->grounds->budget))
        return "the time ran out; `darn changes --timeout 300` gives it longer";
    return stage_refusal(inquiry->grounds->pools->pdata[project]);
}

static void close_stages(Stage *stages[SIDES])
{
    for (Side side = 0; side < SIDES; side++)
        g_clear_pointer(&stages[side], stage_free);
}

static void open_stages(const Inquiry *inquiry, int project, Stage *stages[SIDES])
{
    static const Use uses[SIDES] = {USE_CONTRAST, USE_EXPLORE};
    const Grounds *grounds = inquiry->grounds;

    close_stages(stages);
    for (Side side = 0; side < SIDES; side++)
        stages[side] = stage_new(grounds->pools->pdata[project], uses[side],
                                 inquiry->editions[side], &grounds->budget);
}

/* On the altered routines, then on those that decide whether they are called. */
static void set_gauges(const Inquiry *inquiry)
{
    Edition *edition = inquiry->editions[SIDE_AFTER];
    g_autoptr(GArray) altered = g_array_new(FALSE, FALSE, sizeof(Routine));

    EACH (const Alteration, alteration, inquiry->alterations)
        if (alteration->sides[SIDE_AFTER].node != NULL && altered->len < MOST_GAUGED)
            g_array_append_val(altered, alteration->sides[SIDE_AFTER]);

    g_autoptr(GArray) routines = callers_gather(inquiry->grounds, edition, altered);

    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);

        /* A gauge in another file would have that compiled anew. */
        if (i < altered->len || routine->unit == g_array_index(routines, Routine, 0).unit)
            edition_gauge(edition, routine->unit, routine->node);
    }
}

gboolean inquire(const Inquiry *inquiry)
{
    const GPtrArray *all = inquiry->alterations;
    Stage *stages[SIDES] = {NULL};
    gboolean whole = TRUE;
    gboolean enough = FALSE;
    int staged = -1;

    set_gauges(inquiry);
    for (guint next = 0; next < all->len && !enough;) {
        const Source *source = source_of(all->pdata[next]);
        int project = grounds_project(inquiry->grounds, source->path);
        const char *refused = refusal(inquiry, source, project);
        g_autoptr(GPtrArray) own = g_ptr_array_new();

        while (next < all->len && own->len < MOST_AT_ONCE &&
               g_str_equal(source_of(all->pdata[next])->path, source->path))
            g_ptr_array_add(own, all->pdata[next++]);
        if (refused == NULL && project != staged)
            open_stages(inquiry, staged = project, stages);
        if (refused == NULL)
            whole &= hold_session(inquiry, own, stages);
        EACH (Alteration, alteration, own) {
            if (refused != NULL && alteration->inputs == 0)
                alteration->reason = g_strdup(refused);
            enough |= inquiry->quick && alteration->witness != NULL;
        }
    }
    close_stages(stages);
    return whole && g_get_monotonic_time() < inquiry->until &&
           !budget_spent(&inquiry->grounds->budget);
}
