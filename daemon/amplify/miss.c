#include "amplify/miss.h"

#include <math.h>
#include <string.h>

#include "amplify/target.h"
#include "explore/shrink.h"
#include "explore/transcript.h"

enum { LONGEST_SCRIPT = 300, TRIM_MS = 500 };

typedef struct {
    const Miss *miss;
    Stage *stage;
} Trimmer;

Miss *miss_new(Quest *quest, const Edition *edition)
{
    Miss miss = {quest, edition_gauge_of(edition, node_unwrap(quest->goal->node)),
                 .rungs = G_MAXUINT, .shortfall = G_MAXUINT};

    return g_memdup2(&miss, sizeof miss);
}

void miss_free(Miss *miss)
{
    json_decref(miss->script);
    g_free(miss);
}

/* Whether it has taken the goal itself, but to no avail. */
static gboolean miss_takes(const Miss *miss)
{
    return miss->shortfall == 0;
}

static const json_t *gauge_in(const Miss *miss, const Take *take)
{
    EACH_JSON (gauge, take->gauges)
        if (json_integer_value(json_array_get(gauge, 0)) == miss->gauge &&
            json_number_value(json_array_get(gauge, 2)) > 0)
            return gauge;
    return NULL;
}

static Miss measure(const Miss *like, const Take *take)
{
    const Goal *goal = like->quest->goal;
    const json_t *gauge = gauge_in(like, take);

    return (Miss){.quest = like->quest,
                  .gauge = like->gauge,
                  .tried = like->tried,
                  .rungs = goal_distance(goal, take->hits),
                  .shortfall = goal_shortfall(goal, take->hits),
                  .entangled = take->entangled,
                  .ending = take->ending,
                  .distance =
                      gauge != NULL ? json_number_value(json_array_get(gauge, 2)) : INFINITY};
}

