/* What is made of edits and of names without running anything, in each language. */
#include "amplify/target.h"
#include "behavior/alteration.h"
#include "behavior/changes.h"
#include "behavior/timeline.h"
#include "explore/callers.h"
#include "explore/lexicon.h"
#include "model/each.h"
#include "store/texts.h"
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

static void a_java_field_alters_its_readers(void **state G_GNUC_UNUSED)
{
    const char *text = "class A { static final int LIMIT = 7; int n; A() { n = 1; }\n"
                       "  boolean fits(int k) { return k < LIMIT; } int get() { return n; } }";

    assert_alters("A.java", text, "7", "8", "A.fits ");
    assert_alters("A.java", text, "int LIMIT", "long LIMIT", "A.A A.fits ");
    assert_alters("A.java", text, "int n", "transient int n", "A.A ");
}

static void java_classes_are_found_by_name_and_as_heirs(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("A.java", "class A { int f(Part part) { return 1; } }");
    g_autoptr(Edition) edition = edition_new(code.codebase);
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    Routine routine = {code.unit, routine_at(code.unit->source, code_node(&code, "return"))};

    put(edition, "Heir.java", "class Heir extends A {}");
    put(edition, "Part.java", "class Part { int n; }");
    put(edition, "User.java", "class User { /* an A */ A a; Part part; }");
    g_array_append_val(routines, routine);

    json_auto_t *modules = callers_modules(edition, routines);
    json_auto_t *expected = json_pack("[sss]", "A.java", "Part.java", "Heir.java");

    assert_true(json_equal(modules, expected));
}

static void save_numbered(Code *code, const Grounds *grounds, guint number)
{
    g_autofree char *text = g_strdup_printf("exports.f = () => %u;", number);

    code_save(code, text);
    timeline_note(grounds, TRUE, FALSE);
}

static void a_save_that_the_cache_has_lost_is_unchecked(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.js", "");
    g_autoptr(Ledger) ledger = ledger_new();
    Grounds grounds = grounds_of(&code, ledger);

    save_numbered(&code, &grounds, 1);
    texts_keep(code.cache, grounds.key, &(File){.path = "a.js", .hash = code.unit->source->hash},
               NULL);
    save_numbered(&code, &grounds, 2);

    json_auto_t *changes = changes_of_save(&(Comparison){&grounds, .until = 0});
    const json_t *change = json_array_get(changes, 0);

    assert_string_equal(runner_text(change, "verdict"), "unchecked");
    assert_non_null(strstr(runner_text(change, "reason"), "no longer holds a.js"));
}

static gboolean is_listed(const Code *code, const GArray *saves, guint index)
{
    g_autoptr(GBytes) listing =
        cache_get(code->cache, SHELF_VERSIONS, g_array_index(saves, Save, index).files);

    return listing != NULL;
}

static void a_listing_goes_with_the_last_save_that_has_it(void **state G_GNUC_UNUSED)
{
    g_auto(Code) code = code_open("a.js", "");
    Grounds grounds = grounds_of(&code, NULL);

    save_numbered(&code, &grounds, 0);
    save_numbered(&code, &grounds, 1);

    g_autoptr(GArray) first = timeline_load(&grounds);

    /* The timeline holds 200, so these push out both. The first recurs halfway. */
    for (guint i = 2; i < 202; i++)
        save_numbered(&code, &grounds, i == 100 ? 0 : i);
    assert_true(is_listed(&code, first, 0));
    assert_false(is_listed(&code, first, 1));
}

static void the_lexicon_reads_each_kind_of_literal(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *path, *text;
        Lexeme kind;
        const char *word;
    } rows[] = {
        {"a.py", "f(b'a\\tb')", LEXEME_STRING, "a\tb"},
        {"a.py", "f('''a'b''')", LEXEME_STRING, "a'b"},
        {"a.py", "f(R'a\\tb')", LEXEME_STRING, "a\\tb"},
        {"a.py", "f(r'^a/b{2}$')", LEXEME_STRING, "a/bb"},
        {"a.py", "f(d['k'])", LEXEME_KEY, "k"},
        {"a.js", "f(d['k'])", LEXEME_KEY, "k"},
        {"a.js", "f('\\u00e9\\'')", LEXEME_STRING, "\u00e9'"},
        {"a.js", "f(/a\\/\\u{62}/u)", LEXEME_STRING, "a/b"},
    };
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Code) code = code_open(rows[i].path, rows[i].text);
        Lexicon *lexicon = lexicon_new();

        lexicon_skim(lexicon, code.unit->source, chance);
        if (g_strcmp0(lexicon_pick(lexicon, rows[i].kind, chance), rows[i].word) != 0)
            fail_msg("%s", rows[i].text);
        lexicon_free(lexicon);
    }
}

static void a_target_may_name_a_function_as_changes_do(void **state G_GNUC_UNUSED)
{
    static const char *const rows[][2] = {{"a.js:Stack.push", "11"}, {"a.js:outer.inner", "22"}};
    g_auto(Code) code =
        code_open("a.js", "Stack.prototype.push = function () { return 11; };\n"
                          "function outer() { function inner() { return g(22, () => 3); } }\n");
    Question question = {.root = code.root, .folder = code.root};

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_auto(Target) target = {0};

        assert_true(target_parse(&target, code.codebase, &question, rows[i][0], NULL));
        assert_ptr_equal(target.region,
                         source_region(code.unit->source, code_node(&code, rows[i][1])));
    }
}

static void python_has_constructors_and_packages(void **state G_GNUC_UNUSED)
{
    const char *text = "class A(B):\n    def __init__(self): self.n = 1\n"
                       "    def get(self): return self.n\n";
    g_auto(Code) code = code_open("__init__.py", text);
    g_autoptr(Ledger) ledger = ledger_new();
    g_autoptr(Edition) edition = edition_new(code.codebase);
    g_autoptr(GArray) users = g_array_new(FALSE, FALSE, sizeof(Routine));
    Grounds grounds = grounds_of(&code, ledger);

    assert_alters("a.py", text, "(B)", "(C)", "A.__init__ ");
    put(edition, "user.py", "from . import A\ndef make(): return A()\n");
    callers_add_users(&grounds, edition, users, code.unit, text_of("A"), 2);
    assert_int_equal(users->len, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_of_a_template_is_not_layout),
        cmocka_unit_test(a_java_field_alters_its_readers),
        cmocka_unit_test(java_classes_are_found_by_name_and_as_heirs),
        cmocka_unit_test(a_save_that_the_cache_has_lost_is_unchecked),
        cmocka_unit_test(a_listing_goes_with_the_last_save_that_has_it),
        cmocka_unit_test(the_lexicon_reads_each_kind_of_literal),
        cmocka_unit_test(a_target_may_name_a_function_as_changes_do),
        cmocka_unit_test(python_has_constructors_and_packages),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
