/* The editor's requests about a document. */
#pragma once

#include "client/lsp/inquiry.h"

/* Each returns its result, or NULL for null. */
json_t *actions_list(const json_t *params);
json_t *hover_describe(const json_t *params);

/* Each is the first step of an inquiry. The last two answer darn's own requests. */
void lenses_list(const Inquiry *inquiry);
void coverage_mark_lines(const Inquiry *inquiry);
void coverage_draw_graph(const Inquiry *inquiry);
