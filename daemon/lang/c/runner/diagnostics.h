/* What compilers and linkers print, in the form that GCC and Clang share. */
#pragma once

#include <glib.h>

/* A regular expression for a line that says that a compilation or a link has failed. */
#define DIAGNOSTICS_FAILURE ":\\d+: (fatal )?error: |: error: (ld|linker) |undefined reference to"

typedef struct {
    char *path; /* absolute */
    guint line, column;
    gboolean is_error; /* and not a warning */
    char *message;
} Diagnostic;

/* The Diagnostics in the output of a command that ran in `folder`. */
GPtrArray *diagnostics_parse(const char *printed, const char *folder);

/* Sets DARN_ERROR_BROKEN to the first error, at its place if it has one. Returns FALSE. */
gboolean diagnostics_fail(GError **error, const char *printed, const char *folder);

/* The last few lines of some output, with the view's paths made relative. */
char *diagnostics_tail(const char *printed);
