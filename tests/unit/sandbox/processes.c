/* The process tree: its caps, its freezing, and its end. */
#include "tests/unit/sandbox/fixture.h"

#include "exec/sandbox/files.h"
#include "exec/sandbox/processes.h"
#include "model/error.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

/* One child in the shell's process group, and one orphan that has left it. */
#define START_TWO "sleep 100 & (setsid sh -c 'echo up; exec sleep 100' &)"

static void start_two(void)
{
    tell(START_TWO);
    g_free(read_line());
    g_free(read_line());
}

/* Every process of the tree holds the channel, so its end is the end of them all. */
static void await_end(void)
{
    for (char *line; (line = read_line()) != NULL;)
        g_free(line);
}

static void assert_ending(const char *expected)
{
    await_end();
    g_autofree char *ending = sandbox_describe_exit(sandbox);
    assert_string_equal(ending, expected);
}

static void assert_over_limit(const char *setting)
{
    g_autoptr(GError) error = NULL;

    assert_false(sandbox_check_limits(sandbox, &error));
    assert_true(g_error_matches(error, DARN_ERROR, DARN_ERROR_LIMIT));
    assert_non_null(strstr(error->message, setting));
    assert_ending("signal 9 (Killed)");
}

static void test_an_exit_is_described_and_ends_the_tree(void **state G_GNUC_UNUSED)
{
    char output[16] = "";

    start();
    start_two();
    tell("echo last >&2; exit 3");
    assert_ending("exit status 3");
    assert_ending("exit status 3");
    assert_int_equal(read(sandbox_output(sandbox), output, sizeof output - 1), strlen("last\n"));
    assert_string_equal(output, "last\n");
    assert_true(sandbox_check_limits(sandbox, NULL));
    sandbox_freeze(sandbox, TRUE);
}

static void test_the_memory_cap_trips(void **state G_GNUC_UNUSED)
{
    settings.memory_mb = 64;
    start();
    assert_true(succeeds("true"));
    assert_true(sandbox_check_limits(sandbox, NULL));
    tell("\"$SELF\" hoard 80");
    g_free(read_line());
    assert_over_limit("`memory`");
}

static void test_an_overlays_files_count_as_memory(void **state G_GNUC_UNUSED)
{
    settings.memory_mb = 32;
    start();
    assert_true(succeeds("head -c 33M /dev/zero >large"));
    if (settings.mode == SANDBOX_BUBBLEWRAP)
        assert_over_limit("`memory`");
    else
        assert_true(sandbox_check_limits(sandbox, NULL));
}

static void test_the_process_cap_trips(void **state G_GNUC_UNUSED)
{
    settings.processes = 8;
    start();
    assert_true(succeeds("for i in 1 2 3 4 5 6 7; do (setsid sleep 100 &); done"));
    assert_true(sandbox_check_limits(sandbox, NULL));
    assert_true(succeeds("sleep 100 & true"));
    assert_over_limit("`processes`");
}

/* The kernel holds anyone but root to it, between two of the daemon's checks. */
static void test_the_kernel_has_a_process_cap_too(void **state G_GNUC_UNUSED)
{
    settings.processes = 8;
    start();
    assert_true(succeeds("set -- $(grep 'Max processes' /proc/self/limits); "
                         "test $4 -lt $(($(cut -d/ -f2 /proc/loadavg | cut -d' ' -f1) + 2000))"));
}

/* Doubles seven times and no more. The kill comes while it is still growing. */
static void test_a_growing_tree_is_killed_whole(void **state G_GNUC_UNUSED)
{
    start();
    tell("grow() { [ $1 = 0 ] && exec setsid sleep 100; grow $(($1 - 1)) & grow $(($1 - 1)); };"
         "grow 7 &");
    EVENTUALLY(!sandbox_check_limits(sandbox, NULL));
    assert_ending("signal 9 (Killed)");
}

