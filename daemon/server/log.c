#include "server/log.h"

#include "model/error.h"
#include "proto/places.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_LOG_BYTES = 1 << 20, MAX_MESSAGE_BYTES = 16 << 10 };

static struct {
    GMutex lock;
    char *path, *old_path;
    int fd;
    gboolean echo, capturing, debug;
} the_log = {.fd = -1};

static gboolean reopen(void)
{
    int fd = open(the_log.path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

    if (fd < 0)
        return FALSE;
    if (the_log.fd >= 0)
        close(the_log.fd);
    the_log.fd = fd;
    if (the_log.capturing)
        dup2(fd, STDERR_FILENO);
    return TRUE;
}

static void write_message(const char *domain, GLogLevelFlags level, const char *message,
                          G_GNUC_UNUSED gpointer data)
{
    if (level & (G_LOG_LEVEL_DEBUG | G_LOG_LEVEL_INFO) && !the_log.debug)
        return;

    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F %T.%f");
    gboolean is_bug = level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL);
    const char *kind = is_bug ? "bug: " : level & G_LOG_LEVEL_WARNING ? "warning: " : "";
    g_autofree char *line = g_strdup_printf("%.23s %s%s%s%.*s\n", time, kind, domain ? domain : "",
                                            domain ? ": " : "", MAX_MESSAGE_BYTES, message);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&the_log.lock);

    if (lseek(the_log.fd, 0, SEEK_END) >= MAX_LOG_BYTES) {
        rename(the_log.path, the_log.old_path);
        reopen();
    }
    dprintf(the_log.fd, "%s", line);
    if (the_log.echo)
        fputs(line, stderr);
}

void log_capture_stderr(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&the_log.lock);

    the_log.capturing = TRUE;
    dup2(the_log.fd, STDERR_FILENO);
}

gboolean log_open(gboolean echo, GError **error)
{
    g_autofree char *folder = places_path(PLACE_STATE);

    the_log.path = places_path(PLACE_LOG);
    the_log.old_path = places_path(PLACE_OLD_LOG);
    the_log.echo = echo;
    the_log.debug = g_strcmp0(g_getenv("DARN_DEBUG"), "1") == 0;
    if (g_mkdir_with_parents(folder, 0700) < 0 || !reopen())
        return fail(error, DARN_ERROR_FAILED, "cannot write %s: %s; check XDG_STATE_HOME",
                    the_log.path, g_strerror(errno));
    g_log_set_default_handler(write_message, NULL);
    return TRUE;
}
