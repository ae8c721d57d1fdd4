#include "versions.h"

#include "model/error.h"
#include "workspace/watcher.h"

#include <errno.h>
#include <event2/event.h>
#include <inotifytools/inotifytools.h>
#include <sys/inotify.h>
#include <sys/syscall.h>

/* What one watch has been told. */
typedef struct {
    Watch *watch;
    Version *version, *previous;
    guint changes, ignored_changes, syncs;
    GError *error;
} Seen;

static char *scratch;
static struct event_base *base;
static Cache *cache;
static Watcher *watcher;
static Seen seen, other;
static gint watches_exhausted;

/* Stands in for the C library's, so that the limit can be reached without touching the system's. */
int inotify_add_watch(int fd, const char *name, uint32_t mask)
{
    if (!g_atomic_int_get(&watches_exhausted))
        return syscall(SYS_inotify_add_watch, fd, name, mask);
    errno = ENOSPC;
    return -1;
}

static void on_changed(Version *version, gint64 started, gpointer data)
{
    Seen *self = data;

    assert_in_range(started, 1, g_get_monotonic_time());
    version_unref(self->previous);
    self->previous = self->version;
    self->version = version_ref(version);
    self->changes++;
}

static void on_ignored_changed(gint64 started G_GNUC_UNUSED, gpointer self)
{
    ((Seen *)self)->ignored_changes++;
}

static void on_failed(const GError *error, gpointer data)
{
    Seen *self = data;

    g_clear_error(&self->error);
    self->error = g_error_copy(error);
}

static void on_synced(gpointer self)
{
    ((Seen *)self)->syncs++;
}

static const WatchHandlers HANDLERS = {on_changed, on_ignored_changed, on_failed};

#define RUN_UNTIL(condition) \
    while (!(condition))     \
    event_base_loop(base, EVLOOP_ONCE)

static void sync_with(Seen *self)
{
    const guint syncs = self->syncs;

    watch_sync(self->watch, on_synced, self);
    RUN_UNTIL(self->syncs > syncs);
}

static void follow(Seen *self, const char *folder)
{
    g_autofree char *root = g_build_filename(scratch, folder, NULL);

    self->watch = watcher_follow(watcher, root, &HANDLERS, self);
    RUN_UNTIL(self->version || self->error);
}

/* Waits for events alone, with no barrier to hurry them. */
static void await_text(Seen *self, const char *path, const char *text)
{
    const File *file;

    RUN_UNTIL((file = version_find(self->version, path))
                  ? text && file->hash == hash_data(text, strlen(text))
                  : !text);
}

static void assert_fresh(Seen *self, const char *folder)
{
    g_autoptr(Version) fresh = scan(folder);

    sync_with(self);
    assert_null(self->error);
    assert_differences(self->version, fresh, "");
}

static int set_up(void **state G_GNUC_UNUSED)
{
    alarm(120); /* an event that never comes fails the test */
    scratch = scratch_enter();
    shell("mkdir run; git init -q w; cd w; mkdir src; echo one >src/a; echo .env >.gitignore;"
          " git add .; git commit -qm one");

    g_autofree char *runtime = g_build_filename(scratch, "run", NULL);

    base = event_base_new();
    cache = cache_open("cache", 1 << 24);
    watcher = watcher_new(base, cache, runtime, NULL);
    follow(&seen, "w");
    return 0;
}

static void forget(Seen *self)
{
    version_unref(self->version);
    version_unref(self->previous);
    g_clear_error(&self->error);
    *self = (Seen){0};
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    watcher_free(watcher);
    cache_close(cache);
    event_base_free(base);
    forget(&seen);
    forget(&other);
    scratch_leave(scratch);
    return 0;
}

static void a_plain_save_starts_no_process(void **state G_GNUC_UNUSED)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autofree char *spy = g_strdup_printf("#!/bin/sh\n: >'%s/ran'\n", scratch);

    save("git", spy);
    shell("chmod +x git");
    g_setenv("PATH", scratch, TRUE);
    save("w/src/a", "two");
    await_text(&seen, "src/a", "two");
    save("w/src/new", "three");
    await_text(&seen, "src/new", "three");
    assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
    save("w/.git/info/exclude", "new");
    await_text(&seen, "src/new", NULL);
    assert_true(g_file_test("ran", G_FILE_TEST_EXISTS));
    g_setenv("PATH", path, TRUE);
}

static void editors_saves_are_one_change(void **state G_GNUC_UNUSED)
{
    shell("cd w/src; touch .a.swp 4913; rm 4913; mv a a~; echo two >a");
    await_text(&seen, "src/a", "two\n");
    assert_differences(seen.previous, seen.version, "src/a ");
    shell("cd w/src; rm a~; sed -i s/two/three/ a");
    await_text(&seen, "src/a", "three\n");
    assert_differences(seen.previous, seen.version, "src/a ");
    save("w/src/a", "three\n");
    sync_with(&seen);
    assert_int_equal(seen.changes, 3);
    assert_int_equal(seen.ignored_changes, 0);
}

