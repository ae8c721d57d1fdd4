#include "workspace/doubt.h"

struct Doubt {
    gint lifted;
    GMutex lock;
    GStrv repaired; /* may be NULL */
    char *awaited;  /* likewise */
    Cancel *needless;
};

Doubt *doubt_new(void)
{
    Doubt *doubt = g_new0(Doubt, 1);

    g_mutex_init(&doubt->lock);
    return doubt;
}

void doubt_free(Doubt *doubt)
{
    g_mutex_clear(&doubt->lock);
    g_strfreev(doubt->repaired);
    g_free(doubt);
}

gint *doubt_lifted(Doubt *doubt)
{
    return &doubt->lifted;
}

static void end_needless_wait(const Doubt *doubt)
{
    if (doubt->awaited != NULL && doubt->repaired != NULL &&
        g_strv_contains((const char *const *)doubt->repaired, doubt->awaited))
        cancel_request(doubt->needless);
}

#define LOCK(doubt) g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(doubt)->lock)

void doubt_await(Doubt *doubt, const Test *test, Cancel *needless)
{
    LOCK(doubt);
    doubt->awaited = test_title(test);
    doubt->needless = needless;
    end_needless_wait(doubt);
}

void doubt_leave(Doubt *doubt)
{
    LOCK(doubt);
    g_clear_pointer(&doubt->awaited, g_free);
}

gboolean doubt_is_awaited(Doubt *doubt)
{
    LOCK(doubt);
    return doubt->awaited != NULL;
}

void doubt_hear_repairs(Doubt *doubt, char **titles)
{
    LOCK(doubt);
    g_strfreev(doubt->repaired);
    doubt->repaired = g_strdupv(titles);
    end_needless_wait(doubt);
}
