/* Where in its file a test stands. Frameworks seldom say, but a test's name ends with its own
 * title, which the file has as a string or as the name of a function. */
#pragma once

#include "client/lsp/text.h"

/* From each string, that opens a call, and each name that is declared with a parenthesis, to its
 * lines. */
json_t *titles_index(const Text *text);

/* The line, from 1, of the longest such end of `name`; 0 if there is none, as for a title that is
 * computed. Each line is given out once, so namesakes get theirs in order. */
json_int_t titles_take_line(json_t *index, const char *name);
