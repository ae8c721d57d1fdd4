/* What lies outside the view, grants, and telling a blocked test from a failed one. */
#include "tests/unit/sandbox/acts.h"
#include "tests/unit/sandbox/fixture.h"

#include "exec/sandbox/files.h"
#include "exec/sandbox/landlock.h"

#include <netinet/in.h>

static gboolean confined(void)
{
    return settings.mode != SANDBOX_OFF;
}

static void test_writes_outside_fail_until_granted(void **state G_GNUC_UNUSED)
{
    g_autofree char *file = g_build_filename(outside, "new/file", NULL);
    g_autofree char *own = g_build_filename(scratch, "file", NULL);

    start();
    assert_prints("cat \"$OUTSIDE/file\"", "kept");
    assert_int_equal(succeeds("echo wrong >\"$OUTSIDE/file\""), !confined());
    assert_int_equal(succeeds("mkdir \"$OUTSIDE/made\""), !confined());
    assert_int_equal(succeeds("rm \"$OUTSIDE/file\""), !confined());
    assert_int_equal(sandbox_denied(sandbox, "write", file), confined());
    assert_false(sandbox_denied(sandbox, "write", own));

    grant.paths = (char *[]){outside, "/no/such/folder", NULL};
    start();
    assert_true(succeeds("echo granted >\"$OUTSIDE/file\""));
    assert_false(sandbox_denied(sandbox, "write", file));
    host("test \"$(cat \"$OUTSIDE/file\")\" = granted");
}

static void test_scratch_lasts_and_tmp_does_not(void **state G_GNUC_UNUSED)
{
    start();
    assert_true(succeeds("echo 1 >\"$DARN_SCRATCH/f\" && echo 2 >\"$TMPDIR/f\" && : >/dev/null"));
    start();
    assert_prints("cat \"$DARN_SCRATCH/f\" \"$TMPDIR/f\"", "1");
}

static void test_darns_folders_are_hidden(void **state G_GNUC_UNUSED)
{
    const char *look = "cat \"$XDG_STATE_HOME/darn/f\" \"$XDG_CACHE_HOME/darn/f\" "
                       "\"$XDG_RUNTIME_DIR/f\" \"$OUTSIDE/../f\"";

    host("for d in \"$XDG_STATE_HOME/darn\" \"$XDG_CACHE_HOME/darn\" \"$XDG_RUNTIME_DIR\" ..; do"
         "    mkdir -p \"$d\"; echo seen >\"$d/f\"; "
         "done");
    /* Even with all that holds them bound back. */
    grant.paths = (char *[]){base, NULL};
    start();
    assert_prints(look, settings.mode == SANDBOX_BUBBLEWRAP ? "seen" : "seen seen seen seen");
}

static void test_tmp_is_bounded(void **state G_GNUC_UNUSED)
{
    settings.memory_mb = 16;
    start();
    assert_true(succeeds("head -c 1M /dev/zero >\"$TMPDIR/small\""));
    assert_int_equal(succeeds("head -c 17M /dev/zero >\"$TMPDIR/large\""),
                     settings.mode != SANDBOX_BUBBLEWRAP);
}

static void test_ports_outside_are_blocked_until_granted(void **state G_GNUC_UNUSED)
{
    gboolean blocks =
        confined() && (settings.mode == SANDBOX_BUBBLEWRAP || landlock_abi() >= LANDLOCK_ABI_TCP);
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    int listener = act_listen("0");

    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    guint port = ntohs(address.sin_port);
    g_autofree char *target = g_strdup_printf("localhost:%u", port);

    grant.network = TRUE;
    start();
    assert_true(succeeds("\"$SELF\" connect %u", port));
    assert_false(sandbox_denied(sandbox, "connect", target));
    assert_false(sandbox_denied(sandbox, "resolve", "database"));

    grant.network = FALSE;
    start();
    assert_true(succeeds("\"$SELF\" serve 0"));
    assert_int_equal(succeeds("\"$SELF\" connect %u", port), !blocks);
    assert_int_equal(sandbox_denied(sandbox, "connect", target), blocks);
    close(listener);
    assert_false(sandbox_denied(sandbox, "connect", target));

    /* These are judged by their names alone. */
    assert_int_equal(sandbox_denied(sandbox, "connect", "database:5432"), blocks);
    assert_false(sandbox_denied(sandbox, "connect", "no port"));
    assert_false(sandbox_denied(sandbox, "resolve", "nothing.invalid"));
    assert_false(sandbox_denied(sandbox, "resolve", "localhost"));
    assert_false(sandbox_denied(sandbox, "dance", "database"));
}

