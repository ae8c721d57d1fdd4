/* The progress line. It shows on standard error, once work has gone on for long enough to
 * notice. On a terminal it leaves no trace; elsewhere it is printed now and then. Stop it before
 * printing anything else. */
#pragma once

#include "client/link.h"

/* "120 of 6479 tests", for a report's `testing` or `confirming`. To be freed. */
char *progress_describe_run(const json_t *run);

/* Starts it, or changes what it says. The report is NULL if there is none yet. */
void progress_show(const json_t *report);

/* Says what goes on after the tests, in place of a search for fixes. NULL for that. */
void progress_name_activity(const char *activity);

/* Erases it until the next progress_show(), which carries on counting the time. */
void progress_hide(void);

void progress_stop(void);

/* Like link_receive() with no timeout, keeping the line up to date meanwhile. */
json_t *progress_receive(Link *link, json_t **error);
