/* What `darn doctor` finds. Each part of the daemon adds its own checks to one list. */
#pragma once

#include <glib.h>

/* One line of the answer. */
typedef struct {
    enum { CHECK_OK, CHECK_NOTE, CHECK_MISSING } level;
    char *subject, *detail;
    char *advice; /* the next step; may be NULL */
} Check;

GPtrArray *checks_new(void); /* of Check, which it owns */
void checks_add(GPtrArray *checks, int level, const char *subject, const char *detail,
                const char *advice);
