/* Python's tree, instrumentation and detection. */
#include "code.h"

#include "lang/python/python.h"
#include "syntax/instrument.h"
#include "syntax/scope.h"

#include <glib/gstdio.h>
#include <jansson.h>

/* With `P` for each probe, and without the marks on added lines. */
static void assert_probed(const char *text, const char *expected)
{
    g_auto(Code) code = code_open("a.py", text);
    g_autoptr(GBytes) bytes = instrument(code.unit->source, code.unit->bases, NULL);
    g_autoptr(GRegex) probes = g_regex_new(
        "_darn_hits\\[\\d+]=_darn_fuel\\(\\)|_darn_hit\\(\\d+\\)", G_REGEX_RAW, 0, NULL);
    g_autofree char *brief = g_regex_replace_literal(
        probes, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), 0, "P", 0, NULL);
    g_autoptr(GString) found = g_string_new(brief);

    g_string_replace(found, " #darn", "", 0);
    assert_string_equal(found->str, expected);
}

static void probes_get_lines_of_their_own(void **state G_GNUC_UNUSED)
{
    assert_probed("def f():\n\treturn 1", "P\ndef f():\n\tP\n\treturn 1");
    assert_probed("def f(): a(); b()\r\n", "P\ndef f(): \n P\n a(); b()\r\n");
    assert_probed("\xEF\xBB\xBFx = 1\n", "\xEF\xBB\xBFP\nx = 1\n");
    assert_probed("f(lambda: 1)\n", "P\nf(lambda: (P or (1)))\n");
    assert_probed("if a:\n  b()\nelif c:  # or\n  d()\nelse:\n  e()\n",
                  "P\nif a:\n  P\n  b()\nelif (P or (c)):  # or\n  P\n  d()\nelse:\n  P\n  e()\n");
    assert_probed("def f():\n  for x in a:\n    b()\n",
                  "P\ndef f():\n  P\n  for x in a:\n    P\n    b()\n  P\n");
}

static void docstrings_and_future_imports_stay_first(void **state G_GNUC_UNUSED)
{
    assert_probed("'a'\nfrom __future__ import annotations\nx = 1\n",
                  "'a'\nfrom __future__ import annotations\nP\nx = 1\n");
    assert_probed("def f():\n  'a'\n  b()\n", "P\ndef f():\n  'a'\n  P\n  b()\n");
    assert_probed("class A:\n  'a'\n", "P\nclass A:\n  'a'\n");
}

static void a_missing_block_stays_missing(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.py", "def f():\nx = 1\n");
    g_autoptr(GBytes) bytes = instrument(code.unit->source, code.unit->bases, NULL);
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

    assert_null(strstr(text, "\n "));
}

static void a_stray_control_character_stays(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.py", "def f():\n  x = \005 1\n");

    assert_true(node_has(code.unit->source->root, NODE_OPAQUE));
}

static void a_switch_indents_code_but_not_strings(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.py", "while a:\n\tb('''\nc''')  # d\n");
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    Site site = {code_node(&code, "while"), SITE_STATEMENT, 0, choices};

    g_ptr_array_add(choices, "if a:\n\te()");
    g_ptr_array_add(sites, &site);

    g_autoptr(GBytes) bytes = instrument(code.unit->source, code.unit->bases, sites);
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

    assert_non_null(strstr(text, "\n while a:\n"));
    assert_non_null(strstr(text, "\n\t b('''\nc''')"));
    assert_non_null(strstr(text, "\n if a:\n\t e()\n"));
    assert_parses(&code, bytes);
}

