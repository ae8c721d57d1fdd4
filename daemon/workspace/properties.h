/* A property that fails on some seeds only is a bug, so a green verdict is not the last word. */
#pragma once

#include "repair/repair.h"
#include "workspace/lab.h"

/* Whether some passing test checks a property, and has not been attacked since it last ran. */
gboolean properties_are_due(const Lab *lab);

/* Attacks those, until the monotonic time `until`. Returns whether one failed; it is then due. */
gboolean properties_refute(Lab *lab, const Case *sought, gint64 until);
