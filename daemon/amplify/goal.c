#include "amplify/goal.h"

#include <string.h>

#include "amplify/target.h"
#include "model/each.h"
#include "model/error.h"
#include "syntax/expression.h"

enum { NEARBY = 5, SHORTEST_ID = 4 };

typedef struct {
    Goals *found;
    const Case *sought;
    const Question *question;
    const Reach *reach;
    GHashTable *known; /* from each name to its Goal */
} Finder;

static void rung_clear(gpointer data)
{
    g_bytes_unref(((Rung *)data)->gate);
}

static void goal_free(gpointer data)
{
    Goal *goal = data;

    g_free(goal->name);
    g_clear_pointer(&goal->probes, g_bytes_unref);
    g_clear_pointer(&goal->ladder, g_array_unref);
    g_clear_pointer(&goal->path, g_ptr_array_unref);
    g_free(goal);
}

void goals_clear(Goals *found)
{
    g_clear_pointer(&found->goals, g_ptr_array_unref);
    g_clear_pointer(&found->mutants, g_ptr_array_unref);
}

static void add_rung(GArray *ladder, const Unit *unit, const Node *node)
{
    Rung rung = {node, reach_gate(unit, node)};

    if (ladder->len > 0 &&
        g_bytes_equal(rung.gate, g_array_index(ladder, Rung, ladder->len - 1).gate))
        rung_clear(&rung);
    else
        g_array_append_val(ladder, rung);
}

/* The statements before one count too, since any of them may leave early. */
static GArray *ladder_to(const Unit *unit, const Node *node)
{
    const Node *routine = routine_at(unit->source, node);
    GArray *ladder = g_array_new(FALSE, FALSE, sizeof(Rung));

    g_array_set_clear_func(ladder, rung_clear);
    for (const Node *at = node; routine != NULL && at != routine;) {
        const Node *previous = at->slot == SLOT_STATEMENT ? node_previous(at) : NULL;

        if (at == node ? !node_is(at, IS(CASE) | IS(CATCH))
                       : node_has(at, NODE_STATEMENT) && !node_is(at, IS(BLOCK) | IS(CASE)))
            add_rung(ladder, unit, at);
        at = previous != NULL ? previous : node_parent(at);
    }
    return ladder;
}

guint goal_shortfall(const Goal *goal, Hits *hits)
{
    guint count = goal->probes != NULL && !hits_meet(hits, goal->probes);

    if (goal->path != NULL)
        EACH (const Goal, part, goal->path)
            count += goal_shortfall(part, hits);
    return count;
}

GPtrArray *goal_takers(const Goal *goal, const Reach *reach)
{
    GPtrArray *tests = g_ptr_array_new();

    EACH (Test, test, reach_all_tests(reach))
        if (goal->mutant != NULL ? test == goal->mutant->killer
                                 : goal_shortfall(goal, test->hits) == 0)
            g_ptr_array_add(tests, test);
    return tests;
}

gboolean goal_is_covered(const Goal *goal, const Reach *reach)
{
    g_autoptr(GPtrArray) takers = goal->path != NULL ? goal_takers(goal, reach) : NULL;
    guint32 probe;

    if (takers != NULL)
        return takers->len > 0;
    if (goal->mutant != NULL)
        return goal->mutant->fate == FATE_KILLED || goal->mutant->fate == FATE_LOOPED;
    for (HitCursor at = hits_walk(goal->probes); hits_next(&at, &probe);)
        if (reach_covers(reach, probe))
            return TRUE;
    return FALSE;
}

/* Takes what the draft points to. */
static void add(const Finder *finder, Goal draft)
{
    Goal *goal = g_memdup2(&draft, sizeof draft);
    Goal *known = g_hash_table_lookup(finder->known, goal->name);

    if (known != NULL)
        known->named |= goal->named;
    if (known != NULL ||
        !(goal->named || finder->question->anyway || !goal_is_covered(goal, finder->reach))) {
        goal_free(goal);
        return;
    }
    goal->ladder = ladder_to(goal->unit, goal->node);
    g_hash_table_insert(finder->known, goal->name, goal);
    g_ptr_array_add(finder->found->goals, goal);
}

static void add_branch(const Finder *finder, const Unit *unit, const Branch *branch, gboolean named)
{
    add(finder,
        (Goal){target_of_branch(unit->source, branch), unit, branch->node, branch, branch->outcome,
               .probes = hits_of_probe(branch_probe(unit, branch)), .named = named});
}

