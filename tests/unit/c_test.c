/* C's trees: what gets probes and switches, despite the preprocessor. */
#include "code.h"

#include "syntax/instrument.h"

static char *probed(const Code *code)
{
    g_autoptr(GBytes) bytes = instrument(code->unit->source, code->unit->bases, NULL);

    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void assert_holds(const char *text, const char *pattern)
{
    if (!g_regex_match_simple(pattern, text, G_REGEX_RAW, 0))
        fail_msg("no %s in:\n%s", pattern, text);
}

static void macros_leave_functions_open(void **state G_GNUC_UNUSED)
{
    static const char *const files[] = {
        "EXPORT int f(int x UNUSED) { return 1; }",
        "int ZEXPORT f(void) { return 1; }",
        "PUBLIC(char *) f(void) { return 1; }",
        "DEFINE_CLEANUP(A, a_free)\n\nstatic int f(void) { return 1; }",
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(void) { return 1; }\n"
        "#ifdef __cplusplus\n}\n#endif\n",
        "#ifdef OLD\nint f()\n#else\nint f(void)\n#endif\n{ return 1; }",
        "int f(void) { EACH (const Item *, item, items)\n use(item); return 1; }",
        "int f(void) { char *p = va_arg(list, unsigned char *); return 1; }",
        "int f(int c) { switch (c) { case 2 ... 9: return 1; } }",
        "int f(void) {\n#if 0\n it's not C {\n#endif\n return 1; }",
        "\xEF\xBB\xBF#define A \\\r\n {\r\nint f(void) { /* caf\xE9 */ return 1; }",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(Code) code = code_open("a.c", files[i]);
        const Node *statement = code_node(&code, "return 1;");

        if (!node_is(statement, IS(RETURN)) || !site_fits(statement, SITE_STATEMENT))
            fail_msg("nothing can be switched in: %s", files[i]);
    }
}

static void prototypes_with_macros_for_types_open_no_function(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.h", "API(void *)\nATTR_MALLOC\nATTR_SIZE(2)\nxml_get(Parser p, size_t size);\n"
                         "typedef struct {\n  int major;\n} Version;\n");
    g_autofree char *text = probed(&code);

    assert_holds(text, "struct {\n  int major;");
}

static void a_probe_precedes_a_macro_that_starts_a_declaration(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.c", "void f(void) { g_autofree char *a = g(); }");
    g_autofree char *text = probed(&code);

    assert_holds(text, "darn_hit\\(\\d+\\);g_autofree char");
}

static void each_branch_of_a_conditional_has_a_probe(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code =
        code_open("a.c", "void f(void)\n{\n#if A\na();\n#else\nb();\n#endif\nc();\n}\n");
    g_autofree char *text = probed(&code);

    assert_holds(text, "{(darn_hit\\(\\d+\\);)\n#if A\n(?1)a\\(\\);\n#else\n(?1)b\\(\\);\n"
                       "#endif\n(?1)c\\(\\);");
}

static void a_statement_that_a_conditional_cuts_is_left_alone(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.c", "int f(int a)\n{\nif (a\n#if B\n&& b\n#endif\n) g();\n"
                                         "return a < 2;\n}\n");
    g_autofree char *text = probed(&code);

    assert_holds(text, "if \\(a\n#if B\n&& b\n#endif\n\\) g\\(\\);\ndarn_hit");
    assert_true(site_fits(code_node(&code, "return a < 2;"), SITE_STATEMENT));
}

static void a_jump_lands_before_a_probe(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.c", "void f(void) { a(); out: b(); }");
    g_autofree char *text = probed(&code);

    assert_holds(text, "out: darn_hit\\(\\d+\\);b");
}

static void constants_stay_constant(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.c", "int t = A ? 1 : 2;\n"
                                         "void f(void) { static int s = B ? 3 : 4; char c[C && D];"
                                         " char w[] = \"w\"; int i = 5; CHECK(E && F); }");
    g_autofree char *text = probed(&code);

    assert_null(strstr(text, "darn_mark"));
    assert_false(site_fits(code_node(&code, "B ? 3 : 4"), SITE_VALUE));
    assert_false(site_fits(code_node(&code, "\"w\""), SITE_VALUE));
    assert_true(site_fits(code_node(&code, "5"), SITE_VALUE));
}

static void names_from_headers_are_ingredients(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.c", "int g(int size);\nint f(int n) { return n + LIMIT; }");

    assert_true(node_has(code_node(&code, "LIMIT"), NODE_FOREIGN));
    assert_false(node_has(code_node(&code, "n + LIMIT") + 1, NODE_FOREIGN));
    assert_false(node_has(code_node(&code, "size"), NODE_BINDS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_leave_functions_open),
        cmocka_unit_test(prototypes_with_macros_for_types_open_no_function),
        cmocka_unit_test(a_probe_precedes_a_macro_that_starts_a_declaration),
        cmocka_unit_test(each_branch_of_a_conditional_has_a_probe),
        cmocka_unit_test(a_statement_that_a_conditional_cuts_is_left_alone),
        cmocka_unit_test(a_jump_lands_before_a_probe),
        cmocka_unit_test(constants_stay_constant),
        cmocka_unit_test(names_from_headers_are_ingredients),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
