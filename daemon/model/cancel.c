#include "model/cancel.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct Cancel {
    gint requested;
    int fd;
};

Cancel *cancel_new(void)
{
    Cancel *cancel = g_new0(Cancel, 1);

    cancel->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (cancel->fd < 0)
        g_error("cannot create an event descriptor: %s", g_strerror(errno));
    return cancel;
}

void cancel_free(Cancel *cancel)
{
    close(cancel->fd);
    g_free(cancel);
}

void cancel_request(Cancel *cancel)
{
    g_atomic_int_set(&cancel->requested, TRUE);
    eventfd_write(cancel->fd, 1);
}

gboolean cancel_requested(const Cancel *cancel)
{
    return g_atomic_int_get(&cancel->requested);
}

int cancel_fd(const Cancel *cancel)
{
    return cancel->fd;
}
