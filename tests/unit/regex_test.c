#include "unit.h"

#include "repair/regex.h"
#include "syntax/regex_parse.h"

#include <string.h>

typedef struct {
    GHashTable *likelihoods; /* by "pattern/flags" */
    double last;
} Visits;

/* Checks what holds of every neighbour. */
static void record(const char *pattern, const char *flags, double likelihood, gpointer data)
{
    Visits *visits = data;
    g_autoptr(RegexTree) tree = regex_parse(pattern, flags);
    assert_non_null(tree);
    assert_true(likelihood > 0 && likelihood <= visits->last);
    visits->last = likelihood;
    assert_true(g_hash_table_insert(visits->likelihoods, g_strconcat(pattern, "/", flags, NULL),
                                    g_memdup2(&likelihood, sizeof likelihood)));
}

static GHashTable *neighbours(const char *pattern, const char *flags, const char *input,
                              const char *sibling)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GPtrArray) siblings = g_ptr_array_new();
    g_ptr_array_add(inputs, (char *)(input ? input : ""));
    g_ptr_array_add(siblings, (char *)sibling);
    Visits visits = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), 1};
    regex_neighbours(text_of(pattern), text_of(flags),
                     &(RegexIngredients){inputs, sibling ? siblings : NULL}, record, &visits);

    g_autofree char *itself = g_strconcat(pattern, "/", flags, NULL);
    assert_false(g_hash_table_contains(visits.likelihoods, itself));
    assert_in_range(g_hash_table_size(visits.likelihoods), 0, REGEX_MAX_NEIGHBOURS);
    return visits.likelihoods;
}

static guint count_neighbours(const char *pattern)
{
    g_autoptr(GHashTable) found = neighbours(pattern, "", "a-b", NULL);
    return g_hash_table_size(found);
}

static double likelihood_of(GHashTable *found, const char *neighbour)
{
    const double *likelihood = g_hash_table_lookup(found, neighbour);
    return likelihood ? *likelihood : 0;
}

static void reaches_the_fixes_that_people_write(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *pattern, *flags, *fixed;
        double at_least;
        const char *input, *sibling;
    } fixes[] = {
        {"\\d+", "", "^\\d+$/", 0.8, NULL, NULL},
        {"^\\d+$", "", "^\\d+/", 0.5, NULL, NULL},
        {"^yes|no$", "", "^(?:yes|no)$/", 0.7, NULL, NULL},
        {"\\.png|\\.gif", "", "\\.(?:png|gif)$/", 0.7, NULL, NULL},
        {"get:|set:", "", "^(?:get|set):/", 0.7, NULL, NULL},
        {"^v-a|b", "", "^v-(?:a|b)/", 0.1, NULL, NULL},
        {"cat", "", "\\bcat\\b/", 0.5, NULL, NULL},
        {"^a", "gm", "^a/gim", 0.9, NULL, NULL},
        {"a", "gi", "a/i", 0.5, NULL, NULL},
        {"a\\s+b", "", "a\\s*b/", 0.9, NULL, NULL},
        {"<.+>", "", "<.+?>/", 0.7, NULL, NULL},
        {"<.+?>", "", "<[^>]+>/", 0.7, NULL, NULL},
        {"\"([^\"]*)\"", "", "\"((?:[^\"\\\\]|\\\\.)*)\"/", 0.05, NULL, NULL},
        {"\\d{2,4}", "", "\\d{2,5}/", 0.8, NULL, NULL},
        {"\\d{2,4}", "", "\\d{1,6}/", 0.01, NULL, NULL},
        {"\\d{3}-\\w{4}", "", "\\d{2}-\\w{5}/", 0.03, NULL, NULL},
        {"^\\d+px$", "", "^\\d+(?:px)?$/", 0.1, NULL, NULL},
        {"^\\d+$", "", "^-?\\d+$/", 0.3, NULL, NULL},
        {"a.b.c", "", "a\\.b\\.c/", 0.3, NULL, NULL},
        {"^\\s+", "m", "^[ \\t]+/m", 0.5, NULL, NULL},
        {"\\n", "g", "\\r?\\n/g", 0.8, NULL, NULL},
        {"\\w+", "", "[\\w-]+/", 0.5, "a-b", NULL},
        {"[a-z-]", "", "[a-z.-]/", 0.7, "a.b", NULL},
        {"[a-z]", "", "[a-z()]/", 0.2, "f(x)", NULL},
        {"[a-z]", "", "[a-z\\u00E9]/", 0.4, "café", NULL},
        {"[a-z]", "", "[a-z\\u00E9]/", 0.4, "caf\xe9", NULL},
        {"[a-z]+=[a-z]*", "", "[a-z0-9]+=[a-z0-9]*/", 0.15, NULL, NULL},
        {"[aé]", "", "[aéü]/", 0.4, "ü", NULL},
        {"[1357]", "", "[13457]/", 0.2, "4", NULL},
        {"[+-.]", "", "[+\\-.]/", 0.8, NULL, NULL},
        {"[1|2|3]", "", "[123]/", 0.4, NULL, NULL},
        {"[0-8]", "", "[0-9]/", 0.5, NULL, NULL},
        {"[ab]", "", "[^ab]/", 0.3, NULL, NULL},
        {"^(http|ftp):", "", "^(http|ftp|ssh):/", 0.2, "ssh://host", NULL},
        {"<|<=", "", "<=|</", 0.2, NULL, NULL},
        {"(a|b)(c)", "", "(?:a|b)(c)/", 0.4, NULL, NULL},
        {"=", "", "=(?!>)/", 0.1, "=>", NULL},
        {"#\\w+", "", "#[\\da-f]+/", 0.1, NULL, "0x[\\da-f]"},
        {"em|px", "", "em|px|v[hw]/", 0.1, NULL, "(pt|v[hw])"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(fixes); i++) {
        g_autoptr(GHashTable) found =
            neighbours(fixes[i].pattern, fixes[i].flags, fixes[i].input, fixes[i].sibling);
        double likelihood = likelihood_of(found, fixes[i].fixed);
        if (likelihood < fixes[i].at_least)
            fail_msg("/%s from /%s/ has likelihood %g", fixes[i].fixed, fixes[i].pattern,
                     likelihood);
    }
}

