#include "amplify/chase.h"

#include "explore/explorer.h"
#include "explore/repertoire.h"
#include "model/each.h"
#include "model/error.h"

enum {
    BATCH = 64,
    LEAST_BATCHES = 2, /* whatever the clock says */
    NAMED_LEAST_BATCHES = 16,
    AFTER_FINDING = 1, /* batches that look for plainer finds, and for other paths */
    NAMED_AFTER_FINDING = 4,
};

typedef struct {
    Field *field;
    const GPtrArray *party;
    const Quest *first;
    Stage *stage;
    Stage *rival; /* NULL unless it is a duel */
    Explorer *explorer;
    GArray *wanted;     /* the explorer's */
    GHashTable *gauges; /* the ids of those in the routine */
} Chase;

/* Sets `differs[i]` for each script that takes the duel's goal and does otherwise on the rival. */
static void contest(const Chase *chase, const GPtrArray *scripts, const GPtrArray *takes,
                    gboolean *differs)
{
    g_autoptr(GPtrArray) entered = g_ptr_array_new();

    for (guint i = 0; i < scripts->len; i++)
        if (quest_is_taken(chase->first, takes->pdata[i]))
            g_ptr_array_add(entered, scripts->pdata[i]);

    g_autoptr(GPtrArray) others = stage_perform(chase->rival, entered, (Manner){0}, NULL);

    for (guint i = 0, j = 0; others != NULL && i < scripts->len; i++) {
        const Take *take = takes->pdata[i];
        const Take *other = quest_is_taken(chase->first, take) ? others->pdata[j++] : NULL;

        differs[i] =
            other != NULL && other->ending <= ENDING_LOOPED && other->digest != take->digest;
    }
}

/* Any script may take goals that it was not made for, or come near them. */
static void learn(const Chase *chase, Script *script, Take *take, gboolean differs)
{
    gboolean promising = FALSE;

    EACH (Miss, miss, chase->field->misses) {
        Quest *quest = miss->quest;
        gboolean is_own = quest->duels ? quest == chase->first
                                       : quest->routine.node == chase->first->routine.node;

        miss->tried += is_own;
        if (quest->duels ? is_own && differs : quest_is_taken(quest, take))
            quest_add_find(quest, script, take);
        else if (quest->finds->len == 0 && (is_own || !quest->duels))
            promising |= miss_note(miss, script, take) && is_own;
    }
    for (gsize i = json_array_size(take->gauges); i-- > 0;) {
        json_int_t id = json_integer_value(json_array_get(json_array_get(take->gauges, i), 0));

        if (!g_hash_table_contains(chase->gauges, GINT_TO_POINTER(id)))
            json_array_remove(take->gauges, i);
    }
    explorer_learn(chase->explorer, script, take, promising);
}

/* Takes the scripts. FALSE if there are none, or on an error. */
static gboolean try_batch(const Chase *chase, GPtrArray *batch, GError **error)
{
    g_autoptr(GPtrArray) scripts = batch;
    g_autoptr(GPtrArray) takes =
        stage_perform(chase->stage, scripts, (Manner){.blind = chase->rival == NULL}, error);
    g_autofree gboolean *differs = g_new0(gboolean, scripts->len + 1);

    if (takes == NULL)
        return FALSE;
    if (chase->rival != NULL)
        contest(chase, scripts, takes, differs);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);

    for (guint i = 0; i < takes->len; i++)
        learn(chase, scripts->pdata[i], takes->pdata[i], differs[i]);
    return takes->len > 0;
}

/* The scripts that other chases have brought near. They are measured anew, and so count as news. */
static GPtrArray *head_start(const Chase *chase)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);
    GPtrArray *scripts = scripts_new();

    EACH (Miss, miss, chase->party) {
        if (miss->script != NULL && miss->quest->finds->len == 0)
            g_ptr_array_add(scripts, json_incref(miss->script));
        miss->rungs = G_MAXUINT;
        miss->shortfall = G_MAXUINT;
    }
    return scripts;
}

