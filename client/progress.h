/* The progress line. It shows on standard error, if that is a terminal, once work has gone on for
 * long enough to notice, and leaves no trace. Stop it before printing anything else. */
#pragma once

#include "client/link.h"

/* Whether there is a terminal to show it on. */
bool progress_is_visible(void);

/* Starts it, or changes what it says. The report is NULL if there is none yet. */
void progress_show(const json_t *report);

/* Erases it until the next progress_show(), which carries on counting the time. */
void progress_hide(void);

void progress_stop(void);

/* Like link_receive() with no timeout, keeping the line up to date meanwhile. */
json_t *progress_receive(Link *link, json_t **error);