static void test_sockets_outside_are_blocked_until_granted(void **state G_GNUC_UNUSED)
{
    gboolean blocks = confined() && landlock_abi() >= LANDLOCK_ABI_SOCKET_FILES;
    g_autofree char *path = g_build_filename(outside, "socket", NULL);
    g_autofree char *absent = g_build_filename(outside, "absent", NULL);
    g_auto(Descriptor) listener = act_listen(path);

    assert_true(listener >= 0);
    start();
    assert_true(succeeds("(cd \"$TMPDIR\" && \"$SELF\" serve own)"));
    assert_int_equal(succeeds("\"$SELF\" connect \"$OUTSIDE/socket\""), !blocks);
    assert_int_equal(sandbox_denied(sandbox, "connect", path), blocks);
    assert_false(sandbox_denied(sandbox, "connect", absent));

    grant.paths = (char *[]){path, NULL};
    start();
    assert_true(succeeds("\"$SELF\" connect \"$OUTSIDE/socket\""));
    assert_false(sandbox_denied(sandbox, "connect", path));
}

static void test_the_program_is_humble(void **state G_GNUC_UNUSED)
{
    g_auto(Descriptor) inheritable = dup2(STDOUT_FILENO, 9);

    start();
    assert_true(succeeds("test $(nice) -ge 10 && test $(ulimit -c) = 0"));
    assert_prints("for n in 3 4 5 6 7 8 9; do test -e /proc/$$/fd/$n && echo $n; done", "3");
    if (confined())
        assert_true(succeeds("grep -q '^CapEff:.0*$' /proc/self/status"));
}

static Check *diagnose(GPtrArray *checks)
{
    sandbox_diagnose(&settings, checks);
    assert_int_equal(checks->len, 1);
    return checks->pdata[0];
}

static void test_doctor_names_the_mode(void **state G_GNUC_UNUSED)
{
    const char *openings[] = {
        [SANDBOX_AUTO] = "a private copy under Landlock*as bubblewrap failed*not confined*ports*",
        [SANDBOX_BUBBLEWRAP] = "bubblewrap*",
        [SANDBOX_LANDLOCK] = "a private copy under Landlock*not confined*",
        [SANDBOX_OFF] = "off*",
    };
    g_autoptr(GPtrArray) checks = checks_new();

    assert_true(g_pattern_match_simple(openings[settings.mode], diagnose(checks)->detail));
}

static void test_doctor_names_a_workspace_that_fell_back(void **state G_GNUC_UNUSED)
{
    if (settings.mode != SANDBOX_BUBBLEWRAP || landlock_abi() == 0)
        skip();

    g_autoptr(GPtrArray) checks = checks_new();
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    settings.mode = SANDBOX_AUTO;
    g_setenv("PATH", outside, TRUE);
    sandbox = try_start(NULL);
    g_setenv("PATH", path, TRUE);
    sandbox_diagnose(&settings, checks);
    assert_int_equal(checks->len, 2);
    assert_non_null(strstr(((Check *)checks->pdata[1])->detail, root));
}

int run_confinement_tests(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(test_writes_outside_fail_until_granted),
        SANDBOX_TEST(test_scratch_lasts_and_tmp_does_not),
        SANDBOX_TEST(test_darns_folders_are_hidden),
        SANDBOX_TEST(test_tmp_is_bounded),
        SANDBOX_TEST(test_ports_outside_are_blocked_until_granted),
        SANDBOX_TEST(test_sockets_outside_are_blocked_until_granted),
        SANDBOX_TEST(test_the_program_is_humble),
        SANDBOX_TEST(test_doctor_names_the_mode),
        SANDBOX_TEST(test_doctor_names_a_workspace_that_fell_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static void test_without_a_sandbox_nothing_runs(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) checks = checks_new();

    for (settings.mode = SANDBOX_AUTO; settings.mode != SANDBOX_OFF; settings.mode++) {
        g_autoptr(GError) error = NULL;
        assert_null(try_start(&error));
        assert_non_null(strstr(error->message, "`mode = off` under [sandbox]"));
    }
    settings.mode = SANDBOX_AUTO;
    assert_int_equal(diagnose(checks)->level, CHECK_MISSING);
}

int run_refusal_tests(void)
{
    const struct CMUnitTest tests[] = {SANDBOX_TEST(test_without_a_sandbox_nothing_runs)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
