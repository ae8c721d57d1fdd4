#include "amplify/harvest.h"

#include "amplify/offer.h"
#include "amplify/target.h"
#include "model/each.h"

typedef struct {
    const Case *sought;
    const Question *question;
    const Reach *reach;
    json_t *tests; /* by id */
    Hits *gained;  /* by the best ones */
} Harvest;

/* Those of the probes that no test reaches yet. */
static Hits *news_among(const Reach *reach, Hits *hits)
{
    g_autoptr(GArray) news = probe_set_new();
    guint32 probe;

    for (HitCursor at = hits_walk(hits); hits_next(&at, &probe);)
        if (!reach_covers(reach, probe))
            probe_set_add(news, probe, 1);
    return hits_among(hits, news);
}

static guint count_lines(const Unit *unit, Hits *hits)
{
    guint count = 0;
    guint last = 0;

    EACH_UNDER (node, unit->source->root) {
        if (!node_counts_as_line(node) || source_line(unit->source, node->start) == last)
            continue;
        last = source_line(unit->source, node->start);
        count += hits_has(hits, unit_probe(unit, node));
    }
    return count;
}

/* `{lines, branches}`. The branches' names go in `names`, if that is not NULL. */
static json_t *encode_gain(const Codebase *codebase, Hits *news, json_t *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint lines = 0;
    guint branches = 0;
    guint32 probe;

    for (HitCursor at = hits_walk(news); hits_next(&at, &probe);) {
        const Unit *unit = codebase_spot(codebase, probe)->unit;

        if (unit == NULL || unit->is_test || !g_hash_table_add(seen, (gpointer)unit))
            continue;
        lines += count_lines(unit, news);
        EACH_BRANCH (branch, unit->source) {
            if (!hits_has(news, branch_probe(unit, branch)))
                continue;

            g_autofree char *name = target_of_branch(unit->source, branch);

            json_array_append_new(names, runner_string(name));
            branches++;
        }
    }
    return json_pack("{si si}", "lines", lines, "branches", branches);
}

static void add_name(json_t *names, json_t *name)
{
    EACH_JSON (known, names)
        if (json_equal(known, name))
            return;
    json_array_append(names, name);
}

/* NULL if its file has it already, or cannot be read. */
static json_t *encode_test(const Harvest *harvest, json_t *offer, Hits *news)
{
    const Codebase *codebase = harvest->sought->codebase;
    g_autoptr(Report) report = report_new();
    json_auto_t *offers = json_pack("[O]", offer);
    const Fix *fix = offers_add_fix(report, harvest->question->root,
                                    scene_version(codebase_plain_scene(codebase)), offers, NULL);

    if (fix == NULL)
        return NULL;

    g_autofree char *diff = patch_to_diff(fix->patch);
    json_auto_t *branches = json_array();
    json_t *gain = encode_gain(codebase, news, branches);
    json_t *covers = json_pack("[O]", json_object_get(offer, "goal"));

    EACH_JSON (name, branches)
        add_name(covers, name);

    return json_pack("{ss so si sb so sO ss so so sO sb}", "id", fix->id, "file",
                     runner_string(fix->place.file), "line", fix->place.line, "creates",
                     ((const Change *)fix->patch->pdata[0])->creates, "name",
                     runner_string(fix->description), "code", json_object_get(offer, "code"),
                     "diff", diff, "covers", covers, "gain", gain, "sensitive",
                     json_object_get(offer, "sensitive"), "best", FALSE);
}

static json_t *add_tests(Harvest *harvest, const Quest *quest)
{
    json_auto_t *name = runner_string(quest->goal->name);
    json_t *ids = json_array();

    EACH_JSON (offer, quest->offers) {
        const char *id = runner_text(offer, "id");
        g_autoptr(GBytes) hits = offer_hits(offer, harvest->sought->codebase);
        g_autoptr(GBytes) news = news_among(harvest->reach, hits);

        if (json_object_get(harvest->tests, id) == NULL &&
            json_object_set_new(harvest->tests, id, encode_test(harvest, offer, news)) != 0)
            continue;

        json_t *test = json_object_get(harvest->tests, id);

        add_name(json_object_get(test, "covers"), name);
        if (json_array_size(ids) == 0) {
            json_object_set_new(test, "best", json_true());
            hits_add(&harvest->gained, news);
        }
        json_array_append_new(ids, json_string(id));
    }
    return ids;
}

