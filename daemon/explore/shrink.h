/* Makes a script as short and plain as it can be while it still shows something. */
#pragma once

#include "explore/script.h"

/* The index of the first of these Scripts that still shows it, or -1. They come lightest first. */
typedef int (*ShrinkJudge)(const GPtrArray *scripts, gpointer data);

/* A new reference. It stops early at the monotonic time `until`. */
Script *shrink(Script *script, ShrinkJudge judge, gpointer data, gint64 until);
