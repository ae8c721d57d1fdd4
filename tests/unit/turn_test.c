#include "tests/unit/unit.h"

#include "exec/turn.h"

static Budget unlimited;

static gpointer take(gpointer turn)
{
    turn_take(turn, &unlimited);
    return NULL;
}

/* An early turn is let in by mercy alone, which leaves its mark on the clock. */
static void the_latest_go_first_and_none_starves(void **state G_GNUC_UNUSED)
{
    guint count = 2 + g_get_num_processors();
    g_autofree Turn *turns = g_new0(Turn, count);
    Turn early = {.rank = 1};

    for (guint i = 0; i < count; i++) {
        turn_rank(&turns[i], 2 + i);
        take(&turns[i]);
    }
    g_thread_join(g_thread_new("early", take, &early));
    assert_true(g_get_monotonic_time() - early.waiting_since >= TURN_MERCY_EVERY);
    assert_int_equal(early.holders, 1);
    turn_give(&early);
    for (guint i = 0; i < count; i++)
        turn_give(&turns[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_latest_go_first_and_none_starves)};
    G_GNUC_UNUSED g_autoptr(Cancel) never = unlimited.cancel = cancel_new();

    return cmocka_run_group_tests(tests, NULL, NULL);
}
