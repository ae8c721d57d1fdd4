#include "texts.h"

#include "model/error.h"
#include "workspace/apply.h"
#include "workspace/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Each test runs with the workspace as its working folder. */
static char *folder, *root;
static Decisions *decisions;

static int set_up(G_GNUC_UNUSED void **state)
{
    folder = g_dir_make_tmp("darn-apply-XXXXXX", NULL);
    if (chdir(folder) < 0 || mkdir("root", 0755) < 0 || chdir("root") < 0)
        return -1;
    root = realpath(".", NULL);
    decisions = decisions_open(folder, NULL);
    return decisions ? 0 : -1;
}

static int tear_down(G_GNUC_UNUSED void **state)
{
    decisions_close(decisions);
    folder_remove(folder);
    g_free(folder);
    free(root);
    return chdir("/");
}

static void save(const char *name, const char *content)
{
    g_autoptr(GBytes) text = text_of(content);

    file_put(root, name, text);
}

static void expect(const char *name, const char *content)
{
    g_autoptr(GBytes) text = text_of(content);

    assert_file_holds(root, name, text);
}

static int count_entries(void)
{
    g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
    int count = 0;

    while (g_dir_read_name(dir))
        count++;
    return count;
}

enum { DONE = -1 };

/* Takes the path, old content and new content of each file. Returns DONE or a DarnError. */
#define APPLY(label, ...) apply(label, (const char *[]){__VA_ARGS__, NULL})

static int apply(const char *label, const char *const *changes)
{
    g_autoptr(GPtrArray) patch = patch_new();
    g_autoptr(GError) error = NULL;

    for (; *changes; changes += 3) {
        g_autoptr(GBytes) before = text_of(changes[1]);
        g_autoptr(GBytes) after = text_of(changes[2]);

        patch_add(patch, changes[0], before, after);
    }
    return apply_patch(decisions, root, label, patch, &error) ? DONE : error->code;
}

static void undo(const char *expected_label, guint files)
{
    g_autofree char *label = NULL;
    g_autoptr(GPtrArray) written = apply_undo(decisions, root, &label, NULL);

    assert_non_null(written);
    assert_string_equal(label, expected_label);
    assert_int_equal(written->len, files);
}

static void undo_refuses(DarnError code, const char *message)
{
    g_autofree char *label = NULL;
    g_autoptr(GError) error = NULL;

    assert_null(apply_undo(decisions, root, &label, &error));
    assert_true(g_error_matches(error, DARN_ERROR, (int)code));
    assert_non_null(strstr(error->message, message));
}

static void undo_walks_back_even_after_a_restart(G_GNUC_UNUSED void **state)
{
    save("a", "1\r\n\xe9");
    save("b", "");
    assert_int_equal(APPLY("first", "a", "1\r\n\xe9", "2\r\n\xe9", "b", "", "x"), DONE);
    assert_int_equal(APPLY("second", "b", "x", ""), DONE);
    expect("a", "2\r\n\xe9");
    expect("b", "");

    decisions_close(decisions);
    decisions = decisions_open(folder, NULL);
    undo("second", 1);
    expect("b", "x");
    undo("first", 2);
    expect("a", "1\r\n\xe9");
    expect("b", "");
    undo_refuses(DARN_ERROR_NOT_FOUND, "");
    assert_int_equal(count_entries(), 2);
}

static void mode_owner_and_attributes_stay(G_GNUC_UNUSED void **state)
{
    struct stat before, after;

    save("a", "1");
    /* Only root may give a file away, and not in a sandbox. */
    if (chown("a", 1234, 5678) != 0)
        assert_true(errno == EPERM || errno == EINVAL);
    assert_int_equal(chmod("a", 02751), 0);
    const gboolean has_attributes = setxattr("a", "user.note", "kept", 4, 0) == 0;

    assert_int_equal(stat("a", &before), 0);
    assert_int_equal(APPLY("", "a", "1", "2"), DONE);
    assert_int_equal(stat("a", &after), 0);
    assert_int_not_equal(after.st_ino, before.st_ino); /* replaced, not rewritten in place */
    assert_int_equal(after.st_mode, before.st_mode);
    assert_int_equal(after.st_uid, before.st_uid);
    assert_int_equal(after.st_gid, before.st_gid);
    assert_int_equal(getxattr("a", "user.note", NULL, 0), has_attributes ? 4 : -1);
}

static void one_stale_file_stops_them_all(G_GNUC_UNUSED void **state)
{
    save("a", "1");
    save("b", "edited");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(APPLY("", "a", "1", "2", "b", "1", "2"), DARN_ERROR_STALE);
    assert_int_equal(APPLY("", "a", "1", "2", "deleted", "1", "2"), DARN_ERROR_STALE);
    assert_int_equal(APPLY("", "a", "1", "2", "pipe", "1", "2"), DARN_ERROR_STALE);
    expect("a", "1");
    expect("b", "edited");
    undo_refuses(DARN_ERROR_NOT_FOUND, "");
    assert_int_equal(count_entries(), 3);
}

/* Through the link, the second file changes between the first check and its turn. */
static void a_late_change_rolls_back_what_was_written(G_GNUC_UNUSED void **state)
{
    save("a", "1");
    assert_int_equal(symlink("a", "link"), 0);
    assert_int_equal(APPLY("", "a", "1", "2", "link", "1", "3"), DARN_ERROR_STALE);
    expect("a", "1");
    undo_refuses(DARN_ERROR_NOT_FOUND, "");
    assert_int_equal(count_entries(), 2);
}

