/* Explores one routine after another for scripts that take its goals. */
#include "amplify/miss.h"
#include "explore/explorer.h"
#include "explore/repertoire.h"
#include "model/each.h"
#include "model/parallel.h"

enum {
    BATCH = 64,
    MOST_FINDS = 8,
    LEAST_BATCHES = 4, /* whatever the clock says */
    AFTER_FINDING = 2, /* batches that look for plainer finds, and for other paths */
    AFTER_NAMED = 6,
    THROW_COST = 30, /* a find that returns is the better example */
    TRIM_MS = 40,
    ROUTINES_FOR_A_RUNNER = 3,
};

/* What the threads share. The lock guards this, and every quest's finds. */
typedef struct {
    const Hunt *hunt;
    const GPtrArray *quests;
    GPtrArray *parties; /* each a GPtrArray of the Quests that are pursued together */
    GPtrArray *hurried; /* those whose share of the time ran out */
    guint next, runners;
    gint64 deadline;
    GMutex lock;
} Field;

/* The pursuit of one party. */
typedef struct {
    Field *field;
    GArray *misses;
    Stage *stage;
    Stage *rival; /* NULL unless it is a duel */
    Explorer *explorer;
    guint tried;
} Chase;

#define EACH_MISS(miss, chase)                          \
    for (Miss * (miss) = (Miss *)(chase)->misses->data; \
         (miss) < (Miss *)(chase)->misses->data + (chase)->misses->len; (miss)++)

static int by_cost(const void *a, const void *b)
{
    double first = (*(const Find *const *)a)->cost;
    double second = (*(const Find *const *)b)->cost;

    return (first > second) - (first < second);
}

static void add_find(Quest *quest, const Script *script, const Take *take)
{
    g_autoptr(GBytes) part = quest_part(quest, take->hits);
    Find find = {NULL, part != NULL ? hash_bytes(part) : 0,
                 value_weight(script) + THROW_COST * (take->ending == ENDING_THREW)};

    EACH (Find, known, quest->finds) {
        if (known->path == find.path && known->cost <= find.cost)
            return;
        if (known->path == find.path && g_ptr_array_remove(quest->finds, known))
            break;
    }
    find.script = script_prefix(script, take->steps + 1);
    g_ptr_array_add(quest->finds, g_memdup2(&find, sizeof find));
    g_ptr_array_sort(quest->finds, by_cost);
    g_ptr_array_set_size(quest->finds, (int)MIN(quest->finds->len, MOST_FINDS));
}

/* Sets `differs[i]` for each script that takes the duel's goal and does otherwise on the rival. */
static void contest(const Chase *chase, const GPtrArray *scripts, const GPtrArray *takes,
                    gboolean *differs)
{
    const Quest *quest = g_array_index(chase->misses, Miss, 0).quest;
    g_autoptr(GPtrArray) entered = g_ptr_array_new();

    for (guint i = 0; i < scripts->len; i++)
        if (quest_is_taken(quest, takes->pdata[i]))
            g_ptr_array_add(entered, scripts->pdata[i]);

    g_autoptr(GPtrArray) others = stage_perform(chase->rival, entered, (Manner){0}, NULL);

    for (guint i = 0, j = 0; others != NULL && i < scripts->len; i++) {
        const Take *take = takes->pdata[i];
        const Take *other = quest_is_taken(quest, take) ? others->pdata[j++] : NULL;

        differs[i] =
            other != NULL && other->ending <= ENDING_LOOPED && other->digest != take->digest;
    }
}

static void learn(Chase *chase, Script *script, const Take *take, gboolean differs)
{
    gboolean promising = FALSE;

    EACH_MISS(miss, chase)
    {
        if (differs)
            add_find(miss->quest, script, take);
        else if (miss->quest->finds->len == 0)
            promising |= miss_note(miss, script, take);
    }
    /* Any script may take goals that it was not made for. */
    EACH (Quest, quest, chase->field->quests)
        if (!quest->duels && quest_is_taken(quest, take))
            add_find(quest, script, take);
    explorer_learn(chase->explorer, script, take, promising);
}

/* FALSE when there is nothing more to try. */
static gboolean try_batch(Chase *chase, GError **error)
{
    g_autoptr(GPtrArray) scripts = explorer_propose(chase->explorer, BATCH);
    g_autoptr(GPtrArray) takes = stage_perform(chase->stage, scripts, (Manner){0}, error);
    gboolean differs[BATCH] = {0};

    if (takes == NULL)
        return FALSE;
    if (chase->rival != NULL)
        contest(chase, scripts, takes, differs);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);

    for (guint i = 0; i < takes->len; i++)
        learn(chase, scripts->pdata[i], takes->pdata[i], differs[i]);
    chase->tried += takes->len;
    return takes->len > 0;
}

