/* Attaches a program to the console before main() starts. If the runner asks, the program stays
 * there, loaded and linked, and each run of a test is a fork of it. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lang/c/hooks/hooks.h"

/* For a program whose environment was cleared. A library's constructor runs before those of all
 * that depend on it, so no probe comes before attach(). */
static Console unattached;

Console *console = &unattached;

/* The process that a note may come from. Those that a test forks go without. */
static pid_t served;

void server_note(NoteKind kind, int number, const char *name)
{
    Note note = {kind, number, ""};
    size_t size = name != NULL ? strnlen(name, sizeof note.name - 1) : 0;

    if (size > 0)
        memcpy(note.name, name, size);
    if (getpid() == served)
        send(SERVER_FD, &note, offsetof(Note, name) + size, MSG_NOSIGNAL);
}

void server_step(NoteKind kind, int number)
{
    char answer;

    if (console->stepping && getpid() == served) {
        server_note(kind, number, NULL);
        TEMP_FAILURE_RETRY(recv(SERVER_FD, &answer, 1, 0));
    }
}

/* Returns in each fork. */
static void serve(void)
{
    char order;
    int status = 0;

    unsetenv(SERVER_VARIABLE);
    fcntl(SERVER_FD, F_SETFD, FD_CLOEXEC);
    served = getpid();
    while (TEMP_FAILURE_RETRY(recv(SERVER_FD, &order, 1, 0)) == 1) {
        pid_t child = fork();

        if (child == 0) {
            setpgid(0, 0);
            console->child = served = getpid();
            return;
        }
        if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
            break;
        kill(-child, SIGKILL);
        server_note(NOTE_ENDED, status, NULL);
    }
    _exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void attach(void)
{
    const char *path = getenv(CONSOLE_VARIABLE);
    int saved = errno;
    int fd = path != NULL ? open(path, O_RDWR | O_CLOEXEC) : -1;
    void *memory = mmap(NULL, sizeof(Console), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

    close(fd);
    unattached.fuel = INT64_MAX;
    console = memory != MAP_FAILED ? memory : &unattached;
    if (console->traces)
        crash_trace();
    if (getenv(SERVER_VARIABLE) != NULL)
        serve();
    errno = saved;
}
