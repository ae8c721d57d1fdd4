/* What a test file's name says of the source that it tests. */
#pragma once

#include <glib.h>

typedef enum {
    NAMESAKE_NONE,
    NAMESAKE_PARTLY,  /* `parse-dates` of `parse` */
    NAMESAKE_EXACTLY, /* `ParseTest`, `test_parse`, `parse.spec` */
} Namesake;

Namesake namesake_of(const char *test_path, const char *source_path);

/* A file's name in lower case, up to its first dot. */
char *namesake_stem(const char *path);
