#include "amplify/reach.h"

#include <string.h>

#include "amplify/target.h"
#include "exec/runner.h"
#include "model/each.h"
#include "model/error.h"
#include "syntax/expression.h"

struct Reach {
    GPtrArray *tests;
    guint32 *counts, limit;
    Hits *loaded;
};

static void count(Reach *reach, Test *test)
{
    guint32 probe;

    g_ptr_array_add(reach->tests, test);
    for (HitCursor at = hits_walk(test->hits); hits_next(&at, &probe) && probe < reach->limit;)
        reach->counts[probe]++;
}

Reach *reach_new(const Case *sought, const char *test, GError **error)
{
    g_autoptr(Reach) reach = g_new0(Reach, 1);

    reach->tests = g_ptr_array_new();
    reach->limit = codebase_probe_limit(sought->codebase);
    reach->counts = g_new0(guint32, reach->limit);
    EACH (const TestFile, file, sought->scope) {
        guint before = reach->tests->len;

        EACH (Test, one, file->tests)
            if (one->status != STATUS_SKIPPED && one->status != STATUS_BLOCKED &&
                (test == NULL || strstr(one->name, test) != NULL || g_str_equal(file->path, test)))
                count(reach, one);
        if (test == NULL || reach->tests->len > before)
            hits_add(&reach->loaded, file->loaded);
    }
    if (test != NULL && reach->tests->len == 0) {
        fail(error, DARN_ERROR_NOT_FOUND,
             "no test that runs has `%s` in its name; give part of a name, or a test file", test);
        return NULL;
    }
    return g_steal_pointer(&reach);
}

void reach_free(Reach *reach)
{
    g_ptr_array_unref(reach->tests);
    g_free(reach->counts);
    g_clear_pointer(&reach->loaded, g_bytes_unref);
    g_free(reach);
}

guint reach_count(const Reach *reach, guint32 probe)
{
    return probe < reach->limit ? reach->counts[probe] : 0;
}

gboolean reach_covers(const Reach *reach, guint32 probe)
{
    return reach_count(reach, probe) > 0 || hits_has(reach->loaded, probe);
}

GPtrArray *reach_tests(const Reach *reach, Hits *probes)
{
    GPtrArray *tests = g_ptr_array_new();

    EACH (Test, test, reach->tests)
        if (hits_meet(test->hits, probes))
            g_ptr_array_add(tests, test);
    return tests;
}

const GPtrArray *reach_all_tests(const Reach *reach)
{
    return reach->tests;
}

guint reach_unseen(const Reach *reach)
{
    guint unseen = 0;

    EACH (const Test, test, reach->tests)
        unseen += (test->flags & TEST_UNPROBED) != 0;
    return unseen;
}

Hits *hits_of_probe(guint32 probe)
{
    return g_bytes_new(&(HitWord){probe / 32, 1U << (probe % 32)}, sizeof(HitWord));
}

Hits *reach_exits(const Unit *unit, const Node *condition, gboolean outcome)
{
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    Hits *probes = NULL;

    if (!branch_exits(unit->source, condition, outcome, exits))
        return NULL;
    EACH (const Branch, branch, exits) {
        g_autoptr(GBytes) probe = hits_of_probe(branch_probe(unit, branch));

        hits_add(&probes, probe);
    }
    return probes;
}

const Node *reach_guard(const Source *source, const Node *node, gboolean *when)
{
    const Node *parent = node_parent(node);

    *when = node->slot == SLOT_THEN;
    if (node_is(parent, IS(TERNARY)) && (node->slot == SLOT_THEN || node->slot == SLOT_ELSE))
        return node_child(parent, SLOT_CONDITION);
    if (node->slot != SLOT_RIGHT || !expression_is(source, parent, OPERATOR_LOGICAL))
        return NULL;
    *when = text_is(source_token(source, parent), source->language->vocabulary->and);
    return node_child(parent, SLOT_LEFT);
}

static Hits *gate_of_operand(const Unit *unit, const Node *node)
{
    gboolean when;
    const Node *guard = reach_guard(unit->source, node, &when);

    if (guard == NULL)
        return NULL;
    if (!branch_is_fallback(unit->source, node_parent(node)))
        return reach_exits(unit, guard, when);

    const Branch *absent = branch_at(unit->source, guard, FALSE);

    return absent != NULL ? hits_of_probe(branch_probe(unit, absent)) : NULL;
}

Hits *reach_gate(const Unit *unit, const Node *node)
{
    Hits *gate = NULL;

    for (const Node *at = node;
         gate == NULL && at->up != 0 && !node_has(at, NODE_STATEMENT) && at->slot != SLOT_BODY;
         at = node_parent(at))
        gate = gate_of_operand(unit, at);
    return gate != NULL ? gate : hits_of_probe(unit_probe(unit, node));
}

/* A prototype or a bare variable runs nothing. */
static gboolean gives_value(const Node *declaration)
{
    EACH_UNDER (node, declaration)
        if (node->slot == SLOT_VALUE)
            return TRUE;
    return FALSE;
}

gboolean node_counts_as_line(const Node *node)
{
    const Roles inert = IS(BLOCK) | IS(TYPE) | IS(IMPORT) | IS(FUNCTION) | IS(CLASS) | IS(OTHER);

    if (node_has(node, NODE_OPAQUE) || (node_has(node, NODE_PINNED) && node_has(node, NODE_FROZEN)))
        return FALSE;
    if (node_is(node, IS(DECLARATION)) && !gives_value(node))
        return FALSE;
    if (node_is(node, IS(EXPORT)))
        return node->size > 1 && !node_is(node + 1, inert);
    if (node_has(node, NODE_STATEMENT))
        return !node_is(node, inert);
    return node_has(node, NODE_PROBED) && node_has(node, NODE_VALUE);
}

json_t *reach_encode_branch(const Reach *reach, const Unit *unit, const Branch *branch)
{
    static const char *const kinds[] = {
        [DECISION_CONDITION] = "condition", [DECISION_PRESENCE] = "presence",
        [DECISION_ITEMS] = "items",         [DECISION_CASE] = "case",
        [DECISION_SWITCH] = "switch",       [DECISION_CATCH] = "catch",
    };
    const Source *source = unit->source;
    guint offset = branch_offset(branch);
    guint32 probe = branch_probe(unit, branch);
    g_autofree char *target = target_of_branch(source, branch);
    g_autofree char *code = target_excerpt(branch_text(source, branch->node));

    return json_pack("{so si si ss so sb sb si}", "target", runner_string(target), "line",
                     source_line(source, offset), "column", target_column(source, offset), "kind",
                     kinds[branch->decision], "code", runner_string(code), "outcome",
                     branch->outcome, "covered", reach_covers(reach, probe), "tests",
                     reach_count(reach, probe));
}

json_t *reach_encode_tests(const GPtrArray *tests)
{
    json_t *list = json_array();

    EACH (const Test, test, tests) {
        g_autofree char *title = test_title(test);

        json_array_append_new(list, json_pack("{so so}", "test", runner_string(title), "file",
                                              runner_string(test->file->path)));
    }
    return list;
}
