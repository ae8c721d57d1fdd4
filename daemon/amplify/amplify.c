/* The answer to `amplify`: recalls, hunts, drafts and proves, until each goal has tests or a
 * reason. */
#include "amplify/desk.h"
#include "amplify/harvest.h"
#include "amplify/offer.h"
#include "explore/repertoire.h"
#include "model/each.h"
#include "model/error.h"
#include "repair/typecheck.h"
#include "store/json.h"

enum {
    ROUTINE_MS = 4000, /* to search, unless the user gives a timeout */
    SEARCH_MS = 30 * 1000,
    NAMED_DUEL_MS = 1000,
    DUEL_MS = 100,
    ROUNDS = 3,
};

typedef struct {
    const Case *sought;
    const Question *question;
    const Grounds *grounds;
    Hunt hunt;
    const char *home;  /* the file of the chosen test, or NULL */
    GPtrArray *quests; /* all */
    GPtrArray *open;   /* those that have neither tests nor a reason from before */
} Amplifier;

/* A goal that was named wants tests of its own, since only those assert on its effect. */
static gboolean serves(const json_t *offer, Hits *hits, const Goal *goal)
{
    return hits != NULL && (g_str_equal(runner_text(offer, "goal"), goal->name) ||
                            (!goal->named && hits_meet(hits, goal->probes)));
}

static void share(const Amplifier *amplifier, json_t *offer)
{
    g_autoptr(GBytes) hits = offer_hits(offer, amplifier->sought->codebase);

    EACH (Quest, quest, amplifier->open)
        if (serves(offer, hits, quest->goal) &&
            json_array_size(quest->offers) < (quest->goal->named ? MOST_TESTS : 1))
            json_array_append(quest->offers, offer);
}

/* The same question about the same files would only miss again. */
static Hash misses_key(const Amplifier *amplifier)
{
    const Case *sought = amplifier->sought;
    const Question *question = amplifier->question;
    Hash key = hash_add(hash_add_string(sought->context, "misses"),
                        version_digest(scene_version(codebase_plain_scene(sought->codebase))));

    EACH (const Quest, quest, amplifier->quests)
        key = hash_add_string(key, quest->goal->name);
    key = hash_add(key, sought->dismissed != NULL ? g_strv_length((GStrv)sought->dismissed) : 0);
    key = hash_add(key, question->anyway);
    return hash_add_string(hash_add(key, question->timeout), question->test ? question->test : "");
}

static void recall(Amplifier *amplifier)
{
    const Case *sought = amplifier->sought;
    json_auto_t *misses = cache_get_json(sought->cache, SHELF_INPUTS, misses_key(amplifier));
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);

    EACH (const Quest, quest, amplifier->open) {
        const Unit *unit = quest->goal->unit;
        json_auto_t *offers =
            g_hash_table_add(units, (gpointer)unit)
                ? offers_recall(sought, amplifier->question->root, unit->source->path)
                : NULL;

        EACH_JSON (offer, offers)
            if (amplifier->home == NULL || g_str_equal(amplifier->home, runner_text(offer, "file")))
                share(amplifier, offer);
    }
    for (guint i = amplifier->open->len; i-- > 0;) {
        Quest *quest = amplifier->open->pdata[i];
        const json_t *miss = json_object_get(misses, quest->goal->name);

        /* It only counts if this very question has come upon it. */
        if (quest->bystander && (misses == NULL || miss != NULL))
            json_array_clear(quest->offers);
        quest->reason = g_strdup(json_string_value(json_object_get(miss, "reason")));
        quest->nearest = g_strdup(json_string_value(json_object_get(miss, "nearest")));
        if (miss != NULL || json_array_size(quest->offers) > 0)
            g_ptr_array_remove_index(amplifier->open, i);
    }
}

