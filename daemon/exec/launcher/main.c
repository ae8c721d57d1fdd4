/* darn-launch: the first process of a sandbox, started by darnd alone (see sandbox/launch.h).
 *
 * It starts the program confined, and stays outside that confinement as the parent of every orphan.
 * So it can stop or kill the whole tree, and clean up after a daemon that died without a word. */
#include "exec/launcher/restrict.h"
#include "exec/sandbox/files.h"
#include "exec/sandbox/landlock.h"
#include "exec/sandbox/launch.h"
#include "exec/sandbox/processes.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

/* As a shell has them. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

typedef struct {
    const char *view, *folder, *remove;
    guint processes, descriptors;
    int confine, offline;
    LandlockRules rules;
    char **argv;
} Options;

static void parse_options(Options *options, int argc, char **argv)
{
    const struct option table[] = {
        {"view", required_argument, NULL, 'v'},
        {"folder", required_argument, NULL, 'f'},
        {"remove", required_argument, NULL, 'r'},
        {"processes", required_argument, NULL, 'p'},
        {"descriptors", required_argument, NULL, 'd'},
        {"writable", required_argument, NULL, 'w'},
        {"granted", required_argument, NULL, 'g'},
        {"confine", no_argument, &options->confine, TRUE},
        {"offline", no_argument, &options->offline, TRUE},
        {0},
    };
    char **writable = options->rules.writable = g_new0(char *, (gsize)argc);
    char **granted = options->rules.granted = g_new0(char *, (gsize)argc);

    for (int key; (key = getopt_long(argc, argv, "+", table, NULL)) != -1;) {
        if (key == 'v')
            options->view = optarg;
        else if (key == 'f')
            options->folder = optarg;
        else if (key == 'r')
            options->remove = optarg;
        else if (key == 'p')
            options->processes = (guint)strtoul(optarg, NULL, 10);
        else if (key == 'd')
            options->descriptors = (guint)strtoul(optarg, NULL, 10);
        else if (key == 'w')
            *writable++ = optarg;
        else if (key == 'g')
            *granted++ = optarg;
        else if (key != 0)
            exit(EXIT_CANNOT_RUN);
    }
    options->argv = argv + optind;
    if (options->view == NULL || options->folder == NULL || options->argv[0] == NULL)
        errx(EXIT_CANNOT_RUN, "this program is part of darnd, and of no use by itself");
}

static gboolean announce(const char *view, gboolean private_network)
{
    LaunchReady ready = {.private_network = private_network};
    LaunchRights rights = {.bytes = {0}};
    struct iovec body = {&ready, sizeof ready};
    struct msghdr message = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    g_auto(Descriptor) fd = open(view, O_PATH | O_DIRECTORY | O_CLOEXEC);

    rights.header.cmsg_len = CMSG_LEN(sizeof fd);
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&rights.header), &fd, sizeof fd);
    return fstatfs(fd, &ready.usage) == 0 && sendmsg(LAUNCH_CONTROL_FD, &message, MSG_NOSIGNAL) > 0;
}

G_NORETURN static void become_program(const Options *options)
{
    sigset_t none;

    close(LAUNCH_CONTROL_FD);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    restrict_resources(options->processes, options->descriptors);
    if (options->confine && !(restrict_privileges() && landlock_confine(&options->rules)))
        err(EXIT_CANNOT_RUN, "cannot confine %s", options->argv[0]);
    if (chdir(options->folder) < 0)
        err(EXIT_CANNOT_RUN, "cannot enter %s", options->folder);
    setenv("PWD", options->folder, TRUE);

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execv(options->argv[0], options->argv);
    err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s", options->argv[0]);
}

/* `group` is the program's, or 0 once it has been reaped and the number may be another's. */
static void signal_tree(pid_t group, int signal)
{
    /* In a PID namespace of our own, the kernel does it in one step that no fork can outrun. */
    if (getpid() == 1) {
        kill(-1, signal);
        return;
    }
    if (group > 0)
        kill(-group, signal);
    g_autoptr(GArray) pids = processes_below(getpid(), G_MAXUINT);
    for (guint i = 0; i < pids->len; i++)
        kill(g_array_index(pids, pid_t, i), signal);
}

/* Whatever one round misses becomes our child when its parent dies, and the next round has it. */
static void kill_tree(pid_t group)
{
    signal_tree(group, SIGKILL);
    while (wait(NULL) > 0) {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        signal_tree(0, SIGKILL);
    }
}

/* Reaps what has ended. If the program is among it, tells the daemon and returns TRUE. */
static gboolean reap(pid_t program)
{
    int status;

    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        if (pid == program) {
            send(LAUNCH_CONTROL_FD, &status, sizeof status, MSG_NOSIGNAL);
            return TRUE;
        }
    return FALSE;
}

/* Obeys the daemon until it or the program is gone, and leaves no process behind. */
static void supervise(pid_t program, int deaths)
{
    struct pollfd events[] = {{LAUNCH_CONTROL_FD, POLLIN, 0}, {deaths, POLLIN, 0}};
    struct signalfd_siginfo death;
    char order;

    while (TEMP_FAILURE_RETRY(poll(events, G_N_ELEMENTS(events), -1)) > 0) {
        if (events[0].revents != 0) {
            if (read(LAUNCH_CONTROL_FD, &order, 1) <= 0)
                break;
            signal_tree(program, order == LAUNCH_FREEZE ? SIGSTOP
                                 : order == LAUNCH_THAW ? SIGCONT
                                                        : SIGKILL);
            if (order == LAUNCH_THAW)
                send(LAUNCH_CONTROL_FD, &order, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
        }
        if (events[1].revents != 0 && read(deaths, &death, sizeof death) > 0 && reap(program)) {
            program = 0;
            break;
        }
    }
    kill_tree(program);
}

static void run(Options *options)
{
    sigset_t signals;

    /* A signal meant for the daemon's whole group must leave us to clean up after it. */
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    gboolean private_network = options->offline && restrict_network();
    options->rules.scoped = options->offline;
    options->rules.ports = options->offline && !private_network;

    g_auto(Descriptor) deaths = signalfd(-1, &signals, SFD_CLOEXEC);
    pid_t program = deaths >= 0 && announce(options->view, private_network) ? fork() : -1;
    if (program == 0)
        become_program(options);
    if (program < 0)
        warn("cannot start %s", options->argv[0]);

    for (int fd = STDOUT_FILENO; fd <= SANDBOX_CHANNEL_FD; fd++)
        dup2(STDIN_FILENO, fd);
    if (program > 0)
        supervise(program, deaths);
}

int main(int argc, char **argv)
{
    static Options options;
    char order;

    parse_options(&options, argc, argv);
    run(&options);
    if (options.remove != NULL) {
        /* The daemon may write to the view for as long as it keeps the sandbox. */
        shutdown(LAUNCH_CONTROL_FD, SHUT_WR);
        while (read(LAUNCH_CONTROL_FD, &order, 1) > 0)
            continue;
        files_remove(AT_FDCWD, options.remove);
    }
    _exit(EXIT_SUCCESS);
}
