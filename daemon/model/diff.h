/* Shortest edit scripts. */
#pragma once

#include "model/hash.h"

/* Items [old_start, old_end) of one side stand where the other has [new_start, new_end). */
typedef struct {
    guint old_start, old_end, new_start, new_end;
} Hunk;

/* The hunks, in order, between two sequences. Time and memory stay bounded: sides that differ
 * very widely give fewer, larger hunks than the shortest script has. */
GArray *diff_sequences(const Hash *old, guint old_count, const Hash *new, guint new_count);
