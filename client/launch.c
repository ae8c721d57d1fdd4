#include "client/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0 or an error number, as posix_spawn() does. */
static int spawn(char *program, int complaints, pid_t *pid)
{
    char *arguments[] = {program, "--detach", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&actions, "/");

    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);

    const int problem = posix_spawn(pid, program, &actions, &attributes, arguments, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static bool run(char *program, int complaints, json_t **error)
{
    char reason[BUFSIZ] = "";
    pid_t pid;
    int status = 0;

    signal(SIGCHLD, SIG_DFL); /* were it ignored, the exit status would be lost */
    const int problem = spawn(program, complaints, &pid);

    if (problem != 0)
        return error_set(error, RPC_FAILED, "cannot run %s: %s; install darnd beside darn", program,
                         strerror(problem));
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0)
        return true;
    if (pread(complaints, reason, sizeof reason - 1, 0) <= 0)
        return error_set(error, RPC_FAILED, "the daemon did not start; see `darn log`");
    return error_set(error, RPC_FAILED, "the daemon did not start: %.*s",
                     (int)strcspn(reason, "\n"), reason);
}

/* The link still names the folder once an upgrade has replaced this program. */
char *launch_beside(const char *name)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self - 1);

    self[length > 0 ? length : 0] = '\0';
    return format("%s/%s", dirname(self), name);
}

bool launch_daemon(json_t **error)
{
    /* Unlike a pipe, a file needs no reader, and has no end to wait for. */
    const int complaints = memfd_create("darnd-stderr", MFD_CLOEXEC);

    if (complaints < 0)
        return error_set(error, RPC_FAILED, "cannot start the daemon: %s; run `darnd --detach`",
                         strerror(errno));

    AUTO_FREE char *program = launch_beside("darnd");
    const bool started = run(program, complaints, error);

    close(complaints);
    return started;
}