/* Every branch in it, and the way into each function that has none or is the target itself. */
static void add_whole(const Finder *finder, const Target *target)
{
    const Unit *unit = target->unit;
    const Source *source = unit->source;
    guint before = finder->found->goals->len;
    g_autofree gboolean *has_branches = g_new0(gboolean, source->regions->len);

    EACH_BRANCH (branch, source) {
        has_branches[branch->node->region] = TRUE;
        if (target_holds(target, branch->node) &&
            (target->region != NULL || branch->node->region != 0))
            add_branch(finder, unit, branch, FALSE);
    }
    for (guint i = 1; i < source->regions->len; i++) {
        const Region *region = &g_array_index(source->regions, Region, i);
        gboolean named = target->region != NULL && region == target->region &&
                         finder->found->goals->len == before;

        if (named || (target_holds(target, region->node) && !has_branches[i] &&
                      !node_has(node_child(region->node, SLOT_BODY), NODE_OPAQUE)))
            add(finder, (Goal){target_of_function(source, region), unit, region->node,
                               .probes = hits_of_probe(unit->bases[i]), .named = named});
    }
}

/* The largest condition around a decision that starts on the same line. */
static const Node *condition_on_line(const Source *source, const Node *node)
{
    const Node *whole = node;

    for (const Node *at = node_parent(node);
         (node_is(at, IS(PARENTHESES)) || branch_is_junction(source, at) ||
          expression_is_negation(source, at)) &&
         source_line(source, at->start) == source_line(source, node->start);
         at = node_parent(at))
        whole = at;
    return node_unwrap(whole);
}

static gboolean add_condition(const Finder *finder, const Target *target, const Branch *first)
{
    const Source *source = target->unit->source;
    const Node *whole = condition_on_line(source, first->node);
    Hits *exits = first->decision == DECISION_CONDITION && whole != first->node
                      ? reach_exits(target->unit, whole, target->outcome)
                      : NULL;

    if (exits != NULL)
        add(finder,
            (Goal){g_strdup_printf("%s:%u:%s", source->path, target->line,
                                   target->outcome ? "true" : "false"),
                   target->unit, whole, first, target->outcome, .probes = exits, .named = TRUE});
    return exits != NULL;
}

static int by_nearness(const void *a, const void *b, gpointer data)
{
    const Target *target = data;
    guint first = source_line(target->unit->source, branch_offset(*(const Branch *const *)a));
    guint second = source_line(target->unit->source, branch_offset(*(const Branch *const *)b));

    return ABS((int)first - (int)target->line) - ABS((int)second - (int)target->line);
}

static gboolean refuse_line(const Finder *finder, const Target *target, const char *text,
                            GError **error)
{
    const Source *source = target->unit->source;
    g_autoptr(GPtrArray) nearby = g_ptr_array_new();
    g_autoptr(GString) list = g_string_new(NULL);

    EACH_BRANCH (branch, source)
        g_ptr_array_add(nearby, (gpointer)branch);
    g_ptr_array_sort_with_data(nearby, by_nearness, (gpointer)target);
    for (guint i = 0; i < MIN(nearby->len, NEARBY + 1); i++) {
        const Branch *branch = nearby->pdata[i];
        g_autofree char *name = target_of_branch(source, branch);
        g_autofree char *code = target_excerpt(branch_text(source, branch->node));
        gboolean covered = reach_covers(finder->reach, branch_probe(target->unit, branch));

        g_string_append_printf(list, "\n%s  %s%s", name, code, covered ? "  (covered)" : "");
    }
    return fail(error, DARN_ERROR_INVALID, "there is no branch at %s; %s%s", text,
                nearby->len > 0 ? "the nearest are:" : "the file has none, so name a function",
                list->str);
}

static gboolean add_line(const Finder *finder, const Target *target, const char *text,
                         GError **error)
{
    const Source *source = target->unit->source;
    gboolean any = FALSE;

    EACH_BRANCH (branch, source) {
        guint offset = branch_offset(branch);

        if (source_line(source, offset) != target->line ||
            (target->column > 0 && target_column(source, offset) != target->column))
            continue;
        if (target->has_outcome && target->column == 0 && add_condition(finder, target, branch))
            return TRUE;
        if (target->has_outcome && branch->outcome != target->outcome)
            continue;
        add_branch(finder, target->unit, branch, TRUE);
        if (target->has_outcome)
            return TRUE;
        any = TRUE;
    }
    return any || refuse_line(finder, target, text, error);
}

