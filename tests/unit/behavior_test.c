/* What is made of edits and of names without running anything, in each language. */
#include "behavior/alteration.h"
#include "model/each.h"
#include "tests/unit/code.h"

static Grounds grounds_of(const Code *code, const Ledger *ledger)
{
    return (Grounds){code->codebase, ledger, .cache = code->cache};
}

static void put(Edition *edition, const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));

    edition_put(edition, path, bytes);
}

/* The functions that an edit alters must be these, each with a space after it. */
static void assert_alters(const char *path, const char *text, const char *old, const char *new,
                          const char *expected)
{
    g_auto(Code) code = code_open(path, text);
    g_autoptr(Ledger) ledger = ledger_new();
    g_autoptr(Edition) before = edition_new(code.codebase);
    g_autoptr(Edition) after = edition_new(code.codebase);
    g_autoptr(GString) edited = g_string_new(text);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    Grounds grounds = grounds_of(&code, ledger);

    assert_int_equal(g_string_replace(edited, old, new, 1), 1);
    put(after, path, edited->str);
    g_ptr_array_add(paths, code.path);

    g_autoptr(GPtrArray) found = alterations_find(&grounds, (Edition *[]){before, after}, paths);

    EACH (const Alteration, alteration, found)
        g_string_append_printf(names, "%s ", alteration->name);
    assert_string_equal(names->str, expected);
}

static void the_text_of_a_template_is_not_layout(void **state G_GNUC_UNUSED)
{
    const char *text = "def f(a, b):\n    return (f'{a} {b}; #1 {a:#x}'  'c')\n";

    assert_alters("a.py", text, "} {", "}{", "f ");
    assert_alters("a.py", text, ";", "", "f ");
    assert_alters("a.py", text, "#1", "#2", "f ");
    assert_alters("a.py", text, "#x", "#o", "f ");
    assert_alters("a.py", text, "  'c'", " # and\n  'c'", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_of_a_template_is_not_layout),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