static void ranks_general_edits_above_special_cases(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) found = neighbours("^[a-z]+$", "", "Abc", NULL);
    assert_true(likelihood_of(found, "^[a-z]+$/i") > likelihood_of(found, "^[a-zA-Z]+$/"));
    assert_true(likelihood_of(found, "^[a-zA-Z]+$/") > likelihood_of(found, "^[a-zA]+$/"));
    assert_true(likelihood_of(found, "^[a-zA]+$/") > likelihood_of(found, "^(?:[a-z]+|Abc)$/"));
}

static void keeps_the_group_of_a_reference(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) found = neighbours("(a)\\1", "", NULL, NULL);
    assert_true(likelihood_of(found, "(a)+\\1/") > 0);
    assert_true(likelihood_of(found, "(?:a)\\1/") == 0);
}

static void adds_no_runaway_loop(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) found = neighbours("(a+)(,b+)", "", NULL, NULL);
    assert_true(likelihood_of(found, "(a+)(,b+)*/") > 0);
    assert_true(likelihood_of(found, "(a+)*(,b+)/") == 0);
}

static void knows_what_is_well_formed(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *pattern;
        gboolean lenient, strict;
    } cases[] = {
        {"(?<n>a)\\k<n>", TRUE, TRUE},
        {"[/][^]", TRUE, TRUE},
        {"\\p{Script=Greek}", TRUE, TRUE},
        {"caf\xe9", TRUE, TRUE},
        {"a{", TRUE, FALSE},
        {"]", TRUE, FALSE},
        {"[\\w-a]", TRUE, FALSE},
        {"\\-", TRUE, FALSE},
        {"\\1", TRUE, FALSE},
        {"[😀-😎]", FALSE, TRUE},
        {"", FALSE, FALSE},
        {"a/b", FALSE, FALSE},
        {"a\nb", FALSE, FALSE},
        {"a\\", FALSE, FALSE},
        {"(a", FALSE, FALSE},
        {"a)", FALSE, FALSE},
        {"[a", FALSE, FALSE},
        {"[b-a]", FALSE, FALSE},
        {"a**", FALSE, FALSE},
        {"^*", FALSE, FALSE},
        {"{1}", FALSE, FALSE},
        {"a{2,1}", FALSE, FALSE},
        {"(?<=a)+", FALSE, FALSE},
        {"(?<n>a)(?<n>b)", FALSE, FALSE},
        {"(?<n>a)\\k<m>", FALSE, FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RegexTree) lenient = regex_parse(cases[i].pattern, "");
        g_autoptr(RegexTree) strict = regex_parse(cases[i].pattern, "u");
        if ((lenient != NULL) != cases[i].lenient || (strict != NULL) != cases[i].strict)
            fail_msg("misjudged /%s/", cases[i].pattern);
    }
}

