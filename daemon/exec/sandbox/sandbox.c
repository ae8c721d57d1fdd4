/* A running sandbox: its view, its caps, and its end. */
#include "exec/sandbox/launch.h"
#include "exec/sandbox/private.h"
#include "exec/sandbox/processes.h"
#include "exec/sandbox/spawner.h"
#include "model/error.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>

/* A program's descriptors close a moment before its parent hears that it has ended. */
#define EXIT_TIMEOUT_MS 2000

void sandbox_free(Sandbox *sandbox)
{
    if (sandbox == NULL)
        return;

    /* The view goes first, so that the work of unmounting it falls to the dying tree. */
    g_clear_pointer(&sandbox->view, view_free);
    const int fds[] = {sandbox->control, sandbox->channel, sandbox->output};
    for (gsize i = 0; i < G_N_ELEMENTS(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
    if (sandbox->pid > 0)
        spawner_release(sandbox->pid);

    g_clear_pointer(&sandbox->copy, copy_free);
    g_ptr_array_unref(sandbox->writable);
    g_ptr_array_unref(sandbox->granted);
    g_ptr_array_unref(sandbox->hidden);
    g_free(sandbox->root);
    g_free(sandbox->ending);
    g_free(sandbox->fallback);
    g_free(sandbox);
}

int sandbox_channel(const Sandbox *sandbox)
{
    return sandbox->channel;
}

int sandbox_output(const Sandbox *sandbox)
{
    return sandbox->output;
}

const char *sandbox_root(const Sandbox *sandbox)
{
    return sandbox->root;
}

gboolean sandbox_put(Sandbox *sandbox, const char *path, GBytes *content, GError **error)
{
    return view_put(sandbox->view, path, content, error);
}

gboolean sandbox_view_touched(Sandbox *sandbox)
{
    return view_touched(sandbox->view);
}

/* An order must not be lost, so a full queue is waited for. A dead launcher needs none. */
static void order(const Sandbox *sandbox, LaunchOrder what)
{
    struct pollfd control = {.fd = sandbox->control, .events = POLLOUT};
    char byte = (char)what;

    while (send(sandbox->control, &byte, 1, MSG_NOSIGNAL) < 0 && errno == EAGAIN)
        if (poll(&control, 1, EXIT_TIMEOUT_MS) == 0)
            break;
}

/* A stop that lands during a fork() passes to the child, and the SIGCONT after it does not. So the
 * program must be given no work while a stop may still be on its way. */
static void await_thaw(const Sandbox *sandbox)
{
    struct pollfd control = {.fd = sandbox->control, .events = POLLIN};
    int packet;

    if (TEMP_FAILURE_RETRY(poll(&control, 1, EXIT_TIMEOUT_MS)) > 0 &&
        recv(sandbox->control, &packet, sizeof packet, MSG_PEEK) == 1)
        recv(sandbox->control, &packet, sizeof packet, 0);
}

void sandbox_freeze(Sandbox *sandbox, gboolean frozen)
{
    if (!sandbox->frozen == !frozen)
        return;
    order(sandbox, frozen ? LAUNCH_FREEZE : LAUNCH_THAW);
    if (!frozen)
        await_thaw(sandbox);
    sandbox->frozen = frozen;
}

gboolean sandbox_check_limits(Sandbox *sandbox, GError **error)
{
    const SandboxSettings *caps = &sandbox->settings;
    guint ours = caps->mode == SANDBOX_BUBBLEWRAP ? 1 : 0; /* the launcher, below bubblewrap */
    g_autoptr(GArray) pids = processes_below(sandbox->pid, caps->processes + ours);
    guint64 memory = (guint64)caps->memory_mb << 20;
    guint64 files = view_memory(sandbox->view);

    if (pids->len > caps->processes + ours)
        fail(error, DARN_ERROR_LIMIT,
             "ran more than %u processes; if it needs them, raise `processes` under [sandbox] in "
             "your own darn.conf",
             caps->processes);
    else if (files > memory || processes_exceed(pids, memory - files))
        fail(error, DARN_ERROR_LIMIT,
             "used more than %u MB of memory; if it needs that, raise `memory` under [sandbox] in "
             "your own darn.conf",
             caps->memory_mb);
    else
        return TRUE;
    order(sandbox, LAUNCH_KILL);
    return FALSE;
}

char *sandbox_describe_exit(Sandbox *sandbox)
{
    struct pollfd control = {.fd = sandbox->control, .events = POLLIN};
    int status;

    if (sandbox->ending != NULL)
        return g_strdup(sandbox->ending);
    if (TEMP_FAILURE_RETRY(poll(&control, 1, EXIT_TIMEOUT_MS)) <= 0)
        return g_strdup("a closed channel");

    /* A launcher that left with orders unread shows as one reset, ahead of what it had sent. */
    gssize size;
    do
        size = recv(sandbox->control, &status, sizeof status, 0);
    while (size == 1 || (size < 0 && errno == ECONNRESET));

    if (size != sizeof status)
        sandbox->ending = g_strdup("the loss of its sandbox");
    else if (WIFEXITED(status))
        sandbox->ending = g_strdup_printf("exit status %d", WEXITSTATUS(status));
    else
        sandbox->ending =
            g_strdup_printf("signal %d (%s)", WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    return g_strdup(sandbox->ending);
}
