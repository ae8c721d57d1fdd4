#include "repair/technique.h"

#include "syntax/text.h"

gboolean technique_is_on(const char *name)
{
    const char *without = g_getenv("DARN_WITHOUT");

    if (without == NULL)
        return TRUE;

    g_autofree char *names = g_strdelimit(g_strdup(without), ",", ' ');
    g_autofree char *dashed = g_strdelimit(g_strdup(name), " ", '-');

    return !text_among(text_of(dashed), names);
}
