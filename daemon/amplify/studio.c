/* Shares the making of drafts among runners. refine.c makes those of one quest. */
#include "amplify/refine.h"
#include "model/each.h"
#include "model/parallel.h"

enum { QUESTS_FOR_A_RUNNER = 12 };

typedef struct {
    const Case *sought;
    const GPtrArray *quests;
    Edition *edition;
    GMutex lock; /* guards the rest */
    guint next;
    GPtrArray *drafts, *weak;
} Studio;

static gboolean is_drafted(const GPtrArray *drafts, const Goal *goal)
{
    EACH (const Draft, draft, drafts)
        if (!goal->named && hits_meet(draft->hits, goal->probes))
            return TRUE;
    return FALSE;
}

static void drop_drafts(GPtrArray *drafts, const Quest *quest)
{
    for (guint i = drafts->len; i-- > 0;)
        if (((const Draft *)drafts->pdata[i])->quest == quest)
            g_ptr_array_remove_index(drafts, i);
}

static Quest *next_quest(Studio *studio)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&studio->lock);
    Quest *quest;

    do
        quest = each_at(studio->quests, studio->next++);
    while (quest != NULL && (quest->finds->len == 0 || json_array_size(quest->offers) > 0 ||
                             (!quest->duels && is_drafted(studio->drafts, quest->goal))));
    return quest;
}

/* Takes the drafts. */
static void hand_in(Studio *studio, Quest *quest, GPtrArray *drafts, const Easel *easel)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&studio->lock);
    g_autoptr(GPtrArray) made = drafts;
    gboolean is_weak = made->len == 0 || ((const Draft *)made->pdata[0])->grip < GRIP_TELLING;

    if (easel->trouble != NULL)
        quest_excuse(quest, easel->trouble);
    else if (made->len == 0 && easel->refusal != NULL)
        quest_excuse(quest, g_strdup(easel->refusal));
    else if (is_weak)
        quest_excuse(quest,
                     g_strdup(quest->duels
                                  ? "it only makes a difference to output, files or hidden state, "
                                    "on which darn writes no assertion"
                                  : "the calls that get there have no result or visible effect "
                                    "that is the same every time, so there is nothing to assert"));
    if (is_weak && quest->duels)
        return;
    if (is_weak && easel->rival != NULL && studio->weak != NULL)
        g_ptr_array_add(studio->weak, quest);
    drop_drafts(studio->drafts, quest);
    g_ptr_array_extend_and_steal(studio->drafts, g_steal_pointer(&made));
}

static void work(guint index G_GNUC_UNUSED, gpointer data)
{
    Studio *studio = data;
    Grounds grounds = case_grounds(studio->sought);
    g_auto(Venue) venue = {0};

    for (Quest *quest; !budget_spent(&grounds.budget) && (quest = next_quest(studio)) != NULL;) {
        GPtrArray *drafts = g_ptr_array_new_with_free_func((GDestroyNotify)test_draft_free);
        g_auto(Rival) rival = quest_rival(quest, &grounds);
        Easel easel = {studio->sought, quest, venue_stage(&venue, &grounds, quest, studio->edition),
                       .rival = rival.stage};

        easel_draft(&easel, quest, quest->goal->named ? MOST_TESTS : 1, drafts);
        g_clear_pointer(&easel.covered, g_bytes_unref);
        if (easel.trouble != NULL)
            venue_clear(&venue);
        hand_in(studio, quest, drafts, &easel);
    }
}

void quests_draft(const Case *sought, const GPtrArray *quests, GPtrArray *drafts, GPtrArray *weak)
{
    g_autoptr(Edition) edition = edition_new(sought->codebase);
    Studio studio = {sought, quests, edition, .drafts = drafts, .weak = weak};

    edition_scene(edition);
    g_mutex_init(&studio.lock);
    parallel(CLAMP(quests->len / QUESTS_FOR_A_RUNNER, 1, pool_width(sought->pools->pdata[0])), work,
             &studio);
    g_mutex_clear(&studio.lock);
}
