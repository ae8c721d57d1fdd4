#include "amplify/quest.h"

static void find_free(gpointer data)
{
    json_decref(((Find *)data)->script);
    g_free(data);
}

Quest *quest_new(const Grounds *grounds, const Goal *goal)
{
    g_autoptr(GArray) routines = goal_routines(goal);
    Quest *quest = g_new(Quest, 1);

    *quest = (Quest){
        .goal = goal,
        .routine =
            routines->len > 0 ? g_array_index(routines, Routine, 0) : (Routine){goal->unit, NULL},
        .project = grounds_project(grounds, goal->unit->source->path),
        .duels = goal->mutant != NULL,
        .finds = g_ptr_array_new_with_free_func(find_free),
        .offers = json_array(),
    };
    return quest;
}

void quest_free(Quest *quest)
{
    g_ptr_array_unref(quest->finds);
    json_decref(quest->offers);
    g_free(quest->reason);
    g_free(quest->nearest);
    g_free(quest);
}

void quest_excuse(Quest *quest, char *reason)
{
    g_free(quest->reason);
    quest->reason = reason;
}

gboolean quest_is_taken(const Quest *quest, const Take *take)
{
    return take->ending <= ENDING_THREW &&
           (quest->goal->probes == NULL || hits_meet(take->hits, quest->goal->probes));
}

Hits *quest_part(const Quest *quest, Hits *hits)
{
    const Unit *unit = quest->routine.unit;
    g_autoptr(GArray) probes = probe_set_new();

    for (guint i = 1; i < unit->source->regions->len; i++) {
        const Region *region = &g_array_index(unit->source->regions, Region, i);

        if (node_holds(quest->routine.node, region->node))
            probe_set_add(probes, unit->bases[i], region->probes);
    }
    return hits_among(hits, probes);
}

void test_draft_free(Draft *draft)
{
    json_decref(draft->script);
    g_clear_pointer(&draft->hits, g_bytes_unref);
    g_clear_pointer(&draft->loaded, g_bytes_unref);
    json_decref(draft->entry);
    json_decref(draft->sketches);
    g_free(draft);
}
