/* Starting a sandbox: chooses the mode, prepares the view, and waits for the launcher. */
#include "exec/sandbox/bubblewrap.h"
#include "exec/sandbox/files.h"
#include "exec/sandbox/landlock.h"
#include "exec/sandbox/launch.h"
#include "exec/sandbox/private.h"
#include "exec/sandbox/spawner.h"
#include "model/each.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

#define START_TIMEOUT_MS 30000

static GMutex fallbacks_lock;
static GHashTable *fallbacks; /* a workspace's root to the reason */

char *sandbox_find_helper(const char *name, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (self == NULL)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *file = g_build_filename(DARN_LIBEXEC_FROM_BIN, name, NULL);
    char *path = g_canonicalize_filename(file, folder);
    if (access(path, X_OK) < 0) {
        fail(error, DARN_ERROR_NOT_FOUND, "%s is missing; install darn again", path);
        g_clear_pointer(&path, g_free);
    }
    return path;
}

static void add_paths(GPtrArray *list, const char *const *paths)
{
    for (; paths != NULL && *paths != NULL; paths++)
        g_ptr_array_add(list, g_canonicalize_filename(*paths, "/"));
}

static Sandbox *sandbox_new(const SandboxSpec *spec, SandboxMode mode)
{
    Sandbox *sandbox = g_new0(Sandbox, 1);

    sandbox->settings = *spec->settings;
    sandbox->settings.mode = mode;
    sandbox->pid = sandbox->channel = sandbox->output = sandbox->control = -1;
    sandbox->writable = g_ptr_array_new_with_free_func(g_free);
    sandbox->granted = g_ptr_array_new_with_free_func(g_free);
    sandbox->hidden = g_ptr_array_new_with_free_func(g_free);
    add_paths(sandbox->writable, (const char *const[]){spec->scratch, NULL});
    if (spec->grant != NULL) {
        sandbox->network = spec->grant->network;
        add_paths(sandbox->granted, (const char *const *)spec->grant->paths);
    }
    return sandbox;
}

static rlim_t usual_descriptors; /* 0 while the daemon has the same limit */

void sandbox_ask_for_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        usual_descriptors = limit.rlim_cur;
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    }
}

static void add_option(GPtrArray *argv, const char *name, const char *value)
{
    g_ptr_array_add(argv, g_strconcat("--", name, value != NULL ? "=" : NULL, value, NULL));
}

static void add_launcher(GPtrArray *argv, const char *launcher, const Sandbox *sandbox,
                         const SandboxSpec *spec)
{
    g_autofree char *folder = g_build_filename(sandbox->root, spec->folder, NULL);
    g_autofree char *processes = g_strdup_printf("%u", sandbox->settings.processes);
    g_autofree char *descriptors = g_strdup_printf("%ju", (uintmax_t)usual_descriptors);
    SandboxMode mode = sandbox->settings.mode;

    g_ptr_array_add(argv, g_strdup(launcher));
    add_option(argv, "view", sandbox->root);
    add_option(argv, "folder", folder);
    add_option(argv, "processes", processes);
    add_option(argv, "descriptors", descriptors);
    if (sandbox->copy != NULL)
        add_option(argv, "remove", sandbox->copy->home);
    /* On top of bubblewrap, what Landlock adds is worth having once it covers sockets. */
    if (mode == SANDBOX_LANDLOCK ||
        (mode == SANDBOX_BUBBLEWRAP && landlock_abi() >= LANDLOCK_ABI_SOCKET_FILES))
        add_option(argv, "confine", NULL);
    if (mode == SANDBOX_LANDLOCK && !sandbox->network)
        add_option(argv, "offline", NULL);
    EACH (char, path, sandbox->writable)
        add_option(argv, "writable", path);
    EACH (char, path, sandbox->hidden)
        add_option(argv, "writable", path);
    EACH (char, path, sandbox->granted)
        add_option(argv, "granted", path);

    g_ptr_array_add(argv, g_strdup("--"));
    for (const char *const *word = spec->argv; *word != NULL; word++)
        g_ptr_array_add(argv, g_strdup(*word));
    g_ptr_array_add(argv, NULL);
}

