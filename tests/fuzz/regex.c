/* Every neighbour of a regular expression is another, and is well formed. The input is three lines:
 * a pattern, its flags, and a string of the failing test. */
#include "tests/fuzz/fuzz.h"

#include "repair/regex.h"
#include "syntax/regex_parse.h"

static void check(const char *pattern, const char *flags, double likelihood, gpointer original)
{
    g_autoptr(RegexTree) tree = regex_parse(pattern, flags);
    GStrv lines = original;

    g_assert_nonnull(tree);
    g_assert_true(likelihood > 0 && likelihood <= 1);
    g_assert_false(g_str_equal(pattern, lines[0]) && g_str_equal(flags, lines[1]));
}

static void fuzz(const GString *input)
{
    g_auto(GStrv) lines = g_strsplit(input->str, "\n", 3);
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    if (g_strv_length(lines) < 3)
        return;
    g_ptr_array_add(others, lines[2]);
    regex_neighbours(text_of(lines[0]), text_of(lines[1]), &(RegexIngredients){others, others},
                     check, lines);
}
