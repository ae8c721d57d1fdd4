/* Times what is too quick for Node.js to time. Each line of output is a pair of milliseconds: one
 * turn of the subject, then one of its baseline.
 *
 *     stopwatch spawn TURNS PROGRAM [ARGUMENT...]   against /bin/true
 *     stopwatch poll TURNS HELLO REQUEST            against a process that only echoes */
#include "proto/places.h"

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLLS_IN_TURN = 1000, DECIMAL = 10 };

static char buffer[1 << 20];

static double now_ms(void)
{
    static const double thousand = 1000;
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * thousand + (double)now.tv_nsec / thousand / thousand;
}

static double time_spawn(char **arguments)
{
    posix_spawn_file_actions_t actions;
    pid_t pid;
    int status;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    const double start = now_ms();

    if (posix_spawn(&pid, arguments[0], &actions, NULL, arguments, environ) != 0 ||
        waitpid(pid, &status, 0) != pid || status != 0)
        errx(EXIT_FAILURE, "%s failed", arguments[0]);

    const double ms = now_ms() - start;

    posix_spawn_file_actions_destroy(&actions);
    return ms;
}

/* `line` has its newline. The answer is left in the buffer. */
static void exchange(int fd, const char *line)
{
    size_t used = 0;

    if (write(fd, line, strlen(line)) < 0)
        err(EXIT_FAILURE, "cannot ask");
    while (used == 0 || buffer[used - 1] != '\n') {
        const ssize_t count = read(fd, buffer + used, sizeof buffer - used - 1);

        if (count <= 0)
            errx(EXIT_FAILURE, "there is no answer");
        used += (size_t)count;
    }
    buffer[used] = '\0';
}

/* Each waits for the answer to the one before. */
static double time_polls(int fd, const char *line)
{
    const double start = now_ms();

    for (int i = 0; i < POLLS_IN_TURN; i++)
        exchange(fd, line);
    return (now_ms() - start) / POLLS_IN_TURN;
}

static int start_echo(void)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        err(EXIT_FAILURE, "cannot make a socket");
    if (fork() == 0) {
        close(ends[0]);
        for (ssize_t count; (count = read(ends[1], buffer, sizeof buffer)) > 0;)
            if (write(ends[1], buffer, (size_t)count) < 0)
                break;
        _exit(EXIT_SUCCESS);
    }
    return ends[0];
}

static void poll_turns(long turns, const char *hello, const char *request)
{
    const int echo = start_echo(), server = places_connect();

    exchange(server, hello);
    while (turns-- > 0) {
        printf("%f ", time_polls(server, request));
        if (!strstr(buffer, "\"result\""))
            errx(EXIT_FAILURE, "the daemon answered %s", buffer);
        printf("%f\n", time_polls(echo, request));
    }
}

int main(int argc, char **argv)
{
    const char *mode = argc > 3 ? argv[1] : "";
    long turns = argc > 3 ? strtol(argv[2], NULL, DECIMAL) : 0;

    if (strcmp(mode, "poll") == 0 && argv[4]) {
        poll_turns(turns, argv[3], argv[4]);
        return EXIT_SUCCESS;
    }
    if (strcmp(mode, "spawn") != 0)
        errx(EXIT_FAILURE, "usage: stopwatch spawn|poll TURNS ARGUMENT...");
    while (turns-- > 0) {
        printf("%f ", time_spawn(argv + 3));
        printf("%f\n", time_spawn((char *[]){"/bin/true", NULL}));
    }
    return EXIT_SUCCESS;
}
