/* The answer to `coverage`. */
#include "amplify/reach.h"
#include "amplify/target.h"
#include "exec/runner.h"
#include "model/each.h"

static const char *const measures[] = {"lines", "branches", "functions"};

static json_t *encode_line(const Reach *reach, const Source *source, guint offset, guint32 probe)
{
    return json_pack("{si sb si}", "line", source_line(source, offset), "covered",
                     reach_covers(reach, probe), "tests", reach_count(reach, probe));
}

/* A line is as covered as the first statement that starts on it. */
static json_t *list_lines(const Reach *reach, const Target *target, Hits **probes)
{
    const Unit *unit = target->unit;
    json_t *lines = json_array();
    guint last = 0;

    EACH_UNDER (node, unit->source->root) {
        if (!node_counts_as_line(node) || !target_holds(target, node) ||
            source_line(unit->source, node->start) == last)
            continue;
        last = source_line(unit->source, node->start);
        json_array_append_new(
            lines, encode_line(reach, unit->source, node->start, unit_probe(unit, node)));
        if (probes != NULL) {
            g_autoptr(GBytes) one = hits_of_probe(unit_probe(unit, node));

            hits_add(probes, one);
        }
    }
    return lines;
}

static json_t *list_branches(const Reach *reach, const Target *target)
{
    json_t *branches = json_array();

    EACH_BRANCH (branch, target->unit->source)
        if (target_holds(target, branch->node))
            json_array_append_new(branches, reach_encode_branch(reach, target->unit, branch));
    return branches;
}

static json_t *list_functions(const Reach *reach, const Target *target)
{
    const Source *source = target->unit->source;
    json_t *functions = json_array();

    for (guint i = 1; i < source->regions->len; i++) {
        const Region *region = &g_array_index(source->regions, Region, i);

        if (!target_holds(target, region->node))
            continue;

        json_t *function = encode_line(reach, source, region->node->start, target->unit->bases[i]);
        g_autofree char *name = target_function_title(source, region);
        g_autofree char *whole = target_of_function(source, region);

        json_object_set_new(function, "end_line",
                            json_integer(source_line(source, region->node->end)));
        json_object_set_new(function, "name", runner_string(name));
        json_object_set_new(function, "target", runner_string(whole));
        json_array_append_new(functions, function);
    }
    return functions;
}

static json_t *totals_new(void)
{
    json_t *totals = json_object();

    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++)
        json_object_set_new(totals, measures[i], json_pack("{si si}", "covered", 0, "total", 0));
    return totals;
}

static void raise_by(json_t *object, const char *member, json_int_t amount)
{
    json_t *number = json_object_get(object, member);

    json_integer_set(number, json_integer_value(number) + amount);
}

static void add_up(json_t *totals, const json_t *file)
{
    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++) {
        json_t *total = json_object_get(totals, measures[i]);
        const json_t *item;
        gsize at;

        json_array_foreach (json_object_get(file, measures[i]), at, item) {
            raise_by(total, "total", 1);
            raise_by(total, "covered", json_is_true(json_object_get(item, "covered")));
        }
    }
}

static void add_file(json_t *result, const Reach *reach, const Target *target)
{
    gboolean narrow = target->line > 0 || target->region != NULL;
    const Source *source = target->unit->source;
    const Node *span = target->region != NULL ? target->region->node : source->root;
    g_autoptr(GBytes) probes = NULL;
    json_t *file =
        json_pack("{so so so so so}", "file", runner_string(source->path), "totals", totals_new(),
                  "lines", list_lines(reach, target, narrow ? &probes : NULL), "branches",
                  list_branches(reach, target), "functions", list_functions(reach, target));

    json_object_set_new(
        file, "first_line",
        json_integer(target->line ? target->line : source_line(source, span->start)));
    json_object_set_new(file, "last_line",
                        json_integer(target->line ? target->line : source_line(source, span->end)));
    if (narrow) {
        g_autoptr(GPtrArray) tests = reach_tests(reach, probes);

        json_object_set_new(file, "reached_by", reach_encode_tests(tests));
    }
    add_up(json_object_get(file, "totals"), file);
    add_up(json_object_get(result, "totals"), file);
    json_array_append_new(json_object_get(result, "files"), file);
}

json_t *answer_coverage(const Case *sought, const Question *question, GError **error)
{
    g_autoptr(GPtrArray) units = target_units(sought, question, error);
    g_autoptr(Reach) reach = units != NULL ? reach_new(sought, question->test, error) : NULL;
    g_autoptr(GArray) targets = targets_parse(sought->codebase, question);

    if (reach == NULL)
        return NULL;

    json_t *result =
        json_pack("{so s[] si}", "totals", totals_new(), "files", "unseen", reach_unseen(reach));

    EACH (const Unit, unit, units) {
        gboolean named = FALSE;

        for (guint i = 0; i < targets->len; i++)
            if (g_array_index(targets, Target, i).unit == unit) {
                add_file(result, reach, &g_array_index(targets, Target, i));
                named = TRUE;
            }
        if (!named)
            add_file(result, reach, &(Target){.unit = unit});
    }
    return result;
}
