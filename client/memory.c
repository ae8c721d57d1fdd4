#include "client/memory.h"

#include "client/outcome.h"

#include <stdio.h>

void *must(void *allocated)
{
    if (!allocated) {
        fputs("darn: out of memory\n", stderr);
        exit(EXIT_TROUBLE);
    }
    return allocated;
}

char *format_list(const char *pattern, va_list arguments)
{
    char *text = NULL;

    return must(vasprintf(&text, pattern, arguments) < 0 ? NULL : text);
}

char *format(const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    char *text = format_list(pattern, arguments);
    va_end(arguments);
    return text;
}
