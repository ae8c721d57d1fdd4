#include "workspace/watch/git.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT (30 * G_TIME_SPAN_SECOND)
enum { OUTPUT_LIMIT = 256 << 20 };

/* A daemon that a git hook started inherits variables that point at the hook's repository. */
static gboolean is_inherited(const char *variable)
{
    return !g_str_has_prefix(variable, "GIT_") ||
           g_str_has_prefix(variable, "GIT_CONFIG_GLOBAL=") ||
           g_str_has_prefix(variable, "GIT_CONFIG_SYSTEM=") ||
           g_str_has_prefix(variable, "GIT_CONFIG_NOSYSTEM=");
}

static GStrv environment(const char *top)
{
    g_auto(GStrv) own = g_get_environ();
    g_autoptr(GStrvBuilder) env = g_strv_builder_new();
    g_autofree char *above = g_path_get_dirname(top);

    for (GStrv variable = own; *variable; variable++)
        if (is_inherited(*variable))
            g_strv_builder_add(env, *variable);

    /* A partial clone fetches what it lacks, through a command of the configuration's choosing. */
    g_strv_builder_add_many(env, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1", NULL);
    return g_environ_setenv(g_strv_builder_end(env), "GIT_CEILING_DIRECTORIES", above, TRUE);
}

static gboolean read_to_end(int fd, GString *output, const Cancel *cancel)
{
    const gint64 deadline = g_get_monotonic_time() + TIME_LIMIT;
    struct pollfd fds[] = {{fd, POLLIN, 0}, {cancel_fd(cancel), POLLIN, 0}};
    char buffer[1 << 16];

    while (output->len < OUTPUT_LIMIT) {
        const int left_ms = MAX(deadline - g_get_monotonic_time(), 0) / G_TIME_SPAN_MILLISECOND;

        if (TEMP_FAILURE_RETRY(poll(fds, G_N_ELEMENTS(fds), left_ms)) <= 0 || fds[1].revents)
            return FALSE;

        const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));

        if (count <= 0)
            return count == 0;
        g_string_append_len(output, buffer, count);
    }
    return FALSE;
}

GString *git_ask(const char *folder, const char *top, const char *const *arguments,
                 const Cancel *cancel)
{
    /* Found before the change of folder, where a relative entry of PATH would mean the workspace.
     */
    g_autofree char *git = g_find_program_in_path("git");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) output = g_string_new(NULL);
    GPid pid;
    int fd, status = -1;

    if (!git)
        return NULL;
    g_strv_builder_add_many(builder, git, "--no-pager", "-c", "core.fsmonitor=", "-c",
                            "core.hooksPath=/dev/null", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) env = environment(top);

    if (!g_spawn_async_with_pipes(folder, argv, env,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL |
                                      G_SPAWN_CLOEXEC_PIPES,
                                  NULL, NULL, &pid, NULL, &fd, NULL, NULL))
        return NULL;

    const gboolean finished = read_to_end(fd, output, cancel);

    if (!finished)
        kill(pid, SIGKILL);
    close(fd);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return finished && status == 0 ? g_steal_pointer(&output) : NULL;
}
