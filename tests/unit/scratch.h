/* A scratch folder that is a test's current folder and its home, for the watcher and the stores. */
#pragma once

#include "texts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* GLib reads the home folder once, so it is named in a way that follows the current folder. */
static inline char *scratch_enter(void)
{
    g_autofree char *made = g_dir_make_tmp("darn tést-XXXXXX", NULL);
    char *scratch = realpath(made, NULL);
    g_autofree char *home = g_strdup_printf("/proc/%d/cwd/home", getpid());

    assert_int_equal(chdir(scratch), 0);
    assert_int_equal(g_mkdir_with_parents("home", 0700), 0);
    g_setenv("HOME", home, TRUE);
    g_setenv("GIT_CONFIG_NOSYSTEM", "1", TRUE);

    g_auto(GStrv) names = g_listenv();

    for (GStrv name = names; *name; name++)
        if (g_str_has_prefix(*name, "XDG_") ||
            (g_str_has_prefix(*name, "GIT_") && !g_str_equal(*name, "GIT_CONFIG_NOSYSTEM")))
            g_unsetenv(*name);
    return scratch;
}

static inline void scratch_leave(char *scratch)
{
    assert_int_equal(chdir("/"), 0);
    folder_remove(scratch);
    g_free(scratch);
}

static inline int scratch_set_up(void **state)
{
    *state = scratch_enter();
    return 0;
}

static inline int scratch_tear_down(void **state)
{
    scratch_leave(*state);
    return 0;
}

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_set_up, scratch_tear_down)

/* Writes in place, as a plain editor does. FALSE if something else is in the way. */
static inline gboolean try_save(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0755);

    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0644);

    if (fd < 0)
        return FALSE;
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
    return close(fd) == 0;
}

static inline void save(const char *path, const char *text)
{
    assert_true(try_save(path, text));
}

static inline char *shell_output(const char *script)
{
    g_autofree char *prelude = g_strconcat(
        "set -e; git() { command git -c user.name=test -c user.email=test@example.invalid"
        " -c init.defaultBranch=main -c maintenance.auto=false -c core.quotePath=false \"$@\"; }; ",
        script, NULL);
    const char *argv[] = {"/bin/sh", "-c", prelude, NULL};
    char *output;
    int status;

    assert_true(
        g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, &output, NULL, &status, NULL));
    assert_int_equal(status, 0);
    return output;
}

static inline void shell(const char *script)
{
    g_free(shell_output(script));
}

#define PICK(random, array) ((array)[g_rand_int_range((random), 0, G_N_ELEMENTS(array))])