static char *nested(gsize depth)
{
    g_autofree char *open = g_strnfill(depth, '(');
    g_autofree char *close = g_strnfill(depth, ')');
    return g_strconcat(open, "a", close, NULL);
}

static void is_bounded(void **state G_GNUC_UNUSED)
{
    g_autofree char *deep = nested(REGEX_MAX_DEPTH), *too_deep = nested(REGEX_MAX_DEPTH + 1);
    g_autofree char *huge = g_strnfill(REGEX_MAX_SIZE, '.');
    g_autofree char *too_huge = g_strnfill(REGEX_MAX_SIZE + 1, '.');
    assert_true(count_neighbours(deep) > 0);
    assert_int_equal(count_neighbours(too_deep), 0);
    assert_in_range(count_neighbours(huge), 1, 100);
    assert_int_equal(count_neighbours(too_huge), 0);
    assert_int_equal(count_neighbours("(a"), 0);
    assert_true(count_neighbours("a{99999999999999999999}") > 0);
}

#define PICK(random, table) (table)[g_rand_int_range(random, 0, G_N_ELEMENTS(table))]

static void append_pattern(GString *out, GRand *random, int depth)
{
    static const char *const atoms[] = {
        "a",   "b",   "7",     "-",         " ",    ".",     "\\.",      "\\/", "\\n",
        "\\d", "\\S", "[a-f]", "[^\"\\\\]", "[+-]", "[-|^]", "[\\]0-9]", "é",
    };
    static const char *const quantifiers[] = {"", "", "", "?", "*", "+", "+?", "{2}", "{1,3}"};
    static const char *const others[] = {"^", "$", "\\b", "|", "|"};
    static const char *const openings[] = {"(", "(?:"};

    for (int terms = g_rand_int_range(random, 1, 5); terms > 0; terms--) {
        int choice = g_rand_int_range(random, 0, 6);
        if (choice == 0) {
            g_string_append(out, PICK(random, others));
            continue;
        }
        if (choice == 1 && depth > 0) {
            g_string_append(out, PICK(random, openings));
            append_pattern(out, random, depth - 1);
            g_string_append_c(out, ')');
        } else {
            g_string_append(out, PICK(random, atoms));
        }
        g_string_append(out, PICK(random, quantifiers));
    }
}

/* PCRE is the independent judge, save where its dialect is the narrower one. */
static void assert_compiles(gpointer neighbour, gpointer likelihood G_GNUC_UNUSED, gpointer dialect)
{
    g_autofree char *pattern = g_strndup(neighbour, strrchr(neighbour, '/') - (char *)neighbour);
    if (g_regex_match(dialect, pattern, 0, NULL))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) compiled = g_regex_new(pattern, 0, 0, &error);
    if (!compiled)
        fail_msg("%s", error->message);
}

static void every_neighbour_is_well_formed(void **state G_GNUC_UNUSED)
{
    static const char *const flags[] = {"", "g", "im", "u"};
    static const char *const inputs[] = {"a/b\\c", "[x]^{1}", "(*+?|$)", "1-2\r\n\t", "\x01 \"'"};
    /* \u escapes, lookbehinds, empty classes, POSIX brackets, and a dash beside a shorthand. */
    g_autoptr(GRegex) dialect = g_regex_new(
        "\\\\u|\\(\\?<|\\[\\^?\\]|\\[[.:=]|\\\\[dswDSW]-[^]]|-\\\\[dswDSW]", 0, 0, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) pattern = g_string_new(NULL), sibling = g_string_new(NULL);
        append_pattern(pattern, random, 2);
        append_pattern(sibling, random, 1);
        const char *flag = PICK(random, flags), *input = PICK(random, inputs);
        g_autoptr(GHashTable) found = neighbours(pattern->str, flag, input, sibling->str);
        assert_true(g_hash_table_size(found) > 0);
        g_hash_table_foreach(found, assert_compiles, dialect);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reaches_the_fixes_that_people_write),
        cmocka_unit_test(ranks_general_edits_above_special_cases),
        cmocka_unit_test(keeps_the_group_of_a_reference),
        cmocka_unit_test(adds_no_runaway_loop),
        cmocka_unit_test(knows_what_is_well_formed),
        cmocka_unit_test(is_bounded),
        cmocka_unit_test(every_neighbour_is_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
