#include "code.h"

#include "syntax/instrument.h"
#include "syntax/scope.h"

static void every_form_of_function_is_a_region(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.js", "function plain() { return 1; }\n"
                          "function* generator() { yield 2; }\n"
                          "const expression = function () { return 3; };\n"
                          "const arrow = async (x) => x + 4;\n"
                          "exports.assigned = x => { return 5; };\n"
                          "const o = { method() { return 6; }, property: () => 7 };\n"
                          "class C { field = () => 8; get getter() { return 9; } }\n");
    const char *const names[] = {"plain",  "generator", "expression", "arrow", "assigned",
                                 "method", "property",  "field",      "getter"};
    const Source *source = code.unit->source;

    assert_int_equal(source->regions->len, 1 + G_N_ELEMENTS(names));
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = text_copy(
            source_function_name(source, g_array_index(source->regions, Region, i + 1).node));

        assert_string_equal(name, names[i]);
    }
}

static void an_edit_retires_only_its_own_function(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.js", "function f() { return 1; }\nfunction g() { return () => 2; }\n");
    guint32 before[4];

    memcpy(before, code.unit->bases, sizeof before);
    code_save(&code, "function f() { return 1; }\nfunction g() { return () => 2 + 20; }\n");
    assert_memory_equal(code.unit->bases, before, 3 * sizeof *before);
    assert_int_not_equal(code.unit->bases[3], before[3]);
    assert_null(codebase_spot(code.codebase, before[3])->unit);

    code_save(&code, "function f() { return 1; }\nfunction g() { return () => 2; }\n");
    assert_memory_equal(code.unit->bases, before, sizeof before);

    code_save(&code, "function f(x = 3) { return 1; }\nfunction g() { return () => 2; }\n");
    assert_int_not_equal(code.unit->bases[0], before[0]);
}

static void blocks_start_at_branches_and_after_them(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.js", "function f(x) { one(); two(); if (x) three(); else { four(); } five();\n"
                          "switch (x) { case 1: six(); default: seven(); } }");
    const char *const starts[] = {"one", "three", "four", "five", "six", "seven"};

    assert_int_equal(code_node(&code, "two")->block, code_node(&code, "one")->block);
    for (guint i = 1; i < G_N_ELEMENTS(starts); i++)
        assert_true(code_node(&code, starts[i])->block > code_node(&code, starts[i - 1])->block);
}

static void tests_and_oracles_are_frozen(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.test.js", "function subject() { return editable; }\n"
                               "// darn: oracle\nfunction reference() { return sacred; }\n"
                               "function later() { return 'darn: oracle' + still; }\n"
                               "describe('x', () => { it('y', () => inside); });\n");

    assert_non_null(code.unit->bases);
    assert_false(node_has(code_node(&code, "editable"), NODE_FROZEN));
    assert_false(node_has(code_node(&code, "still"), NODE_FROZEN));
    assert_true(node_has(code_node(&code, "sacred"), NODE_FROZEN));
    assert_true(node_has(code_node(&code, "inside"), NODE_FROZEN));

    code_save(&code, "const x = require('../x');\nfunction helper() {}\nit('y', () => x);\n");
    assert_null(code.unit->bases);
}

static void unknown_syntax_costs_one_function(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open(
        "a.js",
        "function f() { return 1; }\nfunction g() { odd |> %; }\nfunction h() { return 3; }\n");

    assert_true(node_has(code_node(&code, "odd"), NODE_OPAQUE));
    assert_false(node_has(code_node(&code, "return 1"), NODE_OPAQUE));
    assert_false(node_has(code_node(&code, "return 3"), NODE_OPAQUE));
}

static void deep_nesting_is_left_alone(void **state G_GNUC_UNUSED)
{
    g_autofree char *open = g_strnfill(SOURCE_MAX_DEPTH * 2, '[');
    g_autofree char *close = g_strnfill(SOURCE_MAX_DEPTH * 2, ']');
    g_autofree char *text =
        g_strconcat("x = ", open, close, ";\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n", NULL);
    g_auto(Code) code = code_open("a.js", text);

    assert_null(code.unit->bases);
}

