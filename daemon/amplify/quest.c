#include "amplify/quest.h"

#include "model/each.h"

enum {
    MOST_FINDS = 8,
    THROW_COST = 30, /* a find that returns is the better example */
    ODD_COST = 300,  /* and so is one whose values are of the kinds that its tests use */
    BLANK_COST = 12, /* zeros and empty values make for results that say little */
};

static void find_free(gpointer data)
{
    json_decref(((Find *)data)->script);
    g_free(data);
}

Quest *quest_new(const Goal *goal, int project)
{
    g_autoptr(GArray) routines = goal_routines(goal);
    Quest *quest = g_new(Quest, 1);

    *quest = (Quest){
        .goal = goal,
        .routine =
            routines->len > 0 ? g_array_index(routines, Routine, 0) : (Routine){goal->unit, NULL},
        .project = project,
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
    return take->ending <= ENDING_THREW && !take->entangled &&
           goal_shortfall(quest->goal, take->hits) == 0;
}

static guint count_blanks(const Script *script)
{
    g_autoptr(GArray) sockets = script_sockets((Script *)script);
    guint count = 0;

    for (guint i = 0; i < sockets->len; i++) {
        const json_t *value = socket_get(&g_array_index(sockets, Socket, i));

        count += value_is(value, "number string list") && json_number_value(value) == 0 &&
                 json_string_length(value) + json_array_size(value) == 0;
    }
    return count;
}

static int by_cost(const void *a, const void *b)
{
    double first = (*(const Find *const *)a)->cost;
    double second = (*(const Find *const *)b)->cost;

    return (first > second) - (first < second);
}

void quest_add_find(Quest *quest, const Script *script, const Take *take)
{
    g_autoptr(GBytes) part = quest_part(quest, take->hits);
    Find find = {NULL, part != NULL ? hash_bytes(part) : 0,
                 value_weight(script) + THROW_COST * (take->ending == ENDING_THREW) +
                     ODD_COST * script_is_odd(script) + BLANK_COST * count_blanks(script)};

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

Stage *venue_stage(Venue *venue, const Grounds *grounds, const Quest *quest, Edition *edition)
{
    if (venue->project != quest->project)
        venue_clear(venue);
    if (venue->stage == NULL)
        *venue = (Venue){stage_new(grounds->pools->pdata[quest->project], USE_EXPLORE, edition,
                                   &grounds->budget),
                         quest->project};
    return venue->stage;
}

void venue_clear(Venue *venue)
{
    g_clear_pointer(&venue->stage, stage_free);
}

Rival quest_rival(const Quest *quest, const Grounds *grounds)
{
    g_autoptr(GBytes) text = goal_rival(quest->goal);

    if (text == NULL)
        return (Rival){0};

    Edition *edition = edition_new(grounds->codebase);

    edition_put(edition, quest->goal->unit->source->path, text);
    return (Rival){edition, stage_new(grounds->pools->pdata[quest->project], USE_CONTRAST, edition,
                                      &grounds->budget)};
}

void rival_clear(Rival *rival)
{
    g_clear_pointer(&rival->stage, stage_free);
    g_clear_pointer(&rival->edition, edition_free);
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
