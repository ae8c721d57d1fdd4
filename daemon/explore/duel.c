#include "explore/duel.h"

#include <math.h>

#include "explore/shrink.h"
#include "model/each.h"
#include "model/parallel.h"

enum {
    REPEATS = 6,
    MOST_RELOADS = 3,
    ENDLESS_SHRINK_MS = 1500,
    MOST_DESCRIBED = 3, /* of one batch of smaller scripts */

    /* With a greater number in it, a script that does not finish may only be slow. */
    MODEST = 1000,
};

typedef struct {
    Duel *duel;
    const GPtrArray *scripts;
    Manner manner;
    Round *round;
    GError *errors[SIDES];
} Bout;

/* What a smaller script has to show. */
typedef struct {
    Duel *duel;
    Ending endings[SIDES];
    Domains domains;
    WitnessTest keeps;
    gpointer data;
    GError *error;
} Standard;

void round_clear(Round *round)
{
    for (Side side = 0; side < SIDES; side++)
        g_clear_pointer(&round->takes[side], g_ptr_array_unref);
}

Witness *witness_ref(Witness *witness)
{
    return g_rc_box_acquire(witness);
}

static void witness_clear(gpointer data)
{
    Witness *witness = data;

    json_decref(witness->script);
    for (Side side = 0; side < SIDES; side++)
        take_free(witness->takes[side]);
}

void witness_unref(Witness *witness)
{
    g_rc_box_release_full(witness, witness_clear);
}

static void perform_side(guint side, gpointer data)
{
    Bout *bout = data;

    bout->round->takes[side] =
        stage_perform(bout->duel->stages[side], bout->scripts, bout->manner, &bout->errors[side]);
}

/* Names each object's class for the contrast, unless the class is new, gone or renamed. */
static void name_classes(json_t *value, const Edition *own, const Edition *other)
{
    const char *type = runner_text(value, "type");
    const char *simple = strrchr(type, '.') != NULL ? strrchr(type, '.') + 1 : type;
    const char *key;
    json_t *member;

    EACH_JSON (item, value)
        name_classes(item, own, other);
    json_object_foreach (value, key, member)
        name_classes(member, own, other);
    if (value_is(value, "instance") && *simple != '\0' && strchr(simple, '$') == NULL &&
        !edition_owns_name(own, other, text_of(simple)))
        json_object_set_new(value, "class", json_string(simple));
}

gboolean duel_perform(Duel *duel, const GPtrArray *scripts, Manner manner, Round *round,
                      GError **error)
{
    Bout bout = {duel, scripts, manner, round, {NULL}};

    round_clear(round);
    parallel(SIDES, perform_side, &bout);
    if (bout.errors[SIDE_AFTER] != NULL) {
        g_clear_error(&bout.errors[SIDE_BEFORE]);
        g_propagate_error(error, bout.errors[SIDE_AFTER]);
    } else if (bout.errors[SIDE_BEFORE] != NULL) {
        g_propagate_prefixed_error(error, bout.errors[SIDE_BEFORE], "in the earlier version, ");
    }
    if (round->takes[SIDE_BEFORE] == NULL || round->takes[SIDE_AFTER] == NULL)
        return FALSE;
    for (Side side = 0; side < SIDES && manner.describe; side++)
        EACH (Take, take, round->takes[side])
            name_classes(take->account, stage_edition(duel->stages[side]),
                         stage_edition(duel->stages[!side]));
    return TRUE;
}

static gboolean is_modest(const json_t *value)
{
    const char *key;
    json_t *member;

    EACH_JSON (item, value)
        if (!is_modest(item))
            return FALSE;
    json_object_foreach ((json_t *)value, key, member)
        if (!is_modest(member))
            return FALSE;
    return fabs(json_number_value(value)) <= MODEST;
}

static Take *take_at(const Round *round, Side side, guint index)
{
    return round->takes[side]->pdata[index];
}

gboolean round_is_split(const Round *round, guint index, const Script *script)
{
    const Take *before = take_at(round, SIDE_BEFORE, index);
    const Take *after = take_at(round, SIDE_AFTER, index);

    return contrast_is_possible(before, after) && before->digest != after->digest &&
           ((before->ending != ENDING_LOOPED && after->ending != ENDING_LOOPED) ||
            is_modest(script));
}

/* Adds the takes of some performances of one script to a round. */
static gboolean repeat(Duel *duel, Script *script, guint times, Manner manner, Round *round,
                       GError **error)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    g_auto(Round) more = {0};

    while (scripts->len < times)
        g_ptr_array_add(scripts, script);
    manner.describe = TRUE;
    manner.varied = times > 1;
    if (!duel_perform(duel, scripts, manner, &more, error))
        return FALSE;
    for (Side side = 0; side < SIDES; side++) {
        if (round->takes[side] == NULL)
            round->takes[side] = g_steal_pointer(&more.takes[side]);
        else
            g_ptr_array_extend_and_steal(round->takes[side], g_steal_pointer(&more.takes[side]));
    }
    return TRUE;
}

