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

/* A text cut after each newline. A line keeps its ending, so the lines add up to the text. */
typedef struct {
    GBytes *text;
    guint count;
    gsize *starts; /* count + 1 offsets */
    Hash *hashes;
} Lines;

Lines *lines_new(GBytes *text);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* Appends lines [start, end). */
void lines_append(const Lines *lines, guint start, guint end, GString *out);

GArray *diff_lines(const Lines *old, const Lines *new); /* of Hunk */
