/* Small edits of a regular expression, in the grammar of syntax/regex_parse.h. Any thread may call
 * this. */
#pragma once

#include "syntax/text.h"

enum {
    REGEX_MAX_NEIGHBOURS = 1500, /* fewer for patterns of more than a thousand bytes */
    REGEX_MAX_SIZE = 32 * 1024,
};

/* What an edit may draw on. Either may be NULL. */
typedef struct {
    const GPtrArray *inputs;   /* strings from the failing test: literals, expected and actual */
    const GPtrArray *siblings; /* the project's other patterns, nearest first */
} RegexIngredients;

/* `likelihood` is up to 1. The strings last only for the call. */
typedef void (*RegexVisitor)(const char *pattern, const char *flags, double likelihood,
                             gpointer data);

/* Visits each well-formed neighbour of a pattern once, likeliest first. `pattern` is as written
 * between slashes, and so are its neighbours. One that is longer than REGEX_MAX_SIZE, or that
 * regex_parse() refuses, has none. No neighbour adds a loop of the form `(a+)*`. */
void regex_neighbours(Text pattern, Text flags, const RegexIngredients *ingredients,
                      RegexVisitor visit, gpointer data);
