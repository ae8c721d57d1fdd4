#include "tests/unit/sandbox/acts.h"
#include "tests/unit/sandbox/fixture.h"

#include "exec/sandbox/files.h"
#include "exec/sandbox/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define NOBODY 65534

static const Scenario scenarios[] = {
    {.name = "bubblewrap", .mode = SANDBOX_BUBBLEWRAP},
    {.name = "Landlock", .mode = SANDBOX_LANDLOCK},
    {.name = "no namespaces", .mode = SANDBOX_AUTO, .no_namespaces = TRUE},
    {.name = "off", .mode = SANDBOX_OFF},
    {.name = "nothing", .mode = SANDBOX_AUTO, .no_namespaces = TRUE, .no_landlock = TRUE},
};

/* Makes this process, and all it starts, meet a kernel without one system call. */
static void withhold(unsigned call)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {G_N_ELEMENTS(steps), steps};

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) < 0)
        abort();
}

static char *place(const char *variable, const char *name)
{
    char *path = g_build_filename(base, name, NULL);

    g_setenv(variable, path, TRUE);
    return path;
}

static void settle_in(const char *folder)
{
    const char *homes[] = {"XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"};

    base = realpath(folder, NULL);
    root = place("WORKSPACE", "caf\xe9, a:b");
    outside = place("OUTSIDE", "outside");
    scratch = g_build_filename(base, "XDG_CACHE_HOME/darn/scratch", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(homes); i++)
        g_free(place(homes[i], homes[i]));
    g_setenv("SELF", self, TRUE);
}

/* Asks the machine and not the code under test, so that a broken mode cannot pass as absent. */
static gboolean machine_offers_scenario(void)
{
    const char *overlay = "bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc "
                          "--overlay-src /usr --tmp-overlay /usr true";
    g_autofree char *complaint = NULL;
    int status;

    if (access(self, X_OK) < 0)
        return FALSE;
    if (scenario->mode == SANDBOX_BUBBLEWRAP)
        return g_spawn_command_line_sync(overlay, NULL, &complaint, &status, NULL) && status == 0;
    return scenario->mode == SANDBOX_OFF || scenario->no_landlock || landlock_abi() > 0;
}

static int run_scenario(void)
{
    if (!machine_offers_scenario()) {
        printf("# skipped: not to be had on this machine\n");
        return 0;
    }
    if (scenario->no_namespaces) {
        withhold(SYS_unshare);
        withhold(SYS_pivot_root);
    }
    if (scenario->no_landlock)
        withhold(SYS_landlock_create_ruleset);

    g_autofree char *temporary = g_dir_make_tmp("darn-XXXXXX", NULL);
    settle_in(temporary);

    int failures = scenario->no_landlock
                       ? run_refusal_tests()
                       : run_view_tests() + run_confinement_tests() + run_process_tests();
    while (wait(NULL) > 0) /* for the launchers, which are removing their copies */
        continue;
    files_remove(AT_FDCWD, base);
    return failures;
}

static gboolean passes_as(uid_t user)
{
    int status;

    printf("# %s, as user %u\n", scenario->name, user);
    fflush(stdout);
    if (fork() == 0) {
        if (user != geteuid() && (setgroups(0, NULL) < 0 || setgid(user) < 0 || setuid(user) < 0))
            abort();
        prctl(PR_SET_DUMPABLE, 1);
        exit(chdir("/") < 0 || run_scenario() > 0);
    }
    return wait(&status) > 0 && status == 0;
}

int main(int argc, char **argv)
{
    gboolean passed = TRUE;

    if (argc == 3)
        _exit(act(argv[1], argv[2]));
    self = g_file_read_link("/proc/self/exe", NULL);
    if (argc == 2) { /* a mode, from within the workspace of a test */
        static Scenario inherited;
        inherited.mode = (SandboxMode)strtol(argv[1], NULL, 10);
        scenario = &inherited;
        settle_in("..");
        be_killed_with_a_sandbox();
    }
    for (scenario = scenarios; scenario < scenarios + G_N_ELEMENTS(scenarios); scenario++) {
        passed &= passes_as(geteuid());
        if (geteuid() == 0)
            passed &= passes_as(NOBODY);
    }
    return !passed;
}
