#include "exec/launcher/restrict.h"

#include "exec/sandbox/files.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/ioprio.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#define NICENESS 10
#define LOWEST_IO_LEVEL 7
#define THREADS_PER_PROCESS 16
#define SPARE_THREADS 1024

static gboolean write_proc(const char *path, const char *text)
{
    g_auto(Descriptor) fd = open(path, O_WRONLY | O_CLOEXEC);

    return fd >= 0 && write(fd, text, strlen(text)) >= 0;
}

static gboolean enter_user_namespace(void)
{
    g_autofree char *user = g_strdup_printf("%u %u 1", geteuid(), geteuid());
    g_autofree char *group = g_strdup_printf("%u %u 1", getegid(), getegid());

    return unshare(CLONE_NEWUSER) == 0 && write_proc("/proc/self/uid_map", user) &&
           write_proc("/proc/self/setgroups", "deny") && write_proc("/proc/self/gid_map", group);
}

static gboolean enter_network_namespace(void)
{
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};

    if (unshare(CLONE_NEWNET) < 0 && (!enter_user_namespace() || unshare(CLONE_NEWNET) < 0))
        return FALSE;
    g_auto(Descriptor) fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return fd >= 0 && ioctl(fd, SIOCSIFFLAGS, &loopback) == 0;
}

gboolean restrict_network(void)
{
    int status;

    /* Some systems allow a namespace and then deny setting it up. There is no way back out of one,
     * so a child tries first. */
    pid_t scout = fork();
    if (scout == 0)
        _exit(enter_network_namespace() ? EXIT_SUCCESS : EXIT_FAILURE);
    return scout > 0 && waitpid(scout, &status, 0) == scout && status == 0 &&
           enter_network_namespace();
}

/* A backstop between two of the daemon's checks. The kernel's limit counts threads, and may count
 * all of the user's, so it is set above what the machine runs now. */
static void limit_threads(guint processes)
{
    struct sysinfo machine;
    struct rlimit limit;

    if (sysinfo(&machine) < 0 || getrlimit(RLIMIT_NPROC, &limit) < 0)
        return;
    rlim_t ceiling = machine.procs + (rlim_t)processes * THREADS_PER_PROCESS + SPARE_THREADS;
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, ceiling);
    setrlimit(RLIMIT_NPROC, &limit);
}

static void limit_descriptors(guint descriptors)
{
    struct rlimit limit;

    if (descriptors > 0 && getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors, limit.rlim_max});
}

void restrict_resources(guint processes, guint descriptors)
{
    /* Not setsid(): where sessions are scheduled as groups, a new one would undo the niceness. */
    g_auto(Descriptor) terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal >= 0)
        ioctl(terminal, TIOCNOTTY);

    setpriority(PRIO_PROCESS, 0, MAX(NICENESS, getpriority(PRIO_PROCESS, 0)));
    syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0,
            IOPRIO_PRIO_VALUE(IOPRIO_CLASS_BE, LOWEST_IO_LEVEL));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    write_proc("/proc/self/oom_score_adj", "1000");
    limit_threads(processes);
    limit_descriptors(descriptors);
}

gboolean restrict_privileges(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};

    /* no_new_privs keeps even root from getting them back at the next exec. */
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none) == 0;
}
