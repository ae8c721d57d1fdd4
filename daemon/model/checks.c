#include "model/checks.h"

static void check_free(gpointer data)
{
    Check *check = data;
    g_free(check->subject);
    g_free(check->detail);
    g_free(check->advice);
    g_free(check);
}

GPtrArray *checks_new(void)
{
    return g_ptr_array_new_with_free_func(check_free);
}

void checks_add(GPtrArray *checks, int level, const char *subject, const char *detail,
                const char *advice)
{
    Check *check = g_new(Check, 1);

    *check = (Check){level, g_strdup(subject), g_strdup(detail), g_strdup(advice)};
    g_ptr_array_add(checks, check);
}
