/* darnd: the daemon behind darn. */

#include "model/error.h"
#include "server/log.h"
#include "server/server.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_TROUBLE = 2 };

enum { LARGEST_FROM_HEAP = 4 << 20, MOST_SPARE_HEAP = 1 << 20 };

static const char usage[] =
    "Usage: darnd [--detach]\n"
    "\n"
    "The daemon behind darn, which starts it when needed. `darn stop` ends it.\n"
    "\n"
    "  --detach    go to the background, and exit once a daemon is listening\n"
    "  --help      show this help\n"
    "  --version   show the version\n";

/* In the parent: succeeds when the child says that it is ready, or else exits as the child did. */
G_NORETURN static void wait_for_child(pid_t child, int ready)
{
    char byte = 0;
    int status = 0;

    if (TEMP_FAILURE_RETRY(read(ready, &byte, 1)) == 1)
        _exit(EXIT_SUCCESS);
    if (waitpid(child, &status, 0) == child && WIFEXITED(status))
        _exit(WEXITSTATUS(status));
    fputs("darnd: the daemon died while starting\n", stderr);
    _exit(EXIT_TROUBLE);
}

/* Returns, in a child that holds nothing of its caller's but standard error, the descriptor on
 * which to say that it is ready. */
static int detach(void)
{
    int ends[2];
    sigset_t none;

    /* A caller may have closed a standard descriptor, whose number must not go to anything else. */
    for (int fd = 0; fd >= 0 && fd <= STDERR_FILENO;)
        fd = open("/dev/null", O_RDWR);
    closefrom(STDERR_FILENO + 1);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    pid_t child = pipe2(ends, O_CLOEXEC) < 0 ? -1 : fork();

    if (child < 0) {
        perror("darnd: cannot go to the background");
        exit(EXIT_TROUBLE);
    }
    close(ends[child > 0 ? 1 : 0]);
    if (child > 0)
        wait_for_child(child, ends[0]);

    int null = open("/dev/null", O_RDWR);

    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    close(null);
    setsid();
    return ends[1];
}

static char *find_data_dir(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autofree char *folder = program ? g_path_get_dirname(program) : NULL;

    return folder ? g_canonicalize_filename(DARN_DATA_FROM_BIN, folder) : NULL;
}

static void do_nothing(G_GNUC_UNUSED int number)
{
}

/* NULL with no error if a daemon is already running. */
static Server *start(gboolean detached, GError **error)
{
    /* Caught rather than ignored, since tests would inherit an ignored signal. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);

    g_autofree char *data_dir = find_data_dir(error);

    if (!data_dir)
        return NULL;
    if (chdir("/") < 0) {
        fail(error, DARN_ERROR_FAILED, "cannot enter /: %s", g_strerror(errno));
        return NULL;
    }

    Listener *listener = listener_claim(error);

    if (!listener)
        return NULL;
    if (!log_open(!detached, error)) {
        listener_close(listener);
        return NULL;
    }
    return server_new(listener, data_dir, error);
}

static int serve(gboolean detached)
{
    int ready = detached ? detach() : -1;
    g_autoptr(GError) error = NULL;
    Server *server = start(detached, &error);

    if (!server && !error && detached)
        return EXIT_SUCCESS;
    if (!server) {
        fprintf(stderr, "darnd: %s\n",
                error ? error->message : "a daemon is already running; `darn stop` ends it");
        return EXIT_TROUBLE;
    }
    if (detached) {
        log_capture_stderr();
        dprintf(ready, "\n");
        close(ready);
    }
    server_run(server);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *option = argc == 2 ? argv[1] : "";

    /* Left to itself, glibc raises these, and each thread's heap keeps the most it ever needed. */
    mallopt(M_MMAP_THRESHOLD, LARGEST_FROM_HEAP);
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE_HEAP);
    if (argc == 1 || g_str_equal(option, "--detach"))
        return serve(argc == 2);
    if (g_str_equal(option, "--version")) {
        puts("darnd " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }

    gboolean asked = g_str_equal(option, "--help");

    fputs(usage, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_TROUBLE;
}
