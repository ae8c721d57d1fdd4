/* Background work, and the battery. For any thread but the loop's. */
#pragma once

#include "model/settings.h"

/* How long the work that follows a save's verdict may take: less while a battery is discharging.
 *
 * That is read from /sys/class/power_supply, or the folder that DARN_POWER_SUPPLY names. An answer
 * stands for half a minute, since firmware can be slow to give one. */
GTimeSpan power_budget(const Settings *settings);

/* What such a folder says now. */
gboolean power_is_discharging(const char *path);
