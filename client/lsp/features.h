/* The editor's requests about a document. */
#pragma once

#include "client/lsp/inquiry.h"

json_t *hover_describe(const json_t *params); /* NULL stands for null */

/* Each is the first step of an inquiry. The last three answer darn's own requests. */
void actions_list(const Inquiry *inquiry);
void lenses_list(const Inquiry *inquiry);
void coverage_mark_lines(const Inquiry *inquiry);
void coverage_draw_graph(const Inquiry *inquiry);
void coverage_find_tests(const Inquiry *inquiry);

/* From the answer to `coverage`: the branches that no test takes, on lines that some test reaches.
 */
json_t *coverage_missed_branches(const Inquiry *inquiry);
