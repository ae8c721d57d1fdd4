/* The answer to `coverage`. */
#include "amplify/reach.h"
#include "amplify/target.h"
#include "exec/runner.h"
#include "model/each.h"

enum { LINES, BRANCHES, FUNCTIONS, MEASURES };

static const char *const measures[] = {"lines", "branches", "functions"};

typedef struct {
    guint covered, total;
    json_t *items; /* NULL where they are only counted */
} Tally;

/* Returns whether the item is to be listed too. */
static gboolean count_item(Tally *tally, const Reach *reach, guint32 probe)
{
    tally->total++;
    tally->covered += reach_covers(reach, probe);
    return tally->items != NULL;
}

static json_t *encode_line(const Reach *reach, const Source *source, guint offset, guint32 probe)
{
    return json_pack("{si sb si}", "line", source_line(source, offset), "covered",
                     reach_covers(reach, probe), "tests", reach_count(reach, probe));
}

/* A line is as covered as the first statement that starts on it. */
static void list_lines(Tally *lines, const Reach *reach, const Target *target, Hits **probes)
{
    const Unit *unit = target->unit;
    guint last = 0;

    EACH_UNDER (node, unit->source->root) {
        if (!node_counts_as_line(node) || !target_holds(target, node) ||
            source_line(unit->source, node->start) == last)
            continue;
        last = source_line(unit->source, node->start);
        if (count_item(lines, reach, unit_probe(unit, node)))
            json_array_append_new(lines->items, encode_line(reach, unit->source, node->start,
                                                            unit_probe(unit, node)));
        if (probes != NULL) {
            g_autoptr(GBytes) one = hits_of_probe(unit_probe(unit, node));

            hits_add(probes, one);
        }
    }
}

static void list_branches(Tally *branches, const Reach *reach, const Target *target)
{
    const Unit *unit = target->unit;

    EACH_BRANCH (branch, unit->source)
        if (target_holds(target, branch->node) &&
            count_item(branches, reach, branch_probe(unit, branch)))
            json_array_append_new(branches->items, reach_encode_branch(reach, unit, branch));
}

static void list_functions(Tally *functions, const Reach *reach, const Target *target)
{
    const Source *source = target->unit->source;

    for (guint i = 1; i < source->regions->len; i++) {
        const Region *region = &g_array_index(source->regions, Region, i);

        if (!target_holds(target, region->node) ||
            !count_item(functions, reach, target->unit->bases[i]))
            continue;

        json_t *function = encode_line(reach, source, region->node->start, target->unit->bases[i]);
        g_autofree char *name = target_function_title(source, region);
        g_autofree char *whole = target_of_function(source, region);

        json_object_set_new(function, "end_line",
                            json_integer(source_line(source, region->node->end)));
        json_object_set_new(function, "name", runner_string(name));
        json_object_set_new(function, "target", runner_string(whole));
        json_array_append_new(functions->items, function);
    }
}

static json_t *encode_totals(const Tally *tallies)
{
    json_t *totals = json_object();

    for (guint i = 0; i < MEASURES; i++)
        json_object_set_new(
            totals, measures[i],
            json_pack("{si si}", "covered", tallies[i].covered, "total", tallies[i].total));
    return totals;
}

/* Adds its counts to `sums`. */
static json_t *encode_file(const Reach *reach, const Target *target, gboolean brief, Tally *sums)
{
    gboolean narrow = target->line > 0 || target->region != NULL;
    const Source *source = target->unit->source;
    const Node *span = target->region != NULL ? target->region->node : source->root;
    g_autoptr(GBytes) probes = NULL;
    Tally tallies[MEASURES] = {0};
    json_t *file =
        json_pack("{so si si}", "file", runner_string(source->path), "first_line",
                  target->line ? target->line : source_line(source, span->start), "last_line",
                  target->line ? target->line : source_line(source, span->end));

    for (guint i = 0; i < MEASURES && !brief; i++)
        json_object_set_new(file, measures[i], tallies[i].items = json_array());
    list_lines(&tallies[LINES], reach, target, narrow ? &probes : NULL);
    list_branches(&tallies[BRANCHES], reach, target);
    list_functions(&tallies[FUNCTIONS], reach, target);
    json_object_set_new(file, "totals", encode_totals(tallies));
    for (guint i = 0; i < MEASURES; i++) {
        sums[i].covered += tallies[i].covered;
        sums[i].total += tallies[i].total;
    }
    if (narrow) {
        g_autoptr(GPtrArray) tests = reach_tests(reach, probes);

        json_object_set_new(file, "reached_by", reach_encode_tests(tests));
    }
    return file;
}

json_t *answer_coverage(const Case *sought, const Question *question, GError **error)
{
    g_autoptr(GPtrArray) units = target_units(sought, question, error);
    g_autoptr(Reach) reach = units != NULL ? reach_new(sought, question->test, error) : NULL;
    g_autoptr(GArray) targets = targets_parse(sought->codebase, question);

    if (reach == NULL)
        return NULL;

    json_t *files = json_array();
    Tally sums[MEASURES] = {0};

    EACH (const Unit, unit, units) {
        gboolean named = FALSE;

        for (guint i = 0; i < targets->len; i++)
            if (g_array_index(targets, Target, i).unit == unit) {
                json_array_append_new(files, encode_file(reach, &g_array_index(targets, Target, i),
                                                         question->brief, sums));
                named = TRUE;
            }
        if (!named)
            json_array_append_new(
                files, encode_file(reach, &(Target){.unit = unit}, question->brief, sums));
    }
    return json_pack("{so so si}", "totals", encode_totals(sums), "files", files, "unseen",
                     reach_unseen(reach));
}
