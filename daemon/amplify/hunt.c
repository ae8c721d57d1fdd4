/* Shares the search's time among routines and runners. chase.c searches one routine. */
#include "amplify/chase.h"
#include "explore/repertoire.h"
#include "model/each.h"
#include "model/parallel.h"

enum {
    ROUTINES_FOR_A_RUNNER = 3,
    MOST_WHOLLY_GAUGED = 3, /* routines; each gauge makes every take longer */
    PASSES = 3,
};

typedef struct {
    Field field;
    Edition *edition;
    GPtrArray *parties; /* of this pass; each a GPtrArray of the Misses that are pursued together */
    GPtrArray *hurried; /* those whose share of the time ran out */
    guint next, runners;
    gboolean is_first_pass;
    gint64 deadline;
} Roster;

static gboolean is_open(const Roster *roster, const GPtrArray *party)
{
    EACH (const Miss, miss, party)
        if (miss->quest->finds->len == 0 || (miss->quest->goal->named && roster->is_first_pass))
            return TRUE;
    return FALSE;
}

/* The next party that is still open, and its share of the time that is left. */
static GPtrArray *next_party(Roster *roster, GTimeSpan *slice)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&roster->field.lock);
    guint left = 0;

    while (roster->next < roster->parties->len &&
           !is_open(roster, roster->parties->pdata[roster->next]))
        roster->next++;
    for (guint i = roster->next; i < roster->parties->len; i++)
        left += is_open(roster, roster->parties->pdata[i]);
    *slice = MIN(roster->field.hunt->each, (roster->deadline - g_get_monotonic_time()) *
                                               MIN(roster->runners, left) / MAX(left, 1));
    return *slice > 0 || (roster->next == 0 && roster->is_first_pass)
               ? each_at(roster->parties, roster->next++)
               : NULL;
}

static void work(guint index G_GNUC_UNUSED, gpointer data)
{
    Roster *roster = data;
    const Hunt *hunt = roster->field.hunt;
    g_auto(Venue) venue = {0};
    GPtrArray *party;
    GTimeSpan slice;

    while (!budget_spent(&hunt->grounds->budget) && (party = next_party(roster, &slice)) != NULL) {
        const Quest *first = party_leader(&roster->field, party);
        Stage *stage = venue_stage(&venue, hunt->grounds, first, roster->edition);
        ChaseEnd end = chase(&roster->field, party, stage, slice);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&roster->field.lock);

        if (end == CHASE_FAILED)
            venue_clear(&venue);
        if (end == CHASE_TIMED_OUT && slice < hunt->each)
            g_ptr_array_add(roster->hurried, party);
    }
}

static void explain(const Roster *roster)
{
    g_auto(Venue) venue = {0};

    EACH (const Miss, miss, roster->field.misses) {
        Quest *quest = miss->quest;

        if (quest->finds->len > 0 || quest->bystander ||
            (quest->reason != NULL && miss->script == NULL) ||
            budget_spent(&roster->field.hunt->grounds->budget))
            continue;
        miss_explain(miss, venue_stage(&venue, roster->field.hunt->grounds, quest, roster->edition),
                     roster->field.misses->len);
    }
}

/* Those of one routine go together, but each duel needs a rival of its own. */
static GPtrArray *form_parties(const GPtrArray *misses)
{
    GPtrArray *parties = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_routine = g_hash_table_new(NULL, NULL);

    EACH (Miss, miss, misses) {
        gconstpointer key = miss->quest->duels ? (gconstpointer)miss : miss->quest->routine.node;
        GPtrArray *party = g_hash_table_lookup(by_routine, key);

        if (miss->quest->bystander)
            continue;
        if (party == NULL) {
            party = g_ptr_array_new();
            g_hash_table_insert(by_routine, (gpointer)key, party);
            g_ptr_array_add(parties, party);
        }
        g_ptr_array_add(party, miss);
    }
    return parties;
}

/* Gauges are few, so the goals' own comparisons come first. */
static Edition *gauged_edition(const Hunt *hunt, const GPtrArray *quests)
{
    Edition *edition = edition_new(hunt->grounds->codebase);
    g_autoptr(GHashTable) routines = g_hash_table_new(NULL, NULL);

    EACH (const Quest, quest, quests) {
        const Node *node = quest->goal->node;

        if (quest->bystander)
            continue;
        g_hash_table_add(routines, (gpointer)quest->routine.node);
        if (!node_is(node, IS(FUNCTION)) && !node_has(node, NODE_STATEMENT))
            edition_gauge(edition, quest->goal->unit, node);
    }
    EACH (const Quest, quest, quests)
        if (!quest->bystander && g_hash_table_size(routines) <= MOST_WHOLLY_GAUGED)
            edition_gauge(edition, quest->routine.unit, quest->routine.node);
    edition_scene(edition);
    return edition;
}

void quests_hunt(const Hunt *hunt, const GPtrArray *quests)
{
    if (quests->len == 0)
        return;

    g_autoptr(Edition) edition = gauged_edition(hunt, quests);
    g_autoptr(GPtrArray) misses = g_ptr_array_new_with_free_func((GDestroyNotify)miss_free);

    EACH (Quest, quest, quests)
        g_ptr_array_add(misses, miss_new(quest, edition));

    g_autoptr(GPtrArray) parties = form_parties(misses);
    Roster roster = {{hunt, .misses = misses}, edition, .hurried = g_ptr_array_new()};

    /* Otherwise each thread would record the same test files, out of the search's time. */
    if (parties->len > ROUTINES_FOR_A_RUNNER && hunt->seeds == NULL)
        repertoire_record(hunt->grounds);
    g_ptr_array_extend(roster.hurried, parties, NULL, NULL);
    roster.deadline = g_get_monotonic_time() + hunt->all;
    g_mutex_init(&roster.field.lock);

    /* The time that easy routines leave over goes to the hard ones. */
    for (guint pass = 0; pass < PASSES && roster.hurried->len > 0 &&
                         roster.deadline - g_get_monotonic_time() > hunt->all / 5;
         pass++) {
        g_autoptr(GPtrArray) due = roster.hurried;

        roster.parties = due;
        roster.hurried = g_ptr_array_new();
        roster.next = 0;
        roster.is_first_pass = pass == 0;
        roster.runners =
            CLAMP(due->len / ROUTINES_FOR_A_RUNNER, 1, pool_width(hunt->grounds->pools->pdata[0]));
        parallel(roster.runners, work, &roster);
    }
    if (!hunt->is_quiet)
        explain(&roster);
    g_mutex_clear(&roster.field.lock);
    g_ptr_array_unref(roster.hurried);
}
