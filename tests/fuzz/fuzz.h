/* What the libFuzzer targets share. Each is one file that defines fuzz(). */
#pragma once

#include <glib.h>

/* The input has a terminator, and may hold others. */
static void fuzz(const GString *input);

/* NOLINTNEXTLINE(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);

    fuzz(input);
    return 0;
}
