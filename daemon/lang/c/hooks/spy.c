#include "lang/c/hooks/spy.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A program that runs as part of the build may be a test, and one that loops. */
enum { MOST_CPU_SECONDS = 30 };

static long long nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* Not getenv(), which bash replaces with one that knows nothing yet. */
static char *variable(char **env, const char *name)
{
    size_t size = strlen(name);

    for (; *env != NULL; env++)
        if (strncmp(*env, name, size) == 0 && (*env)[size] == '=')
            return *env + size + 1;
    return NULL;
}

static bool was_built(const char *executable, char **env)
{
    const char *root = variable(env, SPY_ROOT);
    const char *since = variable(env, SPY_SINCE);
    struct stat status;

    return root != NULL && since != NULL && strncmp(executable, root, strlen(root)) == 0 &&
           stat(executable, &status) == 0 &&
           nanoseconds(status.st_mtim) >= strtoll(since, NULL, 10);
}

static bool is_code(const char *path)
{
    return fnmatch("*.@(c|h|inc)?(.tmp|-t)", path, FNM_EXTMATCH) == 0;
}

/* Tests may need code that another built program writes. */
static bool writes_code(char **argv)
{
    char output[PATH_MAX] = "";

    for (argv++; *argv != NULL; argv++)
        if (is_code(*argv) && access(*argv, F_OK) != 0)
            return true;
    return readlink("/proc/self/fd/1", output, sizeof output - 1) > 0 && is_code(output);
}

static void put(FILE *record, const char *string)
{
    fwrite(string, 1, strlen(string) + 1, record);
}

static void put_streams(FILE *record)
{
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) {
        struct stat status = {0};

        fstat(fd, &status);
        fprintf(record, "%lx:%lx ", (unsigned long)status.st_dev, (unsigned long)status.st_ino);
    }
    put(record, "");
}

static void put_lists(FILE *record, char **argv, char **env)
{
    char **lists[] = {argv, env};

    for (int list = 0; list < 2; list++) {
        int count = 0;

        while (lists[list][count] != NULL)
            count++;
        fprintf(record, "%d%c", count, '\0');
    }
    for (int list = 0; list < 2; list++)
        for (char **item = lists[list]; *item != NULL; item++)
            put(record, *item);
}

/* In one write, so that the records of a parallel build do not mix. */
static void append(const char *log, const char *bytes, size_t size)
{
    int fd = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);

    if (write(fd, bytes, size) < 0)
        perror(log);
    close(fd);
}

static void report(const char *log, char *parent, char **argv, char **env)
{
    char executable[PATH_MAX] = "";
    char folder[PATH_MAX] = "";
    char id[sizeof SPY_NOBODY];
    struct timespec now;
    char *bytes;
    size_t size;

    if (readlink("/proc/self/exe", executable, sizeof executable - 1) < 0 ||
        getcwd(folder, sizeof folder) == NULL)
        return;

    bool built = was_built(executable, env);
    bool stubbed = built && variable(env, SPY_STUB) != NULL && !writes_code(argv);
    FILE *record = open_memstream(&bytes, &size);

    clock_gettime(CLOCK_MONOTONIC, &now);
    snprintf(id, sizeof id, "%020llx%08x", nanoseconds(now), getpid());
    fprintf(record, "%s%c%s%c%d%c", id, '\0', parent, '\0', getpid(), '\0');
    put(record, (const char *)getauxval(AT_EXECFN));
    put(record, executable);
    put(record, folder);
    put_streams(record);
    put(record, stubbed ? "stubbed" : built ? "built" : "");
    put_lists(record, argv, env);
    fclose(record);
    append(log, bytes, size);
    free(bytes);
    memcpy(parent, id, sizeof id);
    if (stubbed)
        _exit(EXIT_SUCCESS);
    if (built)
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
}

/* glibc gives a constructor the arguments of main(). */
__attribute__((constructor)) static void start(int argc, char **argv, char **env)
{
    const char *log = variable(env, SPY_LOG);
    char *parent = variable(env, SPY_PARENT);
    int saved = errno;

    if (argc > 0 && log != NULL && parent != NULL && strlen(parent) == strlen(SPY_NOBODY))
        report(log, parent, argv, env);
    errno = saved;
}
