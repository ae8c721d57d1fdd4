#include "workspace/loop.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SPARE_THREADS = 8 };

struct Loop {
    GAsyncQueue *letters;
    struct event *bell;
    GThreadPool *spare;
    guint offloaded;
};

typedef struct {
    LoopCall call;
    gpointer data;
} Letter;

typedef struct {
    Loop *loop;
    LoopCall work, done;
    gpointer data;
} Errand;

static void deliver(Letter *letter)
{
    letter->call(letter->data);
    g_free(letter);
}

static void on_bell(evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Loop *loop = data;
    eventfd_t rings = 0;

    /* One letter for each ring, so that a busy sender cannot starve the loop's other events. */
    eventfd_read(fd, &rings);
    for (Letter *letter; rings > 0 && (letter = g_async_queue_try_pop(loop->letters)); rings--)
        deliver(letter);
}

void loop_post(Loop *loop, LoopCall call, gpointer data)
{
    Letter letter = {call, data};

    g_async_queue_push(loop->letters, g_memdup2(&letter, sizeof letter));
    eventfd_write(event_get_fd(loop->bell), 1);
}

static void finish_errand(gpointer data)
{
    g_autofree Errand *errand = data;

    errand->loop->offloaded--;
    errand->done(errand->data);
}

static void run_errand(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    Errand *errand = data;

    errand->work(errand->data);
    loop_post(errand->loop, finish_errand, errand);
}

void loop_offload(Loop *loop, Lane *lane, LoopCall work, LoopCall done, gpointer data)
{
    Errand errand = {loop, work, done, data};

    loop->offloaded++;
    g_thread_pool_push(lane ? lane : loop->spare, g_memdup2(&errand, sizeof errand), NULL);
}

Lane *lane_new(void)
{
    return g_thread_pool_new(run_errand, NULL, 1, TRUE, NULL);
}

void lane_free(Lane *lane)
{
    g_thread_pool_free(lane, FALSE, TRUE);
}

Loop *loop_new(struct event_base *base)
{
    Loop *loop = g_new0(Loop, 1);
    int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    if (fd < 0)
        g_error("cannot create an event descriptor: %s", g_strerror(errno));
    loop->letters = g_async_queue_new();
    loop->spare = g_thread_pool_new(run_errand, NULL, SPARE_THREADS, FALSE, NULL);
    loop->bell = event_new(base, fd, EV_READ | EV_PERSIST, on_bell, loop);
    event_add(loop->bell, NULL);
    return loop;
}

gboolean loop_drain(Loop *loop, gint64 deadline)
{
    while (loop->offloaded > 0) {
        GTimeSpan left = MAX(deadline - g_get_monotonic_time(), 0);
        Letter *letter = g_async_queue_timeout_pop(loop->letters, (guint64)left);

        if (!letter)
            return FALSE;
        deliver(letter);
    }
    return TRUE;
}

void loop_free(Loop *loop)
{
    int fd = event_get_fd(loop->bell);

    g_thread_pool_free(loop->spare, FALSE, TRUE);
    event_free(loop->bell);
    close(fd);
    g_async_queue_unref(loop->letters);
    g_free(loop);
}

void timer_set(struct event *timer, GTimeSpan delay)
{
    delay = MAX(delay, 0);
    evtimer_add(timer, &((struct timeval){delay / G_USEC_PER_SEC, delay % G_USEC_PER_SEC}));
}