/* Lists the probes that are still wanted. Returns how many more batches the found goals are worth,
 * or G_MAXUINT while some are not found. */
static guint take_stock(const Chase *chase, GArray *wanted)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);
    guint worth = AFTER_FINDING;
    guint32 probe;

    g_array_set_size(wanted, 0);
    EACH_MISS(miss, chase)
    {
        const Goal *goal = miss->quest->goal;
        gboolean is_open = miss->quest->finds->len == 0;
        Hits *toward = !is_open      ? (goal->named ? goal->probes : NULL)
                       : miss->takes ? goal->probes
                       : miss->rungs < goal->ladder->len
                           ? g_array_index(goal->ladder, Rung, miss->rungs).gate
                           : NULL;

        for (HitCursor at = hits_walk(toward); hits_next(&at, &probe);)
            g_array_append_val(wanted, probe);
        worth = MAX(worth, is_open ? G_MAXUINT : goal->named ? AFTER_NAMED : 0);
    }
    return worth;
}

/* Returns whether it was the time that ran out. */
static gboolean run_chase(Chase *chase, GArray *wanted, GTimeSpan slice, GError **error)
{
    const Grounds *grounds = chase->field->hunt->grounds;
    gint64 until = 0;
    guint spare = 0;

    for (guint batch = 0; !budget_spent(&grounds->budget) && try_batch(chase, error); batch++) {
        guint worth = take_stock(chase, wanted);

        /* The first batch may have had to wait for a runner. */
        until = batch == 0 ? g_get_monotonic_time() + slice : until;
        spare += worth != G_MAXUINT;
        if (spare > worth || (batch >= LEAST_BATCHES && g_get_monotonic_time() >= until))
            return worth == G_MAXUINT;
    }
    return FALSE;
}

static void conclude(const Chase *chase, const GError *error)
{
    const char *obstacle = chase->explorer != NULL ? explorer_obstacle(chase->explorer) : NULL;

    EACH_MISS(miss, chase)
    {
        g_mutex_lock(&chase->field->lock);

        gboolean is_open = miss->quest->finds->len == 0;

        g_mutex_unlock(&chase->field->lock);
        if (is_open && miss->script == NULL && (error != NULL || obstacle != NULL))
            quest_excuse(miss->quest, g_strdup(error != NULL ? error->message : obstacle));
        else if (is_open)
            miss_explain(miss, chase->stage, chase->tried, TRIM_MS * G_TIME_SPAN_MILLISECOND);
    }
}

/* What did well is where the next request starts. */
static void keep(const Chase *chase, const Routine *routine)
{
    g_autoptr(GPtrArray) best = explorer_best(chase->explorer, routine);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chase->field->lock);

    EACH_MISS(miss, chase)
    {
        const Find *find = each_at(miss->quest->finds, 0);
        Script *script = find != NULL ? find->script : miss->script;

        if (script != NULL)
            g_ptr_array_insert(best, 0, json_incref(script));
    }
    repertoire_keep(chase->field->hunt->grounds, routine, best);
}