static GStrv environment_for(const Sandbox *sandbox, const SandboxSpec *spec)
{
    GStrv env = g_strdupv((GStrv)spec->env);

    env = g_environ_setenv(env, "DARN_ROOT", sandbox->root, TRUE);
    if (spec->scratch != NULL)
        env = g_environ_setenv(env, "DARN_SCRATCH", spec->scratch, TRUE);
    return g_environ_setenv(env, "TMPDIR", sandbox->copy ? sandbox->copy->tmp : "/tmp", TRUE);
}

/* Returns the far end of a new socket pair, or of a pipe for type 0; -1 on failure. */
static int connect_ends(int type, int *ours)
{
    int ends[2];

    if ((type == 0 ? pipe2(ends, O_CLOEXEC) : socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends)))
        return -1;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *ours = ends[0];
    return ends[1];
}

static gboolean spawn(Sandbox *sandbox, const SandboxSpec *spec, GPtrArray *argv, GError **error)
{
    g_auto(GStrv) env = environment_for(sandbox, spec);
    g_auto(Descriptor) input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    g_auto(Descriptor) output = connect_ends(0, &sandbox->output);
    g_auto(Descriptor) channel = connect_ends(SOCK_STREAM, &sandbox->channel);
    g_auto(Descriptor) control = connect_ends(SOCK_SEQPACKET, &sandbox->control);
    const int fds[] = {input, output,
                       output, [SANDBOX_CHANNEL_FD] = channel, [LAUNCH_CONTROL_FD] = control};

    if (input < 0 || output < 0 || channel < 0 || control < 0)
        return fail(error, DARN_ERROR_FAILED, "cannot start a sandbox: %s", g_strerror(errno));
    sandbox->pid = spawner_start((char **)argv->pdata, env, fds, G_N_ELEMENTS(fds), error);
    return sandbox->pid > 0;
}

/* Returns a descriptor of the view's root, or -1 with what the failed start printed. */
static int await_launcher(const Sandbox *sandbox, LaunchReady *ready, GError **error)
{
    LaunchRights rights;
    struct iovec body = {ready, sizeof *ready};
    struct msghdr message = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    struct pollfd control = {.fd = sandbox->control, .events = POLLIN};
    char complaint[1024] = "";
    int fd = -1;

    TEMP_FAILURE_RETRY(poll(&control, 1, START_TIMEOUT_MS));
    if (recvmsg(sandbox->control, &message, MSG_CMSG_CLOEXEC) == sizeof *ready &&
        CMSG_FIRSTHDR(&message) != NULL) {
        memcpy(&fd, CMSG_DATA(&rights.header), sizeof fd);
        return fd;
    }
    kill(sandbox->pid, SIGKILL);
    gboolean spoke = read(sandbox->output, complaint, sizeof complaint - 1) > 0;
    fail(error, DARN_ERROR_FAILED, "%s",
         spoke ? g_strstrip(complaint) : "the sandbox did not start, and gave no reason");
    return -1;
}

static Sandbox *start_on_overlay(const SandboxSpec *spec, const char *launcher, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(spec, SANDBOX_BUBBLEWRAP);
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    gint64 born = g_get_real_time();
    LaunchReady ready;

    sandbox->root = g_strdup(spec->root);
    sandbox->private_network = !sandbox->network;
    g_ptr_array_add(sandbox->writable, g_strdup(spec->root));
    if (!bubblewrap_command(spec, launcher, argv, sandbox->hidden, error))
        return NULL;
    add_launcher(argv, launcher, sandbox, spec);

    int root = spawn(sandbox, spec, argv, error) ? await_launcher(sandbox, &ready, error) : -1;
    if (root < 0)
        return NULL;
    sandbox->view = view_of_overlay(root, spec->root, &ready.usage, born);
    return g_steal_pointer(&sandbox);
}