static json_t *encode_takers(const Harvest *harvest, const Goal *goal)
{
    g_autoptr(GPtrArray) tests = goal_takers(goal, harvest->reach);

    return reach_encode_tests(tests);
}

static json_t *encode_goal(Harvest *harvest, const Quest *quest)
{
    const Goal *goal = quest->goal;
    const Source *source = goal->unit->source;
    g_autofree char *code = goal_code(goal);
    json_t *ids = add_tests(harvest, quest);
    gboolean is_reached = json_array_size(ids) > 0;
    gboolean is_covered =
        !is_reached && quest->reason == NULL && goal_is_covered(goal, harvest->reach);
    json_t *encoded = json_pack(
        "{so ss so si si so ss so}", "target", runner_string(goal->name), "kind",
        goal->mutant   ? "mutant"
        : goal->branch ? "branch"
                       : "function",
        "file", runner_string(source->path), "line", source_line(source, goal_offset(goal)),
        "column", target_column(source, goal_offset(goal)), "code", runner_string(code), "status",
        is_reached   ? "reached"
        : is_covered ? "covered"
                     : "missed",
        "tests", ids);

    if (is_covered) {
        json_object_set_new(encoded, "reached_by", encode_takers(harvest, goal));
    } else if (!is_reached) {
        json_object_set_new(
            encoded, "reason",
            runner_string(quest->reason
                              ? quest->reason
                              : "the suite has its test already, or none could be proved"));
        json_object_set_new(encoded, "nearest",
                            quest->nearest ? runner_string(quest->nearest) : json_null());
        json_object_set_new(encoded, "searched", json_boolean(!quest->barred));
    }
    return encoded;
}

static int by_gain(const void *a, const void *b)
{
    const json_t *first = json_object_get(*(json_t *const *)a, "gain");
    const json_t *second = json_object_get(*(json_t *const *)b, "gain");
    int order = (int)runner_number(second, "branches") - (int)runner_number(first, "branches");

    return order != 0 ? order
                      : (int)runner_number(second, "lines") - (int)runner_number(first, "lines");
}

static int by_size(const void *a, const void *b)
{
    return (int)json_string_length(json_object_get(*(json_t *const *)a, "code")) -
           (int)json_string_length(json_object_get(*(json_t *const *)b, "code"));
}

/* They are in the order of their goals already, which suits goals that were named. */
static json_t *list_tests(const Harvest *harvest, gboolean any_named)
{
    Sort sort = harvest->question->sort;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    json_t *list = json_array();
    const char *id;
    json_t *test;

    json_object_foreach (harvest->tests, id, test)
        g_ptr_array_add(sorted, test);
    if (sort == SORT_SIZE)
        g_ptr_array_sort(sorted, by_size);
    else if (sort == SORT_GAIN || (sort == SORT_USUAL && !any_named))
        g_ptr_array_sort(sorted, by_gain);
    EACH (json_t, each, sorted)
        json_array_append(list, each);
    return list;
}

static json_t *count_branches(const Harvest *harvest)
{
    g_autoptr(GPtrArray) units = codebase_units(harvest->sought->codebase);
    guint covered = 0;
    guint total = 0;

    EACH (const Unit, unit, units) {
        if (unit->bases == NULL)
            continue;
        total += unit->source->branches->len;
        EACH_BRANCH (branch, unit->source)
            covered += reach_covers(harvest->reach, branch_probe(unit, branch));
    }
    return json_pack("{si si}", "covered", covered, "total", total);
}

json_t *harvest(const Case *sought, const Question *question, const Reach *reach,
                const GPtrArray *quests)
{
    json_auto_t *tests = json_object();
    Harvest harvest = {sought, question, reach, tests, NULL};
    json_t *goals = json_array();
    gboolean any_named = FALSE;

    EACH (const Quest, quest, quests) {
        any_named |= quest->goal->named;
        if (!quest->bystander || json_array_size(quest->offers) > 0)
            json_array_append_new(goals, encode_goal(&harvest, quest));
    }

    g_autoptr(GBytes) gained = harvest.gained;

    return json_pack("{so so so so s[]}", "tests", list_tests(&harvest, any_named), "goals", goals,
                     "gain", encode_gain(sought->codebase, gained, NULL), "branches",
                     count_branches(&harvest), "written");
}