static gboolean add_mutant(const Finder *finder, const char *id, GError **error)
{
    g_autoptr(GPtrArray) units = codebase_units(finder->sought->codebase);
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    GPtrArray *all = finder->found->mutants;

    if (all->len == 0)
        EACH (const Unit, unit, units)
            if (unit->bases != NULL)
                mutants_make(unit, all);
    EACH (Mutant, mutant, all)
        if (g_str_has_prefix(mutant->id, id))
            g_ptr_array_add(matches, mutant);
    if (matches->len > 1)
        return fail(error, DARN_ERROR_INVALID, "%u mutants start with `%s`; give more of the id",
                    matches->len, id);
    if (matches->len == 0)
        return fail(error, DARN_ERROR_NOT_FOUND,
                    "there is no mutant or file `%s`; `darn mutants` lists the survivors", id);

    const Mutant *mutant = matches->pdata[0];

    mutants_recall(finder->sought, matches);
    mutants_judge(finder->sought, matches);
    add(finder, (Goal){g_strdup(mutant->id), mutant->site.unit, mutant->site.node, .mutant = mutant,
                       .probes = mutant->site.node->region != 0 ? g_bytes_ref(mutant->gate) : NULL,
                       .named = TRUE});
    return TRUE;
}

static gboolean add_units(const Finder *finder, GStrv targets, GError **error)
{
    Question question = *finder->question;

    question.targets = targets;

    g_autoptr(GPtrArray) units = target_units(finder->sought, &question, error);

    if (units != NULL)
        EACH (const Unit, unit, units)
            add_whole(finder, &(Target){.unit = unit});
    return units != NULL;
}

static gboolean add_target(const Finder *finder, char *text, GError **error)
{
    g_auto(Target) target = {0};
    gboolean is_id = strlen(text) >= SHORTEST_ID && text[strspn(text, "0123456789abcdef")] == '\0';

    if (!target_parse(&target, finder->sought->codebase, finder->question, text,
                      is_id ? NULL : error))
        return is_id && add_mutant(finder, text, error);
    if (target.line > 0)
        return add_line(finder, &target, text, error);
    if (target.unit == NULL)
        return add_units(finder, (char *[]){text, NULL}, error);
    add_whole(finder, &target);
    return TRUE;
}

static int by_place(const void *a, const void *b)
{
    const Goal *first = *(const Goal *const *)a;
    const Goal *second = *(const Goal *const *)b;

    if (first->unit != second->unit)
        return strcmp(first->unit->source->path, second->unit->source->path);
    return (int)goal_offset(first) - (int)goal_offset(second);
}

/* Makes the others parts of the last. */
static gboolean join(Goals *found, const Question *question, GError **error)
{
    GPtrArray *parts = found->goals;
    g_autoptr(GString) name = g_string_new(NULL);
    gboolean fits = parts->len >= 2 && parts->len == g_strv_length(question->targets);

    EACH (const Goal, part, parts) {
        fits &= part->named && part->branch != NULL;
        g_string_append_printf(name, "%s%s", name->len > 0 ? " + " : "", part->name);
    }
    if (!fits)
        return fail(
            error, DARN_ERROR_INVALID,
            "--together takes two or more branches, each as FILE:LINE:true or FILE:LINE:false");

    Goal *last = g_ptr_array_steal_index(parts, parts->len - 1);

    g_free(last->name);
    last->name = g_strdup(name->str);
    last->path = parts;
    found->goals = g_ptr_array_new_with_free_func(goal_free);
    g_ptr_array_add(found->goals, last);
    return TRUE;
}

gboolean goals_find(Goals *found, const Case *sought, const Question *question, const Reach *reach,
                    GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    Finder finder = {found, sought, question, reach, known};

    *found = (Goals){g_ptr_array_new_with_free_func(goal_free), mutants_new()};
    if (question->targets[0] == NULL && !question->together)
        return add_units(&finder, question->targets, error);
    for (char **text = question->targets; *text != NULL; text++)
        if (!add_target(&finder, *text, error))
            return FALSE;
    g_ptr_array_sort(found->goals, by_place);
    return !question->together || join(found, question, error);
}

GArray *goal_routines(const Goal *goal)
{
    const Source *source = goal->unit->source;
    GArray *routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    Routine routine = {goal->unit, routine_at(source, goal->node)};
    const Node *declarator = node_ancestor(goal->node, IS(DECLARATOR));

    if (routine.node != NULL)
        g_array_append_val(routines, routine);
    else if (goal->mutant != NULL && declarator != NULL)
        routines_add_users(routines, goal->unit,
                           source_text(source, node_child(declarator, SLOT_NAME)));
    return routines;
}

guint goal_distance(const Goal *goal, Hits *hits)
{
    guint distance = 0;

    while (distance < goal->ladder->len &&
           !hits_meet(hits, g_array_index(goal->ladder, Rung, distance).gate))
        distance++;
    return distance;
}