static void pursue(Field *field, const GPtrArray *party, GTimeSpan slice)
{
    const Grounds *grounds = field->hunt->grounds;
    const Quest *first = party->pdata[0];
    Pool *pool = grounds->pools->pdata[first->project];
    g_autoptr(GArray) routines = goal_routines(first->goal);
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) misses = g_array_new(FALSE, FALSE, sizeof(Miss));
    g_autoptr(GBytes) text = first->duels ? goal_rival(first->goal) : NULL;
    g_autoptr(Edition) edition = edition_new(grounds->codebase);
    g_autoptr(Edition) other = edition_new(grounds->codebase);
    g_autoptr(GError) error = NULL;

    /* Gauges are few, and the goals' own come first. */
    EACH (const Quest, quest, party)
        edition_gauge(edition, quest->goal->unit, quest->goal->node);
    edition_gauge(edition, first->routine.unit, first->routine.node);
    g_array_set_clear_func(misses, (GDestroyNotify)miss_clear);
    g_array_set_size(misses, party->len);
    for (guint i = 0; i < party->len; i++)
        miss_init(&g_array_index(misses, Miss, i), party->pdata[i], edition);
    if (text != NULL)
        edition_put(other, first->goal->unit->source->path, text);

    g_autoptr(Stage) stage = stage_new(pool, USE_EXPLORE, edition, &grounds->budget);
    g_autoptr(Stage) rival = text ? stage_new(pool, USE_CONTRAST, other, &grounds->budget) : NULL;
    Aim aim = {routines, wanted, .seeds = field->hunt->seeds};
    g_autoptr(Explorer) explorer = explorer_new(grounds, stage, &aim, &error);
    Chase chase = {field, misses, stage, rival, explorer, 0};

    if (explorer != NULL && run_chase(&chase, wanted, slice, &error) && slice < field->hunt->each) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&field->lock);

        g_ptr_array_add(field->hurried, g_ptr_array_ref((GPtrArray *)party));
    }
    if (explorer != NULL)
        keep(&chase, &first->routine);
    g_debug("amplify: tried %u scripts for %s and %u more", chase.tried, first->goal->name,
            party->len - 1);
    if (!field->hunt->is_quiet)
        conclude(&chase, error);
}

static gboolean is_open(const GPtrArray *party)
{
    EACH (const Quest, quest, party)
        if (quest->finds->len == 0 || quest->goal->named)
            return TRUE;
    return FALSE;
}

/* The next party that is still open, and its share of the time that is left. */
static const GPtrArray *next_party(Field *field, GTimeSpan *slice)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&field->lock);
    guint left = 0;

    while (field->next < field->parties->len && !is_open(field->parties->pdata[field->next]))
        field->next++;
    for (guint i = field->next; i < field->parties->len; i++)
        left += is_open(field->parties->pdata[i]);
    *slice = MIN(field->hunt->each, (field->deadline - g_get_monotonic_time()) *
                                        MIN(field->runners, left) / MAX(left, 1));
    return each_at(field->parties, field->next++);
}

static void work(guint index G_GNUC_UNUSED, gpointer data)
{
    Field *field = data;
    const GPtrArray *party;
    GTimeSpan slice;

    while (!budget_spent(&field->hunt->grounds->budget) && (party = next_party(field, &slice))) {
        if (slice > 0 || party == field->parties->pdata[0])
            pursue(field, party, slice);
        else
            EACH (Quest, quest, party)
                if (quest->reason == NULL)
                    quest_excuse(quest, g_strdup("the time ran out before its turn"));
    }
}

/* Those of one routine go together, but each duel needs a rival of its own. */
static GPtrArray *form_parties(const GPtrArray *quests)
{
    GPtrArray *parties = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_routine = g_hash_table_new(NULL, NULL);

    EACH (Quest, quest, quests) {
        gconstpointer key = quest->duels ? (gconstpointer)quest : quest->routine.node;
        GPtrArray *party = g_hash_table_lookup(by_routine, key);

        if (quest->bystander)
            continue;
        if (party == NULL) {
            party = g_ptr_array_new();
            g_hash_table_insert(by_routine, (gpointer)key, party);
            g_ptr_array_add(parties, party);
        }
        g_ptr_array_add(party, quest);
    }
    return parties;
}

void quests_hunt(const Hunt *hunt, const GPtrArray *quests)
{
    g_autoptr(GPtrArray) parties = form_parties(quests);
    g_autoptr(GPtrArray) hurried =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Field field = {hunt, quests, parties, hurried, .runners = 1};

    if (parties->len == 0)
        return;
    /* Otherwise each thread would record the same test files, out of the search's time. */
    if (parties->len > ROUTINES_FOR_A_RUNNER && hunt->seeds == NULL)
        repertoire_record(hunt->grounds);
    field.runners =
        CLAMP(parties->len / ROUTINES_FOR_A_RUNNER, 1, pool_width(hunt->grounds->pools->pdata[0]));
    field.deadline = g_get_monotonic_time() + hunt->all;
    g_mutex_init(&field.lock);
    parallel(field.runners, work, &field);

    /* The time that easy routines have left over goes to the hard ones. */
    g_ptr_array_set_size(parties, 0);
    while (hurried->len > 0)
        g_ptr_array_add(parties, g_ptr_array_steal_index(hurried, 0));
    field.next = 0;
    if (field.deadline - g_get_monotonic_time() > hunt->all / 4)
        parallel(field.runners, work, &field);
    g_mutex_clear(&field.lock);
}
