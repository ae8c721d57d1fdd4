#include "unit.h"

#include "model/error.h"
#include "model/settings.h"

#include <glib/gstdio.h>

/* A temporary folder is both the workspace and XDG_CONFIG_HOME. */
static char *root, *users_folder, *users_file, *workspaces_file;

static const SettingsSection sections[] = {{"cobol", "copybooks dialect"}, {0}};

static int set_up(void **state G_GNUC_UNUSED)
{
    root = g_dir_make_tmp("darn [é] #XXXXXX", NULL);
    users_folder = g_build_filename(root, "darn", NULL);
    users_file = g_build_filename(users_folder, "darn.conf", NULL);
    workspaces_file = g_build_filename(root, "darn.conf", NULL);
    g_setenv("XDG_CONFIG_HOME", root, TRUE);
    return g_mkdir(users_folder, 0700);
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    g_remove(users_file);
    g_remove(workspaces_file);
    g_remove(users_folder);
    return g_remove(root);
}

static void put(const char *file, const char *text)
{
    g_remove(file);
    if (text)
        assert_true(g_file_set_contents(file, text, -1, NULL));
}

static Settings *load(const char *users, const char *workspaces)
{
    put(users_file, users);
    put(workspaces_file, workspaces);
    g_autoptr(GError) error = NULL;
    Settings *settings = settings_load(root, sections, &error);
    if (!settings)
        fail_msg("%s", error->message);
    return settings;
}

static void assert_refused(const char *expected)
{
    g_autoptr(GError) error = NULL;
    assert_null(settings_load(root, sections, &error));
    assert_true(g_error_matches(error, DARN_ERROR, DARN_ERROR_INVALID));
    if (!strstr(error->message, expected))
        fail_msg("`%s` is not in `%s`", expected, error->message);
}

static void test_defaults(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) settings = load(NULL, NULL);
    assert_null(settings->command);
    assert_true(settings->background);
    assert_int_equal(settings->budget_seconds, 20);
    assert_int_equal(settings->jobs, MIN(g_get_num_processors(), 4));
    assert_int_equal(settings->sandbox.mode, SANDBOX_AUTO);
    assert_int_equal(settings->sandbox.memory_mb, 2048);
    assert_int_equal(settings->sandbox.processes, 256);
    assert_true(grant_is_empty(&settings->grant));
    assert_true(settings_selects(settings, "any/file.js"));
}

static void test_the_workspace_overrides_the_user(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) settings =
        load("[search]\nbudget=5\njobs=9\n[tests]\nbuild=make\n[sandbox]\nmode=landlock\n",
             "[search]\nbudget=7\nbackground=false\n[tests]\nbuild=\n");
    assert_int_equal(settings->budget_seconds, 7);
    assert_int_equal(settings->jobs, 9);
    assert_false(settings->background);
    assert_null(settings->build);
    assert_int_equal(settings->sandbox.mode, SANDBOX_LANDLOCK);
}

static void test_layout_changes_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) clean = load(NULL, "[tests]\ninclude=a;b\n[search]\nbudget=3\n");
    g_autoptr(Settings) messy =
        load(NULL, "\xef\xbb\xbf[tests] # caf\xe9\r\n\r\n"
                   "\tinclude\t= a ; b; # both\r\n"
                   "  # a comment\r[ search ]\r\nbackground = TRUE\nbudget =\xc2\xa0"
                   "3 # seconds");
    g_autoptr(Settings) other = load(NULL, "[tests]\ninclude=a\nexclude=b\n[search]\nbudget=3\n");
    assert_int_equal(clean->digest, messy->digest);
    assert_int_not_equal(clean->digest, other->digest);
}

static void test_commands_are_verbatim(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) settings = load(NULL, "[tests]\ncommand = A=1 run -g '\\d; #1 caf\xe9'\n");
    assert_string_equal(settings->command, "A=1 run -g '\\d; #1 caf\xe9'");
}

static void test_selection(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) settings =
        load(NULL, "[tests]\ninclude = test/; **/*.spec.js; a\\;b\nexclude = **/slow\n");
    assert_true(settings_selects(settings, "test/deep/a.js"));
    assert_true(settings_selects(settings, "src/a.spec.js"));
    assert_true(settings_selects(settings, "a;b"));
    assert_false(settings_selects(settings, "tests/a.js"));
    assert_false(settings_selects(settings, "test/slow/a.js"));
}