static void names_have_the_scopes_that_python_gives_them(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.py", "import os.path, re as regex\n"
                                          "from a.b import c, d as e\n"
                                          "top = shared = 0\n"
                                          "class A:\n"
                                          "    member = 1\n"
                                          "    def method(self, *rest):\n"
                                          "        global shared\n"
                                          "        if rest:\n"
                                          "            early, (inner, _) = [i for i in rest]\n"
                                          "        with f() as opened:\n"
                                          "            here()\n"
                                          "        late = 1\n");
    const Source *source = code.unit->source;
    const Node *here = code_node(&code, "here");
    g_autoptr(GHashTable) scope = scope_at(source, here);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(scope), (GCompareFunc)strcmp);
    g_autoptr(GString) found = g_string_new(NULL);

    for (const GList *name = names; name != NULL; name = name->next)
        g_string_append_printf(
            found, "%s%s ", (char *)name->data,
            scope_is_out_of_reach(source, g_hash_table_lookup(scope, name->data), here) ? "!" : "");
    assert_string_equal(found->str,
                        "A! _ c! e! early inner opened os! regex! rest self shared top! ");
}

static void only_plain_commands_are_pythons(void **state G_GNUC_UNUSED)
{
    assert_true(python_knows_command("pytest -k 'a or b'"));
    assert_true(python_knows_command("A=1 uv run python3.12 -m unittest discover"));
    assert_false(python_knows_command("pytest && mocha"));
    assert_false(python_knows_command("make unittest"));
    assert_false(python_knows_command("pytest 'unclosed"));
}

static void assert_arguments(const char *root, const char *command, const char *expected)
{
    g_autoptr(GPtrArray) projects = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
    g_autoptr(GTree) lists = g_tree_new((GCompareFunc)strcmp);
    const Settings settings = {.command = (char *)command, .lists = lists};
    const char *env[] = {"PATH=/usr/local/bin:/usr/bin:/bin", NULL};
    const Survey survey = {root, NULL, &settings, env, .data_dir = "/usr/share"};

    assert_true(python_detect(&survey, projects, NULL));

    json_auto_t *start = json_loads(((Project *)projects->pdata[0])->start, 0, NULL);
    g_autofree char *found = json_dumps(json_object_get(start, "args"), JSON_COMPACT);

    assert_string_equal(g_strdelimit(found, "\"", '`'), expected);
}

static void arguments_are_those_that_a_shell_would_give(void **state G_GNUC_UNUSED)
{
    g_autofree char *root = g_dir_make_tmp("darn [é]-XXXXXX", NULL);
    g_autofree char *file = g_build_filename(root, "test_a.py", NULL);

    assert_true(g_file_set_contents(file, "", 0, NULL));
    assert_arguments(root, "pytest test_*.py b*.py", "[`test_a.py`,`b*.py`]");
    assert_arguments(root, "python3 -m unittest discover -p 'test_*'",
                     "[`discover`,`-p`,`test_*`]");
    assert_arguments(root, "uv run --with pytest pytest -q", "[`-q`]");
    g_remove(file);
    g_remove(root);
}

static void a_test_file_may_hold_its_own_code(void **state G_GNUC_UNUSED)
{
    const char *rest = "def f():\n  return 1\ndef test_f():\n  assert f() == 1\n";
    g_autofree char *alone = g_strconcat("import math\n", rest, NULL);
    g_autofree char *helped = g_strconcat("from shop import f\n", rest, NULL);
    g_auto(Code) code = code_open("test_a.py", alone);

    assert_non_null(code.unit->bases);
    assert_true(node_has(code_node(&code, "f() == 1"), NODE_FROZEN));
    code_save(&code, helped);
    assert_null(code.unit->bases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probes_get_lines_of_their_own),
        cmocka_unit_test(docstrings_and_future_imports_stay_first),
        cmocka_unit_test(a_missing_block_stays_missing),
        cmocka_unit_test(a_stray_control_character_stays),
        cmocka_unit_test(a_switch_indents_code_but_not_strings),
        cmocka_unit_test(names_have_the_scopes_that_python_gives_them),
        cmocka_unit_test(only_plain_commands_are_pythons),
        cmocka_unit_test(arguments_are_those_that_a_shell_would_give),
        cmocka_unit_test(a_test_file_may_hold_its_own_code),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
