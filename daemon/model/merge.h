/* Three-way merging of texts, line by line. */
#pragma once

#include <glib.h>

/* `base` with the changes that made `ours` and those that made `theirs`. Changes to neighbouring
 * lines merge, and a change that both made counts once. NULL if they changed the same line in
 * different ways; *conflict is then its number in `ours`, from 1. */
GBytes *merge_texts(GBytes *base, GBytes *ours, GBytes *theirs, guint *conflict);
