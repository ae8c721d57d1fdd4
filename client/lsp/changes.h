/* The words for one of a report's `changes`: how a function's behaviour compares with the last
 * save's. */
#pragma once

#include "client/lsp/prose.h"

#include <stdbool.h>

/* Whether the user should look at it: it differs, brings back no earlier behaviour, and no fix is
 * waiting, which would be the thing to see. */
bool change_is_news(const json_t *change, const json_t *report);

/* One line, to be freed. */
char *change_summary(const json_t *change);

void change_describe(const json_t *change, Prose *prose);
