/* cmocka, with the headers that it needs first. Its fail() gives way to the daemon's. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail
#undef fail_msg
#define fail_msg(format, ...) /* NOLINT(readability-identifier-naming) */ \
    (print_error("ERROR: " format "\n", ##__VA_ARGS__), _fail(__FILE__, __LINE__))
