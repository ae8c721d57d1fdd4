#include "lang/c/runner/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lang/c/hooks/console.h"
#include "model/environ.h"

enum { CHUNK = 64 << 10, MOST_PRINTED = 16 << 20 };

Command *command_new(const char *const *argv, const char *folder, const char *const *env)
{
    Command *command = g_new(Command, 1);

    *command = (Command){g_strdupv((GStrv)argv), g_strdup(folder),
                         env != NULL ? g_strdupv((GStrv)env) : g_new0(char *, 1)};
    return command;
}

Command *command_copy(const Command *command)
{
    return command_new((const char *const *)command->argv, command->folder,
                       (const char *const *)command->env);
}

Command *command_bare(const Command *command)
{
    return command_new((const char *const[]){command->argv[0], NULL}, command->folder,
                       (const char *const *)command->env);
}

void command_free(Command *command)
{
    g_strfreev(command->argv);
    g_free(command->folder);
    g_strfreev(command->env);
    g_free(command);
}

void command_add(Command *command, const char *const *words)
{
    guint count = g_strv_length(command->argv);

    command->argv = g_renew(char *, command->argv, count + g_strv_length((GStrv)words) + 1);
    while (*words != NULL)
        command->argv[count++] = g_strdup(*words++);
    command->argv[count] = NULL;
}

gboolean word_is_any(const char *word, const char *const *patterns)
{
    while (*patterns != NULL && !g_pattern_match_simple(*patterns, word))
        patterns++;
    return *patterns != NULL;
}

void command_setenv(Command *command, const char *name, const char *value)
{
    command->env = g_environ_setenv(command->env, name, value, TRUE);
}

static GStrv whole_env(const Command *command)
{
    GStrv env = environ_overlay(g_get_environ(), command->env);

    return g_environ_setenv(env, "PWD", command->folder, TRUE);
}

/* Returns 0 or an errno. */
static int spawn(GPid *pid, const Command *command, int output, int socket)
{
    g_auto(GStrv) env = whole_env(command);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;

    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, command->folder);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (socket >= 0)
        posix_spawn_file_actions_adddup2(&actions, socket, SERVER_FD);

    int failure = posix_spawnp(pid, command->argv[0], &actions, &attributes, command->argv, env);

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

gboolean process_start(Process *process, const Command *command, int socket, GString *printed)
{
    int ends[2] = {-1, -1};
    GPid pid = 0;
    int failure = pipe2(ends, O_CLOEXEC) < 0 ? errno : spawn(&pid, command, ends[1], socket);

    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        g_string_append_printf(printed, "error: cannot run %s: %s\n", command->argv[0],
                               g_strerror(failure));
        return FALSE;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *process = (Process){pid, (int)syscall(SYS_pidfd_open, pid, 0), ends[0]};
    return TRUE;
}

void process_drain(Process *process, GString *printed)
{
    char chunk[CHUNK];
    ssize_t count = process->output >= 0 ? read(process->output, chunk, sizeof chunk) : -1;

    if (count == 0) {
        close(process->output);
        process->output = -1;
    }
    if (count <= 0)
        return;
    g_string_append_len(printed, chunk, count);
    for (char *zero = printed->str + printed->len - count;
         (zero = memchr(zero, '\0', printed->str + printed->len - zero)) != NULL;)
        *zero = ' ';
    if (printed->len > MOST_PRINTED)
        g_string_erase(printed, MOST_PRINTED / 4, MOST_PRINTED / 2);
}

int process_stop(Process *process)
{
    int status = STATUS_NOT_STARTED;

    kill(-process->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
    close(process->exit);
    close(process->output);
    process->pid = 0;
    return status;
}

int deadline_timeout(gint64 deadline)
{
    gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND + 1;

    return deadline == 0 ? -1 : (int)CLAMP(left, 0, G_MAXINT);
}

int command_run(const Command *command, gint64 deadline, GString *printed)
{
    Process process;

    if (!process_start(&process, command, -1, printed))
        return STATUS_NOT_STARTED;
    for (;;) {
        struct pollfd events[] = {{process.output, POLLIN, 0}, {process.exit, POLLIN, 0}};
        int timeout = deadline_timeout(deadline);

        poll(events, G_N_ELEMENTS(events), timeout);
        process_drain(&process, printed);
        if (events[1].revents != 0)
            return process_stop(&process);
        if (timeout == 0) {
            process_stop(&process);
            return STATUS_LATE;
        }
    }
}
