/* The private view: what the program does to it, and what saves do. */
#include "tests/unit/sandbox/fixture.h"

#include "model/error.h"

static void test_deleting_the_workspace_harms_nothing(void **state G_GNUC_UNUSED)
{
    host("mkdir .git && echo head >.git/HEAD");
    start();
    assert_prints("cat src/a .git/HEAD", "one head");
    assert_prints("echo wrong >src/b; rm -rf \"$DARN_ROOT\"/* \"$DARN_ROOT/.git\"; ls -A", "");
    host("test \"$(cat src/a src/b .git/HEAD | xargs)\" = 'one two head'");
    assert_int_equal(g_str_equal(sandbox_root(sandbox), root), settings.mode == SANDBOX_BUBBLEWRAP);
}

/* The first look leaves the overlay with stale entries for all of these. */
static void test_saves_are_followed(void **state G_GNUC_UNUSED)
{
    host("echo 1 >src/c");
    start();
    assert_prints("cat src/a src/b src/c src/new deep/er/new", "one two 1");

    host("echo ONE >t && mv t src/a; rm src/b; echo new >src/new; echo 22 >src/c;"
         "mkdir -p deep/er; echo deep >deep/er/new");
    put("src/a", "ONE\n");
    put("src/b", NULL);
    put("src/c", "22\n");
    put("src/new", "new\n");
    put("deep/er/new", "deep\n");
    assert_prints("cat src/* deep/*/*; ls", "ONE 22 new deep deep src");

    host("echo back >src/b; rm src/new");
    put("src/b", "back\n");
    put("src/new", NULL);
    put("never/was", NULL);
    assert_prints("ls src; cat src/b", "a b c back");
}

static void test_a_folder_takes_the_place_of_a_file(void **state G_GNUC_UNUSED)
{
    start();
    assert_prints("cat src/a", "one");
    host("rm src/a; mkdir src/a; echo inner >src/a/f");
    put("src/a/f", "inner\n");
    put("src/a", NULL);
    assert_prints("cat src/a/*", "inner");
}

/* A copy follows these. An overlay cannot, and must say so rather than show a wrong listing. */
static void test_a_removed_folder_is_never_shown_wrong(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *save, *path, *content, *listing;
    } cases[] = {
        {"rm -r d", "d/f", NULL, ""},
        {"rm -r d; mkdir d; echo 2 >d/f", "d/f", "2", "d d/f"},
        {"rm -r d; echo 2 >d", "d", "2", "d"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) content = cases[i].content ? g_bytes_new(cases[i].content, 1) : NULL;
        g_autoptr(GError) error = NULL;
        host("rm -rf d; mkdir d; echo 1 >d/f");
        start();
        assert_prints("cat d/f", "1");
        host(cases[i].save);
        if (!sandbox_put(sandbox, cases[i].path, content, &error)) {
            assert_int_equal(settings.mode, SANDBOX_BUBBLEWRAP);
            assert_true(g_error_matches(error, DARN_ERROR, DARN_ERROR_STALE));
            start();
            put(cases[i].path, cases[i].content);
        }
        assert_prints("find d", cases[i].listing);
    }
}

static void test_a_put_stays_in_the_view(void **state G_GNUC_UNUSED)
{
    start();
    put("src/a", "");
    put("src/b", NULL);
    put("n\xe9w file", "x\r\n");
    assert_prints("ls src; wc -c <src/a; cat n*", "a 0 x\r");
    host("test \"$(cat src/a src/b | xargs)\" = 'one two' && test \"$(ls)\" = src");
}

static void test_a_put_keeps_the_mode_and_moves_the_time(void **state G_GNUC_UNUSED)
{
    host("chmod 750 src/a; chmod 444 src/b");
    start();
    put("src/b", "1");
    put("src/a", "2");
    assert_prints("stat -c %a src/a src/b", "750 444");
    assert_true(succeeds("test $(($(date -r src/a +%%s%%N) - $(date -r src/b +%%s%%N))) -ge %d",
                         1000 * 1000));
}

static void test_no_link_redirects_a_put(void **state G_GNUC_UNUSED)
{
    const char *paths[] = {"link/file", "link/new/file", "../file", "/file", "src/../../file", ""};
    g_autoptr(GBytes) content = g_bytes_new_static("wrong", strlen("wrong"));

    start();
    assert_true(succeeds("ln -s \"$OUTSIDE\" link && ln -sf \"$OUTSIDE/file\" src/a"));
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_false(sandbox_put(sandbox, paths[i], content, NULL));
    assert_false(sandbox_put(sandbox, "link/file", NULL, NULL));
    put("src/a", "replaced\n");
    assert_prints("cat src/a", "replaced");
    host("cd \"$OUTSIDE\"; test \"$(ls)\" = file && test \"$(cat file)\" = kept");
}

static void test_only_the_programs_writes_count(void **state G_GNUC_UNUSED)
{
    const char *writes[] = {
        "echo 2 >src/a", /* of a file that was put */
        "echo 2 >src/b",   "echo 3 >src/b", ": >src/empty", "mkdir new",
        "chmod 600 src/a", "rm src/a",      "rm src/b",
    };

    start();
    put("src/a", "1\n");
    put("other/file", "1\n");
    assert_true(succeeds("cat src/* other/* >\"$TMPDIR/t\" && : >\"$DARN_SCRATCH/t\""));
    assert_false(sandbox_view_touched(sandbox));

    for (gsize i = 0; i < G_N_ELEMENTS(writes); i++) {
        assert_true(succeeds("%s", writes[i]));
        if (i % 2 == 1)
            put("src/later", "a put hides no earlier write");
        if (!sandbox_view_touched(sandbox))
            fail_msg("`%s` went unseen", writes[i]);
        assert_false(sandbox_view_touched(sandbox));
    }
}

static void test_links_in_packages_lead_to_the_view(void **state G_GNUC_UNUSED)
{
    host("mkdir -p packages/plain packages/scope; echo plain >packages/plain/f;"
         "ln -s ../src packages/near; ln -s ../../src packages/scope/far;"
         "ln -s \"$PWD/src\" absolute; ln -s ../outside away");
    start();
    put("src/a", "put\n");
    assert_prints("cat packages/plain/f packages/near/a packages/scope/far/a absolute/a away/file",
                  "plain put put put kept");
    assert_int_equal(succeeds("test -L packages/plain"), settings.mode != SANDBOX_BUBBLEWRAP);
}

static void test_a_missing_workspace_is_named(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;

    host("rm -r \"$WORKSPACE\"");
    assert_null(try_start(&error));
    assert_true(g_error_matches(error, DARN_ERROR, DARN_ERROR_NOT_FOUND));
}

int run_view_tests(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(test_deleting_the_workspace_harms_nothing),
        SANDBOX_TEST(test_saves_are_followed),
        SANDBOX_TEST(test_a_folder_takes_the_place_of_a_file),
        SANDBOX_TEST(test_a_removed_folder_is_never_shown_wrong),
        SANDBOX_TEST(test_a_put_stays_in_the_view),
        SANDBOX_TEST(test_a_put_keeps_the_mode_and_moves_the_time),
        SANDBOX_TEST(test_no_link_redirects_a_put),
        SANDBOX_TEST(test_only_the_programs_writes_count),
        SANDBOX_TEST(test_links_in_packages_lead_to_the_view),
        SANDBOX_TEST(test_a_missing_workspace_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