static void tells_of_ignored_files_and_packages(void **state G_GNUC_UNUSED)
{
    save("w/.env", "A=1");
    RUN_UNTIL(seen.ignored_changes == 1);
    save("w/node_modules/x/a", "");
    RUN_UNTIL(seen.ignored_changes == 2);
    save("w/node_modules/x/a", "unwatched");
    shell("git -C w commit -q --allow-empty -m two");
    sync_with(&seen);
    assert_int_equal(seen.ignored_changes, 2);
    shell("rm -r w/node_modules");
    RUN_UNTIL(seen.ignored_changes == 3);
    save("w/new/.env", "A=2");
    RUN_UNTIL(seen.ignored_changes == 4);
    assert_int_equal(seen.changes, 1);
}

static void leaves_out_darns_own_folders(void **state G_GNUC_UNUSED)
{
    save("home/a", "one");
    save("home/.cache/darn/cache.db", "one");
    follow(&other, "home");
    save("home/.cache/darn/cache.db", "two");
    sync_with(&other);
    assert_differences(NULL, other.version, "a ");
    assert_int_equal(other.ignored_changes, 0);
}

static void follows_new_and_moved_folders(void **state G_GNUC_UNUSED)
{
    save("w/x/y/b", "one");
    await_text(&seen, "x/y/b", "one");
    shell("mv w/x w/src/z");
    await_text(&seen, "src/z/y/b", "one");
    save("w/src/z/y/b", "two");
    await_text(&seen, "src/z/y/b", "two");
    shell("mv w/src outside");
    await_text(&seen, "src/a", NULL);
    assert_differences(NULL, seen.version, ".gitignore ");
}

static void follows_changes_to_the_rules(void **state G_GNUC_UNUSED)
{
    save("w/out/b", "b");
    await_text(&seen, "out/b", "b");
    save("w/.gitignore", "out");
    await_text(&seen, "out/b", NULL);
    shell("git -C w add -f out/b");
    await_text(&seen, "out/b", "b");
    shell("git -C w rm -q --cached out/b");
    await_text(&seen, "out/b", NULL);
    save("w/.gitignore", "");
    await_text(&seen, "out/b", "b");
    save("home/.config/git/ignore", "b");
    sync_with(&seen);
    assert_null(version_find(seen.version, "out/b"));
    save("home/.config/git/ignore", "");
    await_text(&seen, "out/b", "b");
}

static void waits_for_gits_lock_unless_hurried(void **state G_GNUC_UNUSED)
{
    /* The lock is dated as late as still counts, to last on a slow machine. */
    shell("touch -d '4 seconds' w/.git/index.lock");
    save("w/src/a", "two");

    /* A later save elsewhere settles later, so by its delivery this one has been held back. */
    save("elsewhere/a", "one");
    follow(&other, "elsewhere");
    save("elsewhere/d/b", "two");
    await_text(&other, "d/b", "two");
    assert_int_equal(seen.changes, 1);

    save("w/src/b", "three");
    shell("rm w/.git/index.lock");
    await_text(&seen, "src/b", "three");
    assert_differences(seen.previous, seen.version, "src/a src/b ");

    save("w/.git/index.lock", "");
    save("w/src/a", "hurried");
    assert_fresh(&seen, "w");
    shell("touch -d '1 hour ago' w/.git/index.lock");
    save("w/src/a", "stale lock");
    await_text(&seen, "src/a", "stale lock");
}

static void recovers_from_an_overflowing_queue(void **state G_GNUC_UNUSED)
{
    const int events = inotifytools_get_max_queued_events();

    if (events > 1 << 20)
        skip();
    save("w/x~", "");
    save("w/y~", "");
    for (int i = 0; i <= events; i++)
        close(open(i % 2 ? "w/x~" : "w/y~", O_WRONLY));
    save("w/lost/b", "one");
    assert_fresh(&seen, "w");
    save("w/lost/b", "two");
    await_text(&seen, "lost/b", "two");
}

static void nested_workspaces_share_watches(void **state G_GNUC_UNUSED)
{
    follow(&other, "w/src");
    save("w/src/a", "two");
    await_text(&seen, "src/a", "two");
    await_text(&other, "a", "two");
    watch_sync(seen.watch, on_synced, &seen);
    watch_stop(seen.watch);
    sync_with(&other);
    save("w/src/a", "three");
    await_text(&other, "a", "three");
    assert_int_equal(seen.changes, 2);
    assert_int_equal(seen.syncs, 0);
}

static void reports_a_deleted_root_and_resumes(void **state G_GNUC_UNUSED)
{
    shell("rm -rf w");
    RUN_UNTIL(seen.error);
    assert_int_equal(seen.error->code, DARN_ERROR_NOT_FOUND);
    g_clear_error(&seen.error);
    save("w/b", "one");
    assert_fresh(&seen, "w");
    save("w/b", "two");
    await_text(&seen, "b", "two");
}