/* Negative if the first is nearer. */
static int compare(const Miss *a, const Miss *b)
{
    if (a->shortfall != b->shortfall)
        return a->shortfall < b->shortfall ? -1 : 1;
    if (a->rungs != b->rungs)
        return a->rungs < b->rungs ? -1 : 1;
    if ((a->ending > ENDING_THREW) != (b->ending > ENDING_THREW))
        return a->ending < b->ending ? -1 : 1;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

gboolean miss_note(Miss *miss, Script *script, const Take *take)
{
    Miss now = measure(miss, take);
    int order = compare(&now, miss);

    if (take->ending > ENDING_LOOPED || order > 0 ||
        (now.shortfall > 0 && now.rungs == miss->quest->goal->ladder->len))
        return FALSE;

    double before = miss->weight;

    now.weight = value_weight(script);
    if (order < 0 || now.weight < before) {
        now.script = json_incref(script);
        json_decref(miss->script);
        *miss = now;
    }
    return order < 0 || now.weight < 0.9 * before;
}

Hits *miss_foothold(const Miss *miss)
{
    const Goal *goal = miss->quest->goal;

    if (miss_takes(miss))
        return goal->probes;
    return miss->rungs < goal->ladder->len ? g_array_index(goal->ladder, Rung, miss->rungs).gate
                                           : NULL;
}

static int first_as_near(const GPtrArray *scripts, gpointer data)
{
    const Trimmer *trimmer = data;
    g_autoptr(GPtrArray) takes =
        stage_perform(trimmer->stage, scripts, (Manner){.blind = TRUE}, NULL);

    for (guint i = 0; takes != NULL && i < takes->len; i++) {
        Miss now = measure(trimmer->miss, takes->pdata[i]);

        if (now.ending == trimmer->miss->ending && compare(&now, trimmer->miss) <= 0)
            return (int)i;
    }
    return -1;
}

static char *tell_futile(const Miss *miss, const Take *take)
{
    const json_t *thrown = json_object_get(take->account, "thrown");
    g_autofree char *message = target_excerpt(text_of(runner_text(thrown, "message")));

    if (miss->entangled)
        return g_strdup("the only inputs that get there end or start a process, read the command "
                        "line or write files, which a test should not do unprepared");
    if (miss->ending == ENDING_LOOPED)
        return g_strdup("the only inputs that get there do not finish");
    if (miss->ending == ENDING_FAULTED)
        return g_strdup_printf("the only inputs that get there crash, as with %s: %s",
                               runner_text(thrown, "type"), message);
    return g_strdup_printf("it runs, but made no difference on %u inputs; it may be equivalent",
                           miss->tried);
}

static char *tell_decision(const Miss *miss, const Take *take, Transcript *transcript)
{
    const Goal *goal = miss->quest->goal;
    const json_t *gauge = gauge_in(miss, take);
    g_autofree char *code = goal_code(goal);
    GString *out = g_string_new(NULL);

    g_string_printf(out, "of %u inputs, none ", miss->tried);
    if (goal->branch->decision == DECISION_CONDITION)
        g_string_append_printf(out, "made `%s` %s", code, goal->outcome ? "true" : "false");
    else
        g_string_append_printf(out, "went this way at `%s`", code);
    if (gauge != NULL) {
        g_autofree char *left = transcript_show(transcript, json_array_get(gauge, 3));
        g_autofree char *right = transcript_show(transcript, json_array_get(gauge, 4));

        g_string_append_printf(out, "; the nearest compared %s with %s", left, right);
    }
    return g_string_free(out, FALSE);
}

static char *tell_path(const Miss *miss)
{
    guint parts = miss->quest->goal->path->len + 1;

    return g_strdup_printf("of %u inputs, none took more than %u of these %u branches", miss->tried,
                           parts - miss->shortfall, parts);
}

static char *tell_rung(const Miss *miss)
{
    const Goal *goal = miss->quest->goal;
    const Source *source = goal->unit->source;
    const Node *node = g_array_index(goal->ladder, Rung, miss->rungs).node;
    const Node *condition = node_child(node, SLOT_CONDITION);
    g_autofree char *code =
        target_excerpt(source_text(source, condition != NULL ? node_unwrap(condition) : node));

    return g_strdup_printf("of %u inputs, none got past `%s` on line %u", miss->tried, code,
                           source_line(source, node->start));
}

void miss_explain(const Miss *miss, Stage *stage, guint others)
{
    Quest *quest = miss->quest;
    const Source *source = quest->routine.unit->source;
    json_auto_t *script =
        miss->script != NULL
            ? shrink(miss->script, first_as_near, &(Trimmer){miss, stage},
                     g_get_monotonic_time() + TRIM_MS * G_TIME_SPAN_MILLISECOND / others)
            : NULL;
    g_autoptr(Take) take =
        script != NULL ? stage_perform_one(stage, script, (Manner){.describe = TRUE}, NULL) : NULL;

    quest->hindered |= miss->tried == 0 || (script != NULL && take == NULL);
    if (miss->tried == 0) {
        quest_excuse(quest, g_strdup("the time ran out before its turn"));
        return;
    }
    if (take == NULL || (!miss_takes(miss) && miss_foothold(miss) == NULL)) {
        g_autofree char *name = routine_name(source, quest->routine.node);

        quest_excuse(quest, g_strdup_printf("of %u inputs, none led to `%s`", miss->tried, name));
        return;
    }

    g_autoptr(Transcript) transcript = transcript_new(source->language, script, take);
    g_autofree char *summary = transcript_summary(transcript);

    g_free(quest->nearest);
    quest->nearest = g_strdup_printf("%.*s%s", LONGEST_SCRIPT, summary,
                                     strlen(summary) > LONGEST_SCRIPT ? "..." : "");
    quest_excuse(quest, miss_takes(miss)            ? tell_futile(miss, take)
                        : quest->goal->path != NULL ? tell_path(miss)
                        : miss->rungs == 0 && quest->goal->branch != NULL
                            ? tell_decision(miss, take, transcript)
                            : tell_rung(miss));
}