/* Lists the probes that are still wanted. Returns whether every goal has a find. */
static gboolean take_stock(const Chase *chase)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);
    gboolean has_all = TRUE;
    guint32 probe;

    g_array_set_size(chase->wanted, 0);
    EACH (const Miss, miss, chase->party) {
        const Goal *goal = miss->quest->goal;
        gboolean is_found = miss->quest->finds->len > 0;
        Hits *toward = is_found ? (goal->named ? goal->probes : NULL) : miss_foothold(miss);

        for (HitCursor at = hits_walk(toward); hits_next(&at, &probe);)
            g_array_append_val(chase->wanted, probe);
        has_all &= is_found;
    }
    return has_all;
}

static ChaseEnd run(const Chase *chase, GTimeSpan slice, GError **error)
{
    const Hunt *hunt = chase->field->hunt;
    gboolean named = chase->first->goal->named;
    guint least = named ? NAMED_LEAST_BATCHES : LEAST_BATCHES;
    guint spare = named ? NAMED_AFTER_FINDING : AFTER_FINDING;

    try_batch(chase, head_start(chase), NULL);

    gint64 until = g_get_monotonic_time() + slice;

    for (guint batch = 0; !budget_spent(&hunt->grounds->budget); batch++) {
        gboolean has_all = take_stock(chase);

        if (has_all && spare-- == 0)
            return CHASE_DONE;
        if (batch >= least && g_get_monotonic_time() >= until)
            return has_all ? CHASE_DONE : CHASE_TIMED_OUT;
        if (!try_batch(chase, explorer_propose(chase->explorer, BATCH), error))
            break;
    }
    return *error != NULL ? CHASE_FAILED : CHASE_DONE;
}

/* What did well is where the next request starts. */
static void keep(const Chase *chase)
{
    g_autoptr(GPtrArray) best = explorer_best(chase->explorer, &chase->first->routine);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);

    EACH (const Miss, miss, chase->party) {
        const Find *find = each_at(miss->quest->finds, 0);
        Script *script = find != NULL ? find->script : miss->script;

        if (script != NULL)
            g_ptr_array_insert(best, 0, json_incref(script));
    }
    /* Whoever compares versions starts from these too, and wants only inputs that make sense. */
    for (guint i = best->len; i-- > 0;)
        if (script_is_odd(best->pdata[i]))
            g_ptr_array_remove_index(best, i);
    repertoire_keep(chase->field->hunt->grounds, &chase->first->routine, best);
}

static void excuse(const Chase *chase, const GError *error)
{
    const char *reason = error != NULL ? error->message : explorer_obstacle(chase->explorer);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);

    EACH (const Miss, miss, chase->party) {
        miss->quest->hindered |= error != NULL && error->code != DARN_ERROR_BROKEN;
        if (reason != NULL && !chase->field->hunt->is_quiet)
            quest_excuse(miss->quest, g_strdup(reason));
    }
    g_debug("amplify: %u scripts so far for %s and %u more",
            ((const Miss *)chase->party->pdata[0])->tried, chase->first->goal->name,
            chase->party->len - 1);
}

const Quest *party_leader(Field *field, const GPtrArray *party)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&field->lock);

    return ((const Miss *)party->pdata[0])->quest;
}

ChaseEnd chase(Field *field, const GPtrArray *party, Stage *stage, GTimeSpan slice)
{
    const Grounds *grounds = field->hunt->grounds;
    const Quest *first = party_leader(field, party);
    g_autoptr(GArray) routines = goal_routines(first->goal);
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) gauges = g_hash_table_new(NULL, NULL);
    g_auto(Rival) rival = first->duels ? quest_rival(first, grounds) : (Rival){0};
    g_autoptr(GError) error = NULL;
    Aim aim = {routines, wanted, .seeds = field->hunt->seeds, .ventures = TRUE};
    g_autoptr(Explorer) explorer = explorer_new(grounds, stage, &aim, &error);
    Chase state = {field, party, first, stage, rival.stage, explorer, wanted, gauges};

    EACH_UNDER (node, first->routine.node)
        if (node_is(node, IS(BINARY)))
            g_hash_table_add(gauges, GINT_TO_POINTER(edition_gauge_of(stage_edition(stage), node)));

    ChaseEnd end = explorer != NULL ? run(&state, slice, &error) : CHASE_FAILED;

    if (explorer != NULL)
        keep(&state);
    excuse(&state, error);
    return end;
}
