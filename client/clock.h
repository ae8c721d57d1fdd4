/* The monotonic clock. */
#pragma once

#include <time.h>

enum { MS_PER_SECOND = 1000, NS_PER_MS = 1000000 };

static inline long long now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}