static Domains domains_of(const Round *round)
{
    return contrast(round->takes[SIDE_BEFORE], round->takes[SIDE_AFTER]);
}

static gboolean is_exact(const Round *round)
{
    return take_at(round, SIDE_BEFORE, 0)->repeats && take_at(round, SIDE_AFTER, 0)->repeats;
}

static gboolean is_like(const Standard *standard, const Round *round, guint index,
                        const Script *script)
{
    const Take *before = take_at(round, SIDE_BEFORE, index);
    const Take *after = take_at(round, SIDE_AFTER, index);

    return round_is_split(round, index, script) &&
           (before->ending <= MAX(standard->endings[SIDE_BEFORE], ENDING_THREW)) &&
           (after->ending <= MAX(standard->endings[SIDE_AFTER], ENDING_THREW)) &&
           (standard->keeps == NULL || standard->keeps(before, after, standard->data));
}

static int judge(const GPtrArray *scripts, gpointer data)
{
    Standard *standard = data;
    g_auto(Round) round = {0};
    guint described = 0;

    if (standard->error != NULL ||
        !duel_perform(standard->duel, scripts, (Manner){0}, &round, &standard->error))
        return -1;
    for (guint i = 0; i < scripts->len && described < MOST_DESCRIBED; i++) {
        g_auto(Round) closer = {0};

        if (!is_like(standard, &round, i, scripts->pdata[i]))
            continue;

        gboolean exact =
            take_at(&round, SIDE_BEFORE, i)->repeats && take_at(&round, SIDE_AFTER, i)->repeats;

        described++;
        if (!repeat(standard->duel, scripts->pdata[i], exact ? 1 : REPEATS / 2, (Manner){0},
                    &closer, &standard->error))
            return -1;
        if ((domains_of(&closer) & standard->domains) == standard->domains)
            return (int)i;
    }
    return -1;
}

static gboolean repeats_exactly(const Round *one, const Round *other)
{
    for (Side side = 0; side < SIDES; side++)
        if (take_at(one, side, 0)->digest != take_at(other, side, 0)->digest)
            return FALSE;
    return is_exact(one) && is_exact(other);
}

/* Freshly loaded code owes nothing to earlier scripts. Unless it does just what the code loaded
 * before did, another load shows what differs from one to the next. */
static Witness *confirm(Duel *duel, Script *script, Domains expected, GError **error)
{
    Manner manner = {.fresh = TRUE, .patient = (expected & 1U << DOMAIN_TERMINATION) != 0};
    g_auto(Round) earlier = {0};
    g_auto(Round) round = {0};

    if (!repeat(duel, script, 1, (Manner){0}, &earlier, error) ||
        !repeat(duel, script, 1, manner, &round, error) || domains_of(&round) == 0)
        return NULL;
    if (!manner.patient && !repeats_exactly(&earlier, &round) &&
        !repeat(duel, script, is_exact(&round) ? 1 : REPEATS, manner, &round, error))
        return NULL;
    if (domains_of(&round) == 0)
        return NULL;

    Witness *witness = g_rc_box_new0(Witness);

    witness->script = json_incref(script);
    witness->domains = domains_of(&round);
    for (Side side = 0; side < SIDES; side++)
        witness->takes[side] = g_ptr_array_steal_index(round.takes[side], 0);
    return witness;
}

Witness *duel_prove(Duel *duel, Script *script, guint shrink_ms, WitnessTest keeps, gpointer data,
                    GError **error)
{
    g_auto(Round) round = {0};

    if (!repeat(duel, script, 1, (Manner){0}, &round, error))
        return NULL;

    Domains first = domains_of(&round);

    if (first == 0 ||
        !repeat(duel, script, is_exact(&round) ? 1 : REPEATS, (Manner){0}, &round, error))
        return NULL;

    Domains domains = domains_of(&round);

    /* With no clock or chance in it, what varied is state that the modules keep. */
    if (domains == 0)
        return is_exact(&round) && duel->reloads++ < MOST_RELOADS
                   ? confirm(duel, script, first, error)
                   : NULL;

    Standard standard = {
        duel,    {take_at(&round, SIDE_BEFORE, 0)->ending, take_at(&round, SIDE_AFTER, 0)->ending},
        domains, keeps,
        data,    NULL};

    /* Where one version is merely slow, the smallest input that outlasts the usual fuel will
     * finish with more. */
    gboolean endless = (domains & 1U << DOMAIN_TERMINATION) != 0;
    gint64 until = g_get_monotonic_time() +
                   (endless ? ENDLESS_SHRINK_MS : shrink_ms) * G_TIME_SPAN_MILLISECOND;
    json_auto_t *small = shrink(script, judge, &standard, until);
    gboolean hurried = g_get_monotonic_time() >= until;

    if (standard.error != NULL) {
        g_propagate_error(error, standard.error);
        return NULL;
    }

    Witness *witness = endless && hurried ? NULL : confirm(duel, small, domains, error);

    duel->is_uneven |= endless && witness == NULL;
    if (witness != NULL)
        witness->hurried = hurried;
    return witness;
}
