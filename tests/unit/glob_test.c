#include "unit.h"

#include "model/error.h"
#include "model/glob.h"

static const struct {
    const char *pattern, *path;
    gboolean matches;
} cases[] = {
    {"test/a.js", "test/a.js", TRUE},
    {"test/a.js", "test/axjs", FALSE},
    {"a.js", "test/a.js", FALSE},
    {"a.js", "a.js\n", FALSE},
    {"./test/", "test", TRUE},
    {"(a|b)+$", "(a|b)+$", TRUE},
    {"*.js", ".hidden.js", TRUE},
    {"*.js", "test/a.js", FALSE},
    {"**/*.js", "a.js", TRUE},
    {"**/*.js", "x/y/a.js", TRUE},
    {"test/**/a.js", "test/a.js", TRUE},
    {"test/**/a.js", "test/xa.js", FALSE},
    {"test/**", "test/x/line\nbreak", TRUE},
    {"test/**", "tests/a", FALSE},
    {"a**/b", "ax/y/b", FALSE},
    {"**.js", "x/a.js", FALSE},
    {"caf?", "café", TRUE},
    {"caf?", "caf\xe9", TRUE},
    {"a?b", "a/b", FALSE},
    {"[a-cé]", "é", TRUE},
    {"[a-c]", "d", FALSE},
    {"[!a-c]", "d", TRUE},
    {"[^a-c]", "b", FALSE},
    {"a[!x]b", "a/b", FALSE},
    {"[]-]", "]", TRUE},
    {"[]-]", "-", TRUE},
    {"*.{js,{c,m}ts}", "a.mts", TRUE},
    {"*.{js,{c,m}ts}", "a.ts", FALSE},
    {"a{,.test}.js", "a.js", TRUE},
    {"{src/**,**/x}", "src/a/b", TRUE},
    {"{src/**,**/x}", "a/b/x", TRUE},
    {"a,b}", "a,b}", TRUE},
    {"\\[id\\]\\*", "[id]*", TRUE},
    {"\\*", "a", FALSE},
    {"a\\", "a\\", TRUE},
};

static void test_matching(void **state G_GNUC_UNUSED)
{
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(glob_check(cases[i].pattern, NULL));
        if (glob_match(cases[i].pattern, cases[i].path) != cases[i].matches)
            fail_msg("`%s` on `%s`", cases[i].pattern, cases[i].path);
    }
}

static void test_malformed_patterns(void **state G_GNUC_UNUSED)
{
    const char *patterns[] = {"[", "[!", "[]", "[a-", "{a,b", "{a,{b}", "[z-a]"};
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(glob_check(patterns[i], &error));
        assert_true(g_error_matches(error, DARN_ERROR, DARN_ERROR_INVALID));
        assert_false(glob_match(patterns[i], patterns[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_matching),
        cmocka_unit_test(test_malformed_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