static void names_the_sysctl_at_the_limit(void **state G_GNUC_UNUSED)
{
    g_atomic_int_set(&watches_exhausted, TRUE);
    save("w/new/b", "");
    RUN_UNTIL(seen.error);
    assert_non_null(strstr(seen.error->message, "fs.inotify.max_user_watches"));

    /* A one-off scan needs no watches. */
    g_autofree char *root = g_build_filename(scratch, "w", NULL);

    other.watch = watcher_scan(watcher, root, &HANDLERS, &other);
    RUN_UNTIL(other.version);
    save("w/src/a", "two");
    assert_fresh(&other, "w");

    g_atomic_int_set(&watches_exhausted, FALSE);
    g_clear_error(&seen.error);
    assert_fresh(&seen, "w");
}

static void a_barrier_takes_in_an_open_file_and_needs_no_cookie(void **state G_GNUC_UNUSED)
{
    const int fd = open("w/src/a", O_WRONLY | O_APPEND);

    assert_int_equal(write(fd, "x", 1), 1);
    assert_fresh(&seen, "w");
    shell("rmdir run");
    assert_int_equal(write(fd, "y", 1), 1);
    assert_fresh(&seen, "w");
    close(fd);
}

static void is_silent_when_idle(void **state G_GNUC_UNUSED)
{
    shell("git -C w config core.excludesFile /dev/null");
    for (int i = 0; i < 3; i++)
        sync_with(&seen);
    event_base_loop(base, EVLOOP_NONBLOCK);
    shell("echo >/dev/null");

    /* No descriptor is ready, and no timer of either kind is set. */
    g_autofree char *script =
        g_strdup_printf("grep -hs it_value /proc/%d/fdinfo/* | cat", getpid());
    g_autofree char *timers = shell_output(script);

    assert_string_equal(timers, "it_value: (0, 0)\n");
    assert_null(inotifytools_next_events(0, 1));
}

static char *random_path(GRand *random)
{
    static const char *const names[] = {"a", "b", "src", "c.o", "-é \n"};
    GString *path = g_string_new("w");

    for (int depth = g_rand_int_range(random, 1, 4); depth > 0; depth--)
        g_string_append_printf(path, "/%s", PICK(random, names));
    return g_string_free(path, FALSE);
}

/* Links dangle, so that no later step writes through one. */
static void churn(GRand *random)
{
    static const char *const rules[] = {"", "*.o", "a/", "/b", "*\n!*/\n!a", "!c.o"};
    g_autofree char *path = random_path(random), *target = random_path(random);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *ignore = g_build_filename(folder, ".gitignore", NULL);
    g_autofree char *text = g_strdup_printf("%08x", g_rand_int(random));
    const int dice = g_rand_int_range(random, 0, 100);

    if (dice < 40)
        try_save(path, text);
    else if (dice < 60)
        rename(path, target);
    else if (dice < 68)
        renameat2(AT_FDCWD, path, AT_FDCWD, target, RENAME_EXCHANGE);
    else if (dice < 82 && file_stamp(path))
        folder_remove(path);
    else if (dice < 88)
        g_mkdir_with_parents(path, 0755);
    else if (dice < 92)
        assert_true(symlink(text, path) == 0 || errno != EPERM);
    else if (dice < 98)
        try_save(ignore, PICK(random, rules));
    else
        shell(dice % 2 ? "git -C w add -Af" : "git -C w read-tree --empty");
}

static void equals_a_fresh_scan_under_churn(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int round = 0; round < 60; round++) {
        for (int steps = g_rand_int_range(random, 1, 60); steps > 0; steps--) {
            churn(random);

            /* A barrier that nobody waits for makes a worker scan in the midst of the churn. */
            if (g_rand_int_range(random, 0, 5) == 0)
                watch_sync(seen.watch, on_synced, &other);
            event_base_loop(base, EVLOOP_NONBLOCK);
        }
        assert_fresh(&seen, "w");
    }
}

#define WATCHER_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCHER_TEST(a_plain_save_starts_no_process),
        WATCHER_TEST(editors_saves_are_one_change),
        WATCHER_TEST(tells_of_ignored_files_and_packages),
        WATCHER_TEST(leaves_out_darns_own_folders),
        WATCHER_TEST(follows_new_and_moved_folders),
        WATCHER_TEST(follows_changes_to_the_rules),
        WATCHER_TEST(waits_for_gits_lock_unless_hurried),
        WATCHER_TEST(recovers_from_an_overflowing_queue),
        WATCHER_TEST(nested_workspaces_share_watches),
        WATCHER_TEST(reports_a_deleted_root_and_resumes),
        WATCHER_TEST(names_the_sysctl_at_the_limit),
        WATCHER_TEST(a_barrier_takes_in_an_open_file_and_needs_no_cookie),
        WATCHER_TEST(is_silent_when_idle),
        WATCHER_TEST(equals_a_fresh_scan_under_churn),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