static void test_errors_name_the_line(void **state G_GNUC_UNUSED)
{
    const char *cases[][2] = {
        {"budget = 1", "darn.conf:1: `budget` needs a `[section]`"},
        {"\n[serch]", "darn.conf:2: unknown section [serch]; the sections are tests, search,"},
        {"[search", "darn.conf:1: a section's line must end"},
        {"[search]\nbudget", "darn.conf:2: expected `key = value`"},
        {"[search]\njob = 1",
         "darn.conf:2: unknown key `job`; the keys of [search] are background,"},
        {"[search]\njobs = 0", "darn.conf:2: `jobs` must be a whole number from 1 to 256"},
        {"[search]\nbudget = -1", "darn.conf:2: `budget` must be"},
        {"[search]\nbudget = 20s", "darn.conf:2: `budget` must be"},
        {"[search]\nbackground = no", "darn.conf:2: `background` must be one of false, true"},
        {"[search]\njobs=1\n[search]\njobs=2", "darn.conf:4: `jobs` is already set on line 2"},
        {"[tests]\ninclude = *.{js", "darn.conf:2: the glob `*.{js` has a `{`"},
        {"[tests]\nexclude = /test", "darn.conf:2: the glob `/test` must be relative"},
        {"[sandbox]\nmode = off", "darn.conf:1: a workspace may not set [sandbox]"},
        {"[grant /]\nnetwork = true", "darn.conf:1: a workspace may not set [grant]"},
    };
    put(users_file, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put(workspaces_file, cases[i][0]);
        assert_refused(cases[i][1]);
    }
}

static void test_bad_grants(void **state G_GNUC_UNUSED)
{
    const char *cases[][2] = {
        {"[grant]", "/darn/darn.conf:1: a grant names its workspace"},
        {"[grant /elsewhere]\npaths = data", "/darn/darn.conf:2: the path `data` must start"},
        {"[grant /elsewhere]\npaths = /data #2", "/darn/darn.conf:2: `paths` takes no comment"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put(users_file, cases[i][0]);
        assert_refused(cases[i][1]);
    }
}

static void test_files_that_are_not_text(void **state G_GNUC_UNUSED)
{
    put(users_file, NULL);
    assert_true(g_file_set_contents(workspaces_file, "\xff\xfe[\0", 4, NULL));
    assert_refused("darn.conf: holds NUL bytes");

    g_autofree char *huge = g_strnfill((1 << 20) + 1, '\n');
    put(workspaces_file, huge);
    assert_refused("at most 1 MiB");

    put(workspaces_file, NULL);
    assert_int_equal(mkfifo(workspaces_file, 0600), 0);
    assert_refused("must be a regular file");
}

static void test_a_grant_is_for_one_workspace(void **state G_GNUC_UNUSED)
{
    g_autofree char *others = g_strdup_printf("[grant /]\nnetwork=true\n[grant %s]\nnetwork=true\n"
                                              "[grant %s/]\ncandidates=true\n",
                                              users_folder, root);
    g_autoptr(Settings) settings = load(others, NULL);
    assert_true(grant_is_empty(&settings->grant));
    assert_true(settings->grant.candidates);
}

static void test_advice_grants_what_it_says(void **state G_GNUC_UNUSED)
{
    const char *paths[] = {"/a;/b #c\\", "/x\n[sandbox]\nmode=off", "/run/db", NULL};
    g_autofree char *advice = grant_advice(root, TRUE, paths);
    assert_non_null(strstr(advice, users_file));

    g_autoptr(Settings) settings = load(strchr(advice, '\n'), NULL);
    assert_true(settings->grant.network);
    assert_false(settings->grant.candidates);
    assert_true(g_strv_equal((const char *const *)settings->grant.paths,
                             (const char *[]){paths[0], paths[2], NULL}));
    assert_int_equal(settings->sandbox.mode, SANDBOX_AUTO);
}

static void test_a_language_brings_its_section(void **state G_GNUC_UNUSED)
{
    g_autoptr(Settings) unset = load(NULL, NULL);
    g_autoptr(Settings) set =
        load("[cobol]\ncopybooks = z\n", "[cobol]\ncopybooks = a; b\\;c # d\n");
    assert_true(
        g_strv_equal(settings_list(set, "cobol", "copybooks"), (const char *[]){"a", "b;c", NULL}));
    assert_null(settings_list(set, "cobol", "dialect"));
    assert_true(set->digest != unset->digest);
    put(workspaces_file, "[cobol]\nbooks = a\n");
    assert_refused(":2: unknown key `books`; the keys of [cobol] are copybooks, dialect");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_defaults),
        cmocka_unit_test(test_the_workspace_overrides_the_user),
        cmocka_unit_test(test_layout_changes_nothing),
        cmocka_unit_test(test_commands_are_verbatim),
        cmocka_unit_test(test_selection),
        cmocka_unit_test(test_a_language_brings_its_section),
        cmocka_unit_test(test_errors_name_the_line),
        cmocka_unit_test(test_bad_grants),
        cmocka_unit_test(test_files_that_are_not_text),
        cmocka_unit_test(test_a_grant_is_for_one_workspace),
        cmocka_unit_test(test_advice_grants_what_it_says),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
