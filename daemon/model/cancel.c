#include "model/cancel.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct Cancel {
    gint requested;
    int fd;
    const Cancel *parent;
    int either; /* with a parent: readable when its descriptor or ours is */
};

Cancel *cancel_new(void)
{
    Cancel *cancel = g_new0(Cancel, 1);

    cancel->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (cancel->fd < 0)
        g_error("cannot create an event descriptor: %s", g_strerror(errno));
    return cancel;
}

Cancel *cancel_new_under(const Cancel *parent)
{
    Cancel *cancel = cancel_new();
    struct epoll_event readable = {.events = EPOLLIN};

    cancel->parent = parent;
    cancel->either = epoll_create1(EPOLL_CLOEXEC);
    if (epoll_ctl(cancel->either, EPOLL_CTL_ADD, cancel->fd, &readable) != 0 ||
        epoll_ctl(cancel->either, EPOLL_CTL_ADD, cancel_fd(parent), &readable) != 0)
        g_error("cannot join event descriptors: %s", g_strerror(errno));
    return cancel;
}

void cancel_free(Cancel *cancel)
{
    if (cancel->parent != NULL)
        close(cancel->either);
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
    return g_atomic_int_get(&cancel->requested) ||
           (cancel->parent != NULL && cancel_requested(cancel->parent));
}

int cancel_fd(const Cancel *cancel)
{
    return cancel->parent != NULL ? cancel->either : cancel->fd;
}
