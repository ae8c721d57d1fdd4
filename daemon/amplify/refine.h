/* Makes finds into drafts: the shortest scripts that still take a goal and show its effect. */
#pragma once

#include "amplify/study.h"

/* Adds up to `most` Drafts of the easel's quest. */
void easel_draft(Easel *easel, Quest *quest, guint most, GPtrArray *drafts);