static Sandbox *start_on_copy(const SandboxSpec *spec, const char *launcher, SandboxMode mode,
                              GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(spec, mode);
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    LaunchReady ready;

    Copy *copy = sandbox->copy = copy_make(spec, error);
    if (copy == NULL)
        return NULL;
    sandbox->root = g_strdup(copy->root);
    sandbox->view = view_of_copy(open(copy->root, O_PATH | O_CLOEXEC), spec->root);
    add_paths(sandbox->writable, (const char *const[]){copy->root, copy->tmp, "/dev/null",
                                                       "/dev/zero", "/dev/full", NULL});
    add_launcher(argv, launcher, sandbox, spec);

    g_auto(Descriptor) root =
        spawn(sandbox, spec, argv, error) ? await_launcher(sandbox, &ready, error) : -1;
    if (root < 0) {
        files_remove(AT_FDCWD, copy->home);
        return NULL;
    }
    sandbox->private_network = ready.private_network;
    return g_steal_pointer(&sandbox);
}

static void refuse(GError **error, const char *bubblewrap, gboolean landlock)
{
    g_autofree char *settings = g_build_filename(g_get_user_config_dir(), "darn/darn.conf", NULL);
    g_autoptr(GString) causes = g_string_new(NULL);

    if (bubblewrap != NULL)
        g_string_printf(causes, "bubblewrap failed (%s)%s", bubblewrap, landlock ? " and " : "");
    if (landlock)
        g_string_append(causes, "the kernel offers no Landlock");
    fail(error, DARN_ERROR_FAILED,
         "tests cannot be confined: %s; to run them unconfined, set `mode = off` under [sandbox] "
         "in %s",
         causes->str, settings);
}

/* NULL for a workspace that got its overlay. */
static void record_fallback(const char *root, const char *reason)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fallbacks_lock);

    if (fallbacks == NULL)
        fallbacks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (reason != NULL)
        g_hash_table_insert(fallbacks, g_strdup(root), g_strdup_printf("%s: %s", root, reason));
    else
        g_hash_table_remove(fallbacks, root);
}

GStrv sandbox_fallbacks(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fallbacks_lock);
    g_autoptr(GList) reasons = fallbacks != NULL ? g_hash_table_get_values(fallbacks) : NULL;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    for (const GList *reason = reasons; reason != NULL; reason = reason->next)
        g_strv_builder_add(lines, reason->data);
    return g_strv_builder_end(lines);
}

/* Nothing is probed ahead. Whether an overlay works depends on the workspace, and a start that
 * fails costs less than the copy that follows it. */
Sandbox *sandbox_start(const SandboxSpec *spec, GError **error)
{
    SandboxMode mode = spec->settings->mode;
    g_autoptr(GError) obstacle = NULL;

    if (!g_file_test(spec->root, G_FILE_TEST_IS_DIR)) {
        fail(error, DARN_ERROR_NOT_FOUND, "the workspace %s is gone", spec->root);
        return NULL;
    }
    g_autofree char *launcher = sandbox_find_helper(LAUNCH_PROGRAM, error);
    if (launcher == NULL)
        return NULL;
    if (spec->scratch != NULL && g_mkdir_with_parents(spec->scratch, 0700) < 0) {
        fail(error, DARN_ERROR_FAILED,
             "cannot create %s: %s; check the permissions and free space there", spec->scratch,
             g_strerror(errno));
        return NULL;
    }
    if (mode == SANDBOX_OFF)
        return start_on_copy(spec, launcher, mode, error);

    Sandbox *sandbox =
        mode != SANDBOX_LANDLOCK ? start_on_overlay(spec, launcher, &obstacle) : NULL;
    const char *reason = obstacle != NULL ? obstacle->message : NULL;
    record_fallback(spec->root, mode == SANDBOX_AUTO ? reason : NULL);
    if (sandbox != NULL)
        return sandbox;
    if (mode == SANDBOX_BUBBLEWRAP || landlock_abi() == 0) {
        refuse(error, reason, mode != SANDBOX_BUBBLEWRAP);
        return NULL;
    }
    sandbox = start_on_copy(spec, launcher, SANDBOX_LANDLOCK, error);
    if (sandbox != NULL)
        sandbox->fallback = g_strdup(reason);
    return sandbox;
}
