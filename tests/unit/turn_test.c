#include "tests/unit/unit.h"

#include "exec/turn.h"

typedef struct {
    Turn turn;
    GAsyncQueue *admitted;
} Waiter;

static gpointer take_and_give(gpointer data)
{
    Waiter *waiter = data;

    turn_take(&waiter->turn, &(Budget){0});
    g_async_queue_push(waiter->admitted, waiter);
    turn_give(&waiter->turn);
    return NULL;
}

/* More turns than any machine lets go at once, each later than the last. None is given back. */
static Turn *crowd(guint count, gint64 least)
{
    Turn *turns = g_new0(Turn, count);

    for (guint i = 0; i < count; i++) {
        turn_rank(&turns[i], least + i);
        turn_take(&turns[i], &(Budget){0});
    }
    return turns;
}

static void the_latest_go_first_and_none_starves(void **state G_GNUC_UNUSED)
{
    guint count = 2 + g_get_num_processors();
    g_autofree Turn *turns = crowd(count, 100);
    g_autoptr(GAsyncQueue) admitted = g_async_queue_new();
    Waiter early = {{.rank = 1}, admitted};
    Waiter late = {{.rank = 1000 * 1000}, admitted};
    gint64 began = g_get_monotonic_time();
    GThread *thread = g_thread_new("early", take_and_give, &early);

    take_and_give(&late);
    g_thread_join(thread);
    assert_int_equal(g_async_queue_length(admitted), 2);
    assert_true(g_get_monotonic_time() - began >= 250 * G_TIME_SPAN_MILLISECOND);
    for (guint i = 0; i < count; i++)
        turn_give(&turns[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_latest_go_first_and_none_starves)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
