#include "versions.h"

#include "model/error.h"

static void assert_scan(const char *folder, const char *expected)
{
    g_autoptr(Version) version = scan(folder);

    assert_differences(NULL, version, expected);
}

static void add_random_pattern(GString *text, GRand *random)
{
    static const char *const starts[] = {"", "", "", "!", "!", "/", "!/", "#", "**/"};
    static const char *const names[] = {"a",           "b",    "*",    "**",    "***",   "*.o",
                                        "?",           "[ab]", "[!a]", "[^b]*", "a*",    "a**b",
                                        "\\!x",        "\\#x", "c d",  "x\\ ",  "{a,b}", "[a-c]",
                                        "[[:upper:]]", "é",    "??",   ".*"};
    static const char *const ends[] = {"", "", "", "/", "  ", "\r", "/ ", "\\"};

    g_string_append(text, PICK(random, starts));
    g_string_append(text, PICK(random, names));
    while (g_rand_int_range(random, 0, 3) == 0)
        g_string_append_printf(text, "/%s", PICK(random, names));
    g_string_append_printf(text, "%s\n", PICK(random, ends));
}

static void agrees_with_git_on_random_rules(void **state G_GNUC_UNUSED)
{
    static const char *const files[] = {"w/.gitignore", "w/a/.gitignore", "w/a/b/.gitignore",
                                        "w/.git/info/exclude", "home/.config/git/ignore"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    shell("git init -q w; cd w; for d in . a a/a a/b a/b/a b b/a 'c d'; do mkdir -p \"$d\";"
          " for f in c ab a.o '!x' '#x' 'x ' '{a,b}' B é; do : >\"$d/$f\"; done; done;"
          " git add a/b/a/c b/a.o");
    for (int round = 0; round < 60; round++) {
        for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
            g_autoptr(GString) text = g_string_new(round % 5 ? "" : "\xef\xbb\xbf");

            for (int lines = g_rand_int_range(random, 0, 4); lines > 0; lines--)
                add_random_pattern(text, random);
            if (text->len > 3 && g_rand_boolean(random))
                g_string_truncate(text, text->len - 1);
            save(files[i], text->str);
        }

        g_autofree char *expected =
            shell_output("git -C w ls-files --cached --others --exclude-standard | LC_ALL=C sort | "
                         "tr '\\n' ' '");

        assert_scan("w", expected);
    }
}

static void honours_rules_outside_a_repository(void **state G_GNUC_UNUSED)
{
    shell("mkdir -p w/out w/src; cd w; touch a.log out/a src/keep.log src/a.mine src/a");
    save("w/.gitignore", "*.log\nout/\n");
    save("w/src/.gitignore", "!keep.log\n");
    save("home/.gitconfig", "[core]\nexcludesFile = ~/mine\n");
    save("home/mine", "*.mine\n");
    assert_scan("w", ".gitignore src/.gitignore src/a src/keep.log ");
}

static void works_without_git(void **state G_GNUC_UNUSED)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));

    shell("git init -q w; cd w; touch a b c; echo b >.gitignore; echo c >.git/info/exclude");
    g_setenv("PATH", "/nonexistent", TRUE);
    assert_scan("w", ".gitignore a ");
    g_setenv("PATH", path, TRUE);
}

static void a_root_inside_a_repository_takes_the_rules_above(void **state G_GNUC_UNUSED)
{
    shell("git init -q top; cd top; mkdir -p p/w/out tmp/w; printf '*.o\\n/p/w/out\\ntmp\\n' "
          ">.gitignore; touch p/w/a p/w/a.o p/w/b.o p/w/out/a tmp/w/a; git add -f p/w/b.o");
    assert_scan("top/p/w", "a b.o ");
    assert_scan("top/tmp/w", "a ");
}

static void nested_repositories_and_work_trees_have_their_own_rules(void **state G_GNUC_UNUSED)
{
    shell("git init -q w; cd w; echo '*.o' >.git/info/exclude; touch b.o; git add -f b.o;"
          " git commit -qm one; git worktree add -q ../linked; touch ../linked/a.o;"
          " git init -q in; touch a.o in/a.o in/b; echo b >in/.git/info/exclude");
    assert_scan("w", "b.o in/a.o ");
    assert_scan("linked", "b.o ");
}

static void keeps_only_files_and_links(void **state G_GNUC_UNUSED)
{
    shell("mkdir -p w/src/node_modules/x; cd w; mkfifo pipe .gitignore; ln -s .. up; ln -s no dead;"
          " touch src/node_modules/x/a a a~ .a.swp '#a#' .#a 4913 a___jb_tmp___ a.swift");
    assert_scan("w", "a a.swift dead up ");
}

static void runs_nothing_that_a_repository_configures(void **state G_GNUC_UNUSED)
{
    shell("git init -q w; cd w; touch a; git add a; echo a >.gitignore;"
          " git config core.fsmonitor 'touch ../ran; false'");
    assert_scan("w", ".gitignore a ");
    assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
    shell("git -C w ls-files 2>&1; test -e ran"); /* as plain git would have */
}

static void reads_only_files_whose_stamps_moved(void **state G_GNUC_UNUSED)
{
    g_autoptr(Version) known = version_new();

    save("w/same", "text");
    save("w/moved", "text");
    version_set(&known, &(File){.path = "same", .hash = 1, .stamp = file_stamp("w/same")});
    version_set(&known, &(File){.path = "moved", .hash = 1, .stamp = 1});
    version_set(&known, &(File){.path = "gone", .hash = 1, .stamp = 1});

    g_autoptr(Version) version = scan_with("w", known, SCANNER_MAX_FILES, NULL);

    assert_differences(known, version, "gone moved ");
}

static void refuses_too_many_files_and_a_missing_root(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) limit = NULL, missing = NULL;

    shell("mkdir -p w/d; touch w/a w/d/b w/d/c");

    g_autoptr(Version) version = scan_with("w", NULL, 4, NULL);

    assert_int_equal(version_count(version), 3);
    assert_null(scan_with("w", NULL, 3, &limit));
    assert_int_equal(limit->code, DARN_ERROR_LIMIT);
    assert_null(scan_with("w/a", NULL, 4, &missing));
    assert_int_equal(missing->code, DARN_ERROR_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(agrees_with_git_on_random_rules),
        SCRATCH_TEST(honours_rules_outside_a_repository),
        SCRATCH_TEST(works_without_git),
        SCRATCH_TEST(a_root_inside_a_repository_takes_the_rules_above),
        SCRATCH_TEST(nested_repositories_and_work_trees_have_their_own_rules),
        SCRATCH_TEST(keeps_only_files_and_links),
        SCRATCH_TEST(runs_nothing_that_a_repository_configures),
        SCRATCH_TEST(reads_only_files_whose_stamps_moved),
        SCRATCH_TEST(refuses_too_many_files_and_a_missing_root),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
