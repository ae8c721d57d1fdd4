/* Allocation in the client, which has nothing to save when memory runs out, and so just exits. */
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void free_pointed(void *pointer)
{
    free(*(void **)pointer);
}

/* Frees a variable when it goes out of scope. */
#define AUTO_FREE __attribute__((cleanup(free_pointed)))

/* Returns what an allocator returned, unless that is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

/* New strings, to be freed. */
char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);
char *format_list(const char *pattern, va_list arguments) PRINTF_LIKE(1, 0);
