/* The daemon's one error domain. A message names the cause, then the next step. */
#pragma once

#include <glib.h>

#define DARN_ERROR (darn_error_quark())
GQuark darn_error_quark(void);

typedef enum {
    DARN_ERROR_FAILED,
    DARN_ERROR_INVALID,   /* bad input: a request, a setting */
    DARN_ERROR_NOT_FOUND, /* no such workspace, fix, test or program */
    DARN_ERROR_STALE,     /* a file has changed since it was read */
    DARN_ERROR_CANCELLED,
    DARN_ERROR_TIMEOUT,
    DARN_ERROR_LIMIT,  /* past a cap on memory, processes or size */
    DARN_ERROR_DIED,   /* a runner exited */
    DARN_ERROR_BROKEN, /* the project does not build */
} DarnError;

/* Sets *error and returns FALSE, for `return fail(error, ...)`. */
gboolean fail(GError **error, DarnError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
