/* For measuring what each part of the search adds: DARN_WITHOUT, in the daemon's environment, lists
 * the parts to leave out, with commas between them and dashes for spaces. */
#pragma once

#include <glib.h>

gboolean technique_is_on(const char *name);