static guint count_descendants(const char *pattern)
{
    g_autoptr(GArray) pids = processes_below(getpid(), G_MAXUINT);
    guint count = 0;

    for (guint i = 0; i < pids->len; i++) {
        g_autofree char *stat = files_read_proc("/proc/%d/stat", g_array_index(pids, pid_t, i));
        count += stat != NULL && g_pattern_match_simple(pattern, stat);
    }
    return count;
}

static void test_freezing_stops_the_whole_tree(void **state G_GNUC_UNUSED)
{
    start();
    start_two();
    sandbox_freeze(sandbox, TRUE);
    EVENTUALLY(count_descendants("*) T *") == 3);
    sandbox_freeze(sandbox, FALSE);
    assert_int_equal(count_descendants("*) T *"), 0);

    for (int i = 0; i < 2000; i++)
        sandbox_freeze(sandbox, i % 2 == 0);
    assert_prints("echo awake", "awake");
}

static guint count_entries(const char *path)
{
    g_autoptr(DIR) folder = files_list(AT_FDCWD, path);
    guint count = 0;

    while (files_next(folder) != NULL)
        count++;
    return count;
}

static guint count_copies(void)
{
    g_autofree char *copies = g_build_filename(g_getenv("XDG_CACHE_HOME"), "darn/copies", NULL);

    return count_entries(copies);
}

static void test_freeing_leaves_nothing(void **state G_GNUC_UNUSED)
{
    EVENTUALLY(count_descendants("*") == 0);
    guint descriptors = count_entries("/proc/self/fd");

    start();
    start_two();
    assert_true(succeeds("mkdir -p locked/in && chmod 0 locked/in locked"));
    sandbox_freeze(sandbox, TRUE);
    g_clear_pointer(&sandbox, sandbox_free);
    EVENTUALLY(count_descendants("*") == 0 && count_entries("/proc/self/fd") <= descriptors);
    assert_int_equal(count_copies(), 0);
}

static gpointer start_and_leave(gpointer unused G_GNUC_UNUSED)
{
    return try_start(NULL);
}

static void test_a_sandbox_outlives_the_thread_that_started_it(void **state G_GNUC_UNUSED)
{
    sandbox = g_thread_join(g_thread_new("starter", start_and_leave, NULL));
    assert_non_null(sandbox);
    assert_prints("echo alive", "alive");
}

void be_killed_with_a_sandbox(void)
{
    fixture_set_up(NULL);
    start();
    assert_true(succeeds("exec 4>\"$DARN_SCRATCH/lock\" && flock 4"));
    start_two();
    sandbox_freeze(sandbox, TRUE);
    raise(SIGKILL);
}

/* The other daemon also meets a copy that an earlier crash left behind. */
static void test_the_tree_dies_with_a_killed_daemon(void **state G_GNUC_UNUSED)
{
    g_autofree char *index = g_strdup_printf("%d", (int)settings.mode);

    g_setenv("MODE", index, TRUE);
    host("rm -r src");
    if (settings.mode != SANDBOX_BUBBLEWRAP)
        host("mkdir -p \"$XDG_CACHE_HOME/darn/copies/stale/src\"");
    host("exec 2>/dev/null; \"$SELF\" \"$MODE\" || test $? = 137");
    host("cd \"$XDG_CACHE_HOME/darn/scratch\" && test -e lock && flock -w 30 lock true");
    EVENTUALLY(count_copies() == 0);
}

int run_process_tests(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(test_an_exit_is_described_and_ends_the_tree),
        SANDBOX_TEST(test_the_memory_cap_trips),
        SANDBOX_TEST(test_an_overlays_files_count_as_memory),
        SANDBOX_TEST(test_the_process_cap_trips),
        SANDBOX_TEST(test_the_kernel_has_a_process_cap_too),
        SANDBOX_TEST(test_a_growing_tree_is_killed_whole),
        SANDBOX_TEST(test_freezing_stops_the_whole_tree),
        SANDBOX_TEST(test_freeing_leaves_nothing),
        SANDBOX_TEST(test_a_sandbox_outlives_the_thread_that_started_it),
        SANDBOX_TEST(test_the_tree_dies_with_a_killed_daemon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