static void remember(const Amplifier *amplifier)
{
    json_auto_t *misses = json_object();
    json_auto_t *by_path = json_object();
    const char *path;
    json_t *offers;

    EACH (const Quest, quest, amplifier->quests) {
        path = quest->goal->unit->source->path;
        if (json_object_get(by_path, path) == NULL)
            json_object_set_new(by_path, path, json_array());
        json_array_extend(json_object_get(by_path, path), quest->offers);
        if (json_array_size(quest->offers) == 0 && !quest->hindered)
            json_object_set_new(misses, quest->goal->name,
                                json_pack("{so* so*}", "reason",
                                          quest->reason ? runner_string(quest->reason) : NULL,
                                          "nearest",
                                          quest->nearest ? runner_string(quest->nearest) : NULL));
    }
    json_object_foreach (by_path, path, offers)
        if (json_array_size(offers) > 0)
            offers_keep(amplifier->sought->cache, amplifier->question->root, path, offers);
    cache_put_json(amplifier->sought->cache, SHELF_INPUTS, misses_key(amplifier), misses);
}

/* Looks again, for inputs on which the branch makes a difference. */
static void strengthen(const Amplifier *amplifier, const GPtrArray *weak, GPtrArray *drafts)
{
    Hunt hunt = amplifier->hunt;
    GTimeSpan ms = DUEL_MS;

    EACH (Quest, quest, weak) {
        quest->duels = TRUE;
        quest->bystander = FALSE;
        g_ptr_array_set_size(quest->finds, 0);
        ms = quest->goal->named ? NAMED_DUEL_MS : ms;
    }
    hunt.each = MIN(hunt.each, ms * G_TIME_SPAN_MILLISECOND);
    hunt.all /= 3;
    hunt.is_quiet = TRUE;
    quests_hunt(&hunt, weak);
    quests_draft(amplifier->sought, weak, drafts, NULL);
}

/* Whether it had anything to prove. */
static gboolean play_round(const Amplifier *amplifier, gboolean is_first)
{
    const char *root = amplifier->question->root;
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)test_draft_free);
    g_autoptr(GPtrArray) weak = g_ptr_array_new();

    quests_draft(amplifier->sought, amplifier->open, drafts, is_first ? weak : NULL);
    strengthen(amplifier, weak, drafts);
    EACH (Draft, draft, drafts)
        draft->entry =
            desk_choose(amplifier->sought, root, &draft->quest->routine, amplifier->home);
    drafts_prove(amplifier->sought, root, drafts);
    EACH (const Draft, draft, drafts) {
        json_auto_t *offer =
            draft->state == DRAFT_PROVED ? offer_new(amplifier->sought, root, draft) : NULL;

        if (offer != NULL)
            share(amplifier, offer);
    }
    return drafts->len > 0;
}

/* A test of a deep branch takes those above it too. */
static int deepest_first(const void *a, const void *b)
{
    const Goal *first = (*(const Quest *const *)a)->goal;
    const Goal *second = (*(const Quest *const *)b)->goal;

    if (first->named != second->named)
        return second->named - first->named;
    if ((first->branch == NULL) != (second->branch == NULL))
        return first->branch == NULL ? 1 : -1;
    return (int)second->ladder->len - (int)first->ladder->len;
}

/* The runners that later steps need start while the search runs. */
static void warm_up(const Amplifier *amplifier, const Quest *quest)
{
    const Case *sought = amplifier->sought;
    Pool *pool = sought->pools->pdata[quest->project];

    pool_stock(pool, USE_EXPLORE, codebase_probed_scene(sought->codebase), NULL);
    pool_stock(pool, USE_CONTRAST, codebase_probed_scene(sought->codebase), NULL);
    pool_stock(pool, USE_RECHECK, codebase_plain_scene(sought->codebase), NULL);
    if (quest->goal->unit->source->dialect->typed)
        typecheck_warm_up(sought, quest->project, quest->goal->unit->source->path);
}

