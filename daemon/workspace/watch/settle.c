#include "workspace/watch/settle.h"

#include <sys/inotify.h>

#define MS G_TIME_SPAN_MILLISECOND

enum {
    STORM_PATHS = 32,
    STORM_QUIET_MS = 50, /* without a new path */
    STORM_LIMIT_MS = 5000,
    PATH_LIMIT_MS = 1000, /* for a file that is never left alone */
};

typedef struct {
    guint32 mask;
    int known_ms, unknown_ms;
    gboolean is_open;
} Delay;

/* The first row that matches applies. An unknown file that has just been closed may be a temporary
 * one, about to be renamed. */
static const Delay DELAYS[] = {
    {IN_ISDIR, 20, 20, FALSE},
    {IN_CREATE | IN_MODIFY, 250, 250, TRUE},
    {IN_DELETE | IN_MOVED_FROM, 50, 2, FALSE},
    {G_MAXUINT32, 2, 5, FALSE},
};

typedef struct {
    gint64 first, due;
    gboolean holds_others;
} Waiting;

struct Settle {
    GHashTable *waiting;  /* by path */
    gint64 first, newest; /* when paths joined */
};

Settle *settle_new(void)
{
    Settle *settle = g_new0(Settle, 1);

    settle->waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return settle;
}

void settle_free(Settle *settle)
{
    g_hash_table_unref(settle->waiting);
    g_free(settle);
}

static const Delay *delay_for(guint32 mask)
{
    const Delay *delay = DELAYS;

    while (!(delay->mask & mask) && delay->mask != G_MAXUINT32)
        delay++;
    return delay;
}

void settle_note(Settle *settle, const char *path, guint32 mask, gboolean known, gint64 now)
{
    const Delay *delay = delay_for(mask);
    Waiting *waiting = g_hash_table_lookup(settle->waiting, path);

    /* A change of mode or time does not say that the writing is over. */
    if (waiting && mask == IN_ATTRIB)
        return;
    if (!waiting) {
        if (g_hash_table_size(settle->waiting) == 0)
            settle->first = now;
        settle->newest = now;
        waiting = g_memdup2(&(Waiting){now, NEVER, FALSE}, sizeof(Waiting));
        g_hash_table_insert(settle->waiting, g_strdup(path), waiting);
    }
    waiting->holds_others |= known || !delay->is_open;
    if (known)
        waiting->due = MIN(now + delay->known_ms * MS, waiting->first + PATH_LIMIT_MS * MS);
    else
        waiting->due = MIN(now + delay->unknown_ms * MS, waiting->due);
}

static gboolean is_storm(const Settle *settle)
{
    return g_hash_table_size(settle->waiting) > STORM_PATHS;
}

gint64 settle_due(const Settle *settle)
{
    gint64 last_holder = 0, first_other = NEVER;
    GHashTableIter iter;
    Waiting *waiting;

    if (is_storm(settle))
        return MIN(settle->newest + STORM_QUIET_MS * MS, settle->first + STORM_LIMIT_MS * MS);
    g_hash_table_iter_init(&iter, settle->waiting);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&waiting)) {
        if (waiting->holds_others)
            last_holder = MAX(last_holder, waiting->due);
        else
            first_other = MIN(first_other, waiting->due);
    }
    return last_holder ? last_holder : first_other;
}

gint64 settle_take(Settle *settle, gint64 now, GHashTable *paths)
{
    const gboolean storm = is_storm(settle);
    gint64 first_holder = NEVER, first_other = NEVER;
    GHashTableIter iter;
    Waiting *waiting;
    char *path;

    settle->first = NEVER;
    g_hash_table_iter_init(&iter, settle->waiting);
    while (g_hash_table_iter_next(&iter, (gpointer *)&path, (gpointer *)&waiting)) {
        gint64 *first = waiting->holds_others ? &first_holder : &first_other;

        if (!storm && waiting->due > now) {
            settle->first = MIN(settle->first, waiting->first);
            continue;
        }
        *first = MIN(*first, waiting->first);
        g_hash_table_add(paths, g_strdup(path));
        g_hash_table_iter_remove(&iter);
    }
    return first_holder != NEVER ? first_holder : first_other;
}
