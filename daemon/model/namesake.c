#include "model/namesake.h"

#include <string.h>

char *namesake_stem(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_ascii_strdown(name, (gssize)strcspn(name, "."));
}

Namesake namesake_of(const char *test_path, const char *source_path)
{
    g_autofree char *own = namesake_stem(test_path);
    g_autofree char *sought = namesake_stem(source_path);

    if (strstr(own, sought) == NULL)
        return NAMESAKE_NONE;

    g_autofree char *escaped = g_regex_escape_string(sought, -1);
    g_autofree char *exact = g_strdup_printf("^(tests?[_-]?)?%s([_-]?(test|spec)s?)?$", escaped);
    g_autofree char *partial = g_strdup_printf("(^|[_-])%s([_-]|$)", escaped);

    return g_regex_match_simple(exact, own, G_REGEX_RAW, 0)     ? NAMESAKE_EXACTLY
           : g_regex_match_simple(partial, own, G_REGEX_RAW, 0) ? NAMESAKE_PARTLY
                                                                : NAMESAKE_NONE;
}