static void a_link_stays_a_link(G_GNUC_UNUSED void **state)
{
    save("lib/a", "1");
    assert_int_equal(symlink("lib/a", "link"), 0);
    assert_int_equal(APPLY("", "link", "1", "2"), DONE);
    assert_true(g_file_test("link", G_FILE_TEST_IS_SYMLINK));
    expect("lib/a", "2");
}

static void nothing_outside_the_workspace_is_written(G_GNUC_UNUSED void **state)
{
    save("../root2/a", "1");
    assert_int_equal(symlink("../root2", "link"), 0);
    assert_int_equal(APPLY("", "link/a", "1", "2"), DARN_ERROR_INVALID);
    assert_int_equal(APPLY("", "../root2/a", "1", "2"), DARN_ERROR_INVALID);
    expect("../root2/a", "1");
}

static void undo_keeps_edits_to_other_lines(G_GNUC_UNUSED void **state)
{
    save("a", "1\nbug\n3\n");
    assert_int_equal(APPLY("fix", "a", "1\nbug\n3\n", "1\nfix\n3\n"), DONE);
    save("a", "0\none\nfix\n3\n4");
    undo("fix", 1);
    expect("a", "0\none\nbug\n3\n4");
}

static void undo_refuses_edits_to_the_fix_and_can_be_retried(G_GNUC_UNUSED void **state)
{
    save("a", "bug\n");
    save("b", "bug\n");
    assert_int_equal(APPLY("fix", "a", "bug\n", "fix\n", "b", "bug\n", "fix\n"), DONE);
    save("b", "mine\n");
    undo_refuses(DARN_ERROR_STALE, "b:1 was edited");
    expect("a", "fix\n");
    expect("b", "mine\n");

    save("b", "bug\n"); /* as a crash between the two files would also leave it */
    undo("fix", 1);
    expect("a", "bug\n");
    expect("b", "bug\n");
}

static void a_draft_has_no_name_for_a_crash_to_leave(G_GNUC_UNUSED void **state)
{
    g_autofree char *path = g_build_filename(root, "a", NULL);
    g_autoptr(GBytes) content = text_of("2");
    const int probe = open(".", O_TMPFILE | O_WRONLY, 0600);
    struct stat status;

    save("a", "1");
    assert_int_equal(stat("a", &status), 0);

    Draft *draft = draft_new(path, &status, content, NULL);

    assert_int_equal(count_entries(), probe >= 0 ? 1 : 2);
    draft_free(draft);
    assert_int_equal(count_entries(), 1);
    expect("a", "1");
    if (probe >= 0)
        close(probe);
}

static void a_full_disk_loses_nothing(G_GNUC_UNUSED void **state)
{
    struct rlimit usual;

    save("a", "bug\n");
    assert_int_equal(APPLY("first", "a", "bug\n", "fix\n"), DONE);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});

    g_autoptr(GError) error = NULL;
    char *label = NULL;
    const int applied = APPLY("second", "a", "fix\n", "better\n");
    const Patch *undone = apply_undo(decisions, root, &label, &error);

    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(applied, DARN_ERROR_FAILED);
    assert_null(undone);
    assert_non_null(strstr(error->message, "free space"));
    expect("a", "fix\n");
    assert_int_equal(count_entries(), 1);
    undo("first", 1);
    expect("a", "bug\n");
}

static int create(const char *path, const char *content)
{
    g_autoptr(GPtrArray) patch = patch_new();
    g_autoptr(GBytes) after = text_of(content);
    g_autoptr(GError) error = NULL;

    patch_add(patch, path, NULL, after);
    return apply_patch(decisions, root, "new", patch, &error) ? DONE : error->code;
}

static void a_new_file_is_made_and_taken_back(G_GNUC_UNUSED void **state)
{
    struct stat status;

    assert_int_equal(create("test/deep/a", "1\n"), DONE);
    expect("test/deep/a", "1\n");
    assert_int_equal(stat("test/deep/a", &status), 0);
    assert_int_equal(status.st_mode & ALLPERMS, 0644);
    assert_int_equal(create("test/deep/a", "2\n"), DARN_ERROR_STALE);

    save("test/deep/a", "1\nmine\n");
    undo_refuses(DARN_ERROR_STALE, "was edited");
    save("test/deep/a", "1\n");
    undo("new", 1);
    assert_int_equal(rmdir("test/deep"), 0);

    assert_int_equal(symlink("..", "up"), 0);
    assert_int_equal(create("up/fresh/a", "1\n"), DARN_ERROR_INVALID);
    assert_false(g_file_test("../fresh", G_FILE_TEST_EXISTS));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(undo_walks_back_even_after_a_restart),
        TEST(mode_owner_and_attributes_stay),
        TEST(one_stale_file_stops_them_all),
        TEST(a_late_change_rolls_back_what_was_written),
        TEST(a_new_file_is_made_and_taken_back),
        TEST(a_link_stays_a_link),
        TEST(nothing_outside_the_workspace_is_written),
        TEST(undo_keeps_edits_to_other_lines),
        TEST(undo_refuses_edits_to_the_fix_and_can_be_retried),
        TEST(a_draft_has_no_name_for_a_crash_to_leave),
        TEST(a_full_disk_loses_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
