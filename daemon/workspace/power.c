#include "workspace/power.h"

#define ANSWER_STANDS (30 * G_TIME_SPAN_SECOND)

static gboolean says(const char *supply, const char *attribute, const char *value)
{
    g_autofree char *path = g_build_filename(supply, attribute, NULL);
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(g_strchomp(text), value);
}

gboolean power_is_discharging(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *supply = g_build_filename(path, name, NULL);

        /* A wireless mouse has a battery too, whose scope is that device. */
        if (says(supply, "type", "Battery") && !says(supply, "scope", "Device") &&
            says(supply, "status", "Discharging"))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_on_battery(void)
{
    static GMutex lock;
    static gint64 expires;
    static gboolean answer;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

    if (g_get_monotonic_time() >= expires) {
        const char *given = g_getenv("DARN_POWER_SUPPLY");

        answer = power_is_discharging(given != NULL ? given : "/sys/class/power_supply");
        expires = g_get_monotonic_time() + ANSWER_STANDS;
    }
    return answer;
}

GTimeSpan power_budget(const Settings *settings)
{
    const gboolean spares = settings->battery_seconds < settings->budget_seconds && is_on_battery();

    return (spares ? settings->battery_seconds : settings->budget_seconds) * G_TIME_SPAN_SECOND;
}
