#include "code.h"

#include "amplify/target.h"
#include "syntax/flow.h"
#include "syntax/instrument.h"

static Code function_of(const char *body)
{
    g_autofree char *text = g_strdup_printf("function f(a, b, c) {\n%s\n}\n", body);

    return code_open("a.js", text);
}

/* Each decision's text, then its outcomes: capitals for those that need a probe of their own. */
static void assert_branches(const char *body, const char *expected)
{
    g_auto(Code) code = function_of(body);
    const Source *source = code.unit->source;
    g_autoptr(GString) found = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GBytes) probed = instrument(source, code.unit->bases, NULL);
    const Node *last = NULL;

    EACH_BRANCH (branch, source) {
        if (branch->node != last)
            g_string_append_printf(found, "%s%.*s ", last != NULL ? " | " : "",
                                   TEXT_ARGS(branch_text(source, branch->node)));
        g_string_append_c(found, (branch->shares_probe ? "ft" : "FT")[branch->outcome]);
        last = branch->node;
        assert_ptr_equal(branch_at(source, branch->node, branch->outcome), branch);
        assert_true(branch->probe < source_region(source, branch->node)->probes);
        assert_true(g_hash_table_add(names, target_of_branch(source, branch)));
    }
    assert_string_equal(found->str, expected);
    assert_parses(&code, probed);
}

static void branches_share_the_probes_of_blocks_where_they_can(void **state G_GNUC_UNUSED)
{
    assert_branches("if (a) b(); else c();", "a tf");
    assert_branches("if (a) { b(); return; } c();", "a tf");
    assert_branches("if (a) b(); c();", "a TF");
    assert_branches("if (a) return;", "a TF");
    assert_branches("while (a) b(); c();", "a tf");
    assert_branches("while (a) { if (b) break; c(); } c();", "a TF | b tf");
    assert_branches("do b(); while (a); c();", "a TF");
    assert_branches("for (const x of a) b(); c();", "for (const x of a) tf");
    assert_branches("if (c) for (const x of a) b();", "c TF | for (const x of a) tF");
}

static void each_operand_decides(void **state G_GNUC_UNUSED)
{
    assert_branches("if (a && !(b || c)) return 1; else return 2;", "a TF | b TF | c TF");
    assert_branches("return a && b && c;", "a TF | b TF");
    assert_branches("return(a)?b:c;", "a TF");
    assert_branches("if (a ?? b ?? c) return;", "a ?? b ?? c TF | a ?? b TF | a TF");
    assert_branches("if (a ? b : c) return;", "a ? b : c TF | a TF");
    assert_branches("for (;;) while (true) a();", "");
}

static void cases_and_catches_are_branches(void **state G_GNUC_UNUSED)
{
    assert_branches("switch (a) { case 1: case 2: b(); }", "switch (a) F | case 2: t");
    assert_branches("switch (a) { default: case 2: b(); }", "case 2: t");
    assert_branches("try { a(); } catch (e) { }", "catch (e) t");
}

/* The edges, as `from>to` with the first token of each end, and t or f for a decision's. */
/* Takes the code. */
static void assert_flow_in(Code given, const char *expected)
{
    g_auto(Code) code = given;
    const Source *source = code.unit->source;
    g_autoptr(Flow) flow = flow_new(source, &g_array_index(source->regions, Region, 1));
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint i = 0; i < flow->edges->len; i++) {
        const Edge *edge = &g_array_index(flow->edges, Edge, i);

        for (int end = 0; end < 2; end++) {
            const Vertex *vertex =
                &g_array_index(flow->vertices, Vertex, end ? edge->to : edge->from);
            Text rest = source_text(source, vertex->node);
            Text word = text_of(vertex->kind == VERTEX_ENTRY ? "in" : "out");

            if (vertex->kind != VERTEX_ENTRY && vertex->kind != VERTEX_EXIT)
                text_next_token(&rest, &word);
            g_string_append_printf(found, "%.*s%s", TEXT_ARGS(word),
                                   end                     ? " "
                                   : edge->decider == NULL ? ">"
                                   : edge->outcome         ? "+"
                                                           : "-");
        }
    }
    assert_string_equal(g_strchomp(found->str), expected);
}

static void assert_flow(const char *body, const char *expected)
{
    assert_flow_in(function_of(body), expected);
}

static void control_flows_through_pythons_clauses(void **state G_GNUC_UNUSED)
{
    static const char *const flows[][2] = {
        {"if a: x()\n elif b: y()\n else: z()", "in>a a+x a-b x>out b+y b-z y>out z>out"},
        {"while a:\n  if b: break\n else: x()", "in>a a+b a-x b+break b-a break>out x>out"},
        {"try: x()\n except E: y()\n else: z()", "in>try try>x x>z z>out try+y y>out"},
        {"while a:\n  match b:\n   case 1: x()\n   case _: break",
         "in>a a+match a-out match+x x>a match+break break>out"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(flows); i++) {
        g_autofree char *text = g_strdup_printf("def f():\n %s\n", flows[i][0]);

        assert_flow_in(code_open("a.py", text), flows[i][1]);
    }
}

static void the_graph_follows_conditions_and_jumps(void **state G_GNUC_UNUSED)
{
    assert_flow("", "in>out");
    assert_flow("x(); y(); if (a || b) return; z();",
                "in>x x>a a+return a-b b+return b-z return>out z>out");
    assert_flow("x(a ? b : c ?? d);", "in>a a+b a-c b>x c+x c-d d>x x>out");
    assert_flow("for (let i = 0; a; i++) { if (b) continue; if (c) break; } z();",
                "in>let let>a a+b a-z b+continue b-c continue>i c+break c-i break>z i>a z>out");
    assert_flow("do x(); while (a);", "in>x x>a a+x a-out");
    assert_flow("l: while (a) while (b) if (c) continue l; else break l;",
                "in>a a+b a-out b+c b-a c+continue c-break continue>a break>out");
    assert_flow("switch (a) { case 1: x(); case 2: break; } z();",
                "in>switch switch+x x>break switch+break break>z switch-z z>out");
    assert_flow("try { if (a) throw b; } catch { x(); } finally { y(); }",
                "in>try try>a a+throw a-y throw>x try+x x>y y>out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branches_share_the_probes_of_blocks_where_they_can),
        cmocka_unit_test(each_operand_decides),
        cmocka_unit_test(cases_and_catches_are_branches),
        cmocka_unit_test(the_graph_follows_conditions_and_jumps),
        cmocka_unit_test(control_flows_through_pythons_clauses),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
