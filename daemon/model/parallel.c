#include "model/parallel.h"

typedef struct {
    ParallelWork work;
    guint index;
    gpointer data;
    GThread *thread;
} Share;

static gpointer do_share(gpointer data)
{
    const Share *share = data;

    share->work(share->index, share->data);
    return NULL;
}

void parallel(guint count, ParallelWork work, gpointer data)
{
    g_autofree Share *shares = g_new(Share, count);

    for (guint i = 1; i < count; i++) {
        shares[i] = (Share){work, i, data, NULL};
        shares[i].thread = g_thread_new("darn-share", do_share, &shares[i]);
    }
    if (count > 0)
        work(0, data);
    for (guint i = 1; i < count; i++)
        g_thread_join(shares[i].thread);
}