static void scopes_hold_what_can_be_read(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.ts", "import { Shape, make } from './x';\n"
                                          "function f(p: Shape, { q, r: s }) {\n"
                                          "  const early = make();\n"
                                          "  { let gone = 1; }\n"
                                          "  for (const item of p) { here(); }\n"
                                          "  const late = 2;\n"
                                          "}\n"
                                          "function g(other) {}\n"
                                          "const outer = 3;\n");
    g_autoptr(GHashTable) scope = scope_at(code.unit->source, code_node(&code, "here"));
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(scope), (GCompareFunc)strcmp);
    g_autoptr(GString) all = g_string_new(NULL);

    for (const GList *name = names; name != NULL; name = name->next)
        g_string_append_printf(all, "%s ", (const char *)name->data);
    assert_string_equal(all->str, "early f g item make outer p q s ");
    assert_true(scope_is_assignable(g_hash_table_lookup(scope, "p")));
    assert_false(scope_is_assignable(g_hash_table_lookup(scope, "early")));
    assert_false(scope_is_assignable(g_hash_table_lookup(scope, "item")));
}

static void probes_keep_the_start_of_a_file_in_place(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.js", "#!/usr/bin/env node\n'use strict'\nfunction f() { 'use strict' }\n");
    g_autoptr(GBytes) probed = instrument(code.unit->source, code.unit->bases, NULL);
    g_autofree char *text = g_strndup(g_bytes_get_data(probed, NULL), g_bytes_get_size(probed));

    assert_true(g_str_has_prefix(text, "#!/usr/bin/env node\n"));
    assert_true(strstr(text, "'use strict'") < strstr(text, "$darnHit"));
    assert_true(g_strrstr(text, "'use strict'") < g_strrstr(text, "$darnHit"));
    assert_parses(&code, probed);
}

static void foreign_folders_count_in_every_language(void **state G_GNUC_UNUSED)
{
    static const char *const foreign[] = {"src/generated/a.c", "3rdparty/a.py", "lib/_vendor/a.js",
                                          ".cache/A.java"};
    static const struct {
        const char *path, *head;
        gboolean ours;
    } javas[] = {
        {"src/main/java/com/shop/vendor/M.java", "/* Ours. */ package com.shop.vendor;", TRUE},
        {"code/generated/bills/M.java", "package generated.bills;", TRUE},
        {"src/main/java/vendor/M.java", "", FALSE},
        {"src/vendor/org/lib/M.java", "package org.lib;", FALSE},
        {"third_party/src/vendor/M.java", "package vendor;", FALSE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(foreign); i++)
        assert_true(language_leaves_alone(languages_for_path(foreign[i]), foreign[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(javas); i++) {
        const Language *java = languages_for_path(javas[i].path);
        g_autofree char *text = g_strconcat(javas[i].head, "\nclass M {}\n", NULL);
        g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
        Source *source = source_new(java, javas[i].path, bytes, NULL);

        assert_false(language_leaves_alone(java, javas[i].path));
        assert_int_equal(!language_disowns(source), javas[i].ours);
        source_unref(source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_function_is_a_region),
        cmocka_unit_test(an_edit_retires_only_its_own_function),
        cmocka_unit_test(blocks_start_at_branches_and_after_them),
        cmocka_unit_test(tests_and_oracles_are_frozen),
        cmocka_unit_test(foreign_folders_count_in_every_language),
        cmocka_unit_test(unknown_syntax_costs_one_function),
        cmocka_unit_test(deep_nesting_is_left_alone),
        cmocka_unit_test(scopes_hold_what_can_be_read),
        cmocka_unit_test(probes_keep_the_start_of_a_file_in_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
