#include "exec/turn.h"

#define LOOK_EVERY (20 * G_TIME_SPAN_MILLISECOND) /* for a cancelled budget */

static struct {
    GMutex lock;
    GCond moved;
    GList *turns; /* that are held or waited for */
    gint64 last_mercy;
} line;

static gboolean is_ahead(const Turn *turn, const Turn *of)
{
    return turn != of && (turn->rank > of->rank || (turn->rank == of->rank && turn->holders > 0));
}

static gboolean may_go(const Turn *turn)
{
    gint64 now = g_get_monotonic_time();
    gboolean waited_longest = TRUE;
    guint ahead = 0;

    for (const GList *link = line.turns; link != NULL; link = link->next) {
        const Turn *other = link->data;

        ahead += is_ahead(other, turn);
        waited_longest &= other->holders > 0 || other->waiting_since >= turn->waiting_since;
    }
    if (turn->holders > 0 || ahead < MAX(2, g_get_num_processors() / 2))
        return TRUE;
    if (!waited_longest || now - MAX(turn->waiting_since, line.last_mercy) < TURN_MERCY_EVERY)
        return FALSE;
    line.last_mercy = now;
    return TRUE;
}

void turn_rank(Turn *turn, gint64 rank)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&line.lock);

    turn->rank = rank;
    g_cond_broadcast(&line.moved);
}

void turn_take(Turn *turn, const Budget *budget)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&line.lock);

    if (turn->holders + turn->waiters == 0) {
        line.turns = g_list_prepend(line.turns, turn);
        turn->waiting_since = g_get_monotonic_time();
    }
    turn->waiters++;
    while (!may_go(turn) && !budget_spent(budget))
        g_cond_wait_until(&line.moved, &line.lock, g_get_monotonic_time() + LOOK_EVERY);
    turn->waiters--;
    turn->holders++;
}

void turn_give(Turn *turn)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&line.lock);

    if (--turn->holders + turn->waiters == 0)
        line.turns = g_list_remove(line.turns, turn);
    g_cond_broadcast(&line.moved);
}