static void pursue(const Amplifier *amplifier)
{
    warm_up(amplifier, amplifier->open->pdata[0]);
    quests_hunt(&amplifier->hunt, amplifier->open);
    g_ptr_array_sort(amplifier->open, deepest_first);
    for (guint round = 0; round < ROUNDS && play_round(amplifier, round == 0);)
        round++;
}

/* Why nothing can be tried, or NULL. */
static char *obstacle_to(const Amplifier *amplifier, const Quest *quest)
{
    const Source *source = quest->goal->unit->source;

    if (source->language->scripting == NULL || source->language->writer == NULL)
        return g_strdup_printf("darn writes no tests in %s", source->dialect->name);
    if (quest->routine.node == NULL)
        return g_strdup("it only runs while its file loads, so no call can steer it");
    if (quest->project < 0)
        return g_strdup("no test command of this workspace runs its language");
    return g_strdup(stage_refusal(amplifier->sought->pools->pdata[quest->project]));
}

/* Starts from the calls of the chosen tests alone. Without targets, it keeps to the code that they
 * reach, and takes whatever else it comes upon. */
static GPtrArray *start_from(Amplifier *amplifier, const Reach *chosen)
{
    GPtrArray *seeds = NULL;
    g_autoptr(GBytes) reached = NULL;

    EACH (const Test, test, reach_all_tests(chosen)) {
        GPtrArray *more = repertoire_of_test(amplifier->grounds, test->file, test->name);

        if (seeds != NULL)
            g_ptr_array_extend_and_steal(seeds, more);
        else
            seeds = more;
        hits_add(&reached, test->hits);
        amplifier->home = test->file->path;
    }
    EACH (Quest, quest, amplifier->quests)
        quest->bystander =
            amplifier->question->targets[0] == NULL &&
            (quest->routine.node == NULL || !routine_reached(&quest->routine, reached));
    return seeds;
}

static void set_out(Amplifier *amplifier, const GPtrArray *goals, const Reach *reach)
{
    const Unit *unit = NULL;
    int project = -1;

    EACH (const Goal, goal, goals) {
        if (goal->unit != unit)
            project = grounds_project(amplifier->grounds, goal->unit->source->path);
        unit = goal->unit;

        Quest *quest = quest_new(goal, project);

        g_ptr_array_add(amplifier->quests, quest);
        if (goal_is_covered(goal, reach) && !amplifier->question->anyway)
            continue;
        quest->reason = obstacle_to(amplifier, quest);
        quest->barred = quest->reason != NULL;
        if (!quest->barred)
            g_ptr_array_add(amplifier->open, quest);
    }
}

json_t *answer_amplify(const Case *sought, const Question *question, GError **error)
{
    g_autoptr(Reach) reach = reach_new(sought, NULL, NULL);
    g_autoptr(Reach) chosen = question->test ? reach_new(sought, question->test, error) : NULL;
    g_auto(Goals) found = {0};

    if ((question->test != NULL && chosen == NULL) ||
        !goals_find(&found, sought, question, reach, error))
        return NULL;

    g_autoptr(GPtrArray) quests = g_ptr_array_new_with_free_func((GDestroyNotify)quest_free);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    Grounds grounds = case_grounds(sought);
    GTimeSpan timeout = question->timeout;
    Hunt hunt = {&grounds, .each = timeout > 0 ? timeout : ROUTINE_MS * G_TIME_SPAN_MILLISECOND,
                 .all = timeout > 0 ? timeout : SEARCH_MS * G_TIME_SPAN_MILLISECOND};
    Amplifier amplifier = {sought, question, &grounds, hunt, NULL, quests, open};

    set_out(&amplifier, found.goals, reach);

    g_autoptr(GPtrArray) seeds = chosen != NULL ? start_from(&amplifier, chosen) : NULL;

    amplifier.hunt.seeds = seeds;
    recall(&amplifier);
    if (open->len > 0)
        pursue(&amplifier);
    if (open->len > 0 && !budget_spent(&sought->budget))
        remember(&amplifier);
    return harvest(sought, question, reach, quests);
}
