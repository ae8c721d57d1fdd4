#include "exec/sandbox/spawner.h"

#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char *const *argv, *const *env;
    const int *fds;
    int count;
    pid_t pid;
    int failure; /* an errno */
    gboolean done;
} Request;

static GMutex lock; /* guards all of these */
static GCond served;
static GQueue requests, released;
static int doorbell = -1;

static int spawn(Request *request)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;
    int spare = request->count;

    /* By way of numbers above them all, so that no move overwrites the source of a later one. */
    for (int i = 0; i < request->count; i++)
        spare = MAX(spare, request->fds[i] + 1);
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (int i = 0; i < request->count && failure == 0; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, request->fds[i], spare + i);
    for (int i = 0; i < request->count && failure == 0; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, spare + i, i);
    if (failure == 0)
        failure = posix_spawn_file_actions_addclosefrom_np(&actions, request->count);

    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    if (failure == 0)
        failure = posix_spawn(&request->pid, request->argv[0], &actions, &attributes, request->argv,
                              request->env);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void watch(GArray *watched, int fd)
{
    struct pollfd entry = {.fd = fd, .events = POLLIN};

    g_array_append_val(watched, entry);
}

static void serve(GArray *watched)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    for (Request *request; (request = g_queue_pop_head(&requests)) != NULL;) {
        request->failure = spawn(request);
        request->done = TRUE;
        g_cond_broadcast(&served);
    }
    for (pid_t pid; (pid = GPOINTER_TO_INT(g_queue_pop_head(&released))) != 0;) {
        int pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
        if (pidfd >= 0)
            watch(watched, pidfd);
        else
            waitpid(pid, NULL, 0); /* out of descriptors; it has been told to end */
    }
}

static void reap(GArray *watched)
{
    for (guint i = watched->len - 1; i > 0; i--) {
        const struct pollfd *entry = &g_array_index(watched, struct pollfd, i);
        siginfo_t info;
        if (entry->revents == 0)
            continue;
        waitid(P_PIDFD, (id_t)entry->fd, &info, WEXITED);
        close(entry->fd);
        g_array_remove_index_fast(watched, i);
    }
}

G_NORETURN static gpointer run(gpointer unused G_GNUC_UNUSED)
{
    GArray *watched = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    eventfd_t rings;

    watch(watched, doorbell);
    for (;;) {
        if (poll(&g_array_index(watched, struct pollfd, 0), watched->len, -1) < 0)
            continue;
        reap(watched);
        if (eventfd_read(doorbell, &rings) == 0)
            serve(watched);
    }
}

/* With the lock held. */
static gboolean ring(void)
{
    if (doorbell < 0 && (doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) >= 0)
        g_thread_unref(g_thread_new("spawner", run, NULL));
    return doorbell >= 0 && eventfd_write(doorbell, 1) == 0;
}

pid_t spawner_start(char *const *argv, char *const *env, const int *fds, int count, GError **error)
{
    Request request = {.argv = argv, .env = env, .fds = fds, .count = count};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    if (ring()) {
        g_queue_push_tail(&requests, &request);
        while (!request.done)
            g_cond_wait(&served, &lock);
    } else {
        request.failure = errno;
    }
    if (request.failure == 0)
        return request.pid;
    fail(error, DARN_ERROR_FAILED, "cannot start %s: %s", argv[0], g_strerror(request.failure));
    return -1;
}

void spawner_release(pid_t pid)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    g_queue_push_tail(&released, GINT_TO_POINTER(pid));
    ring();
}
