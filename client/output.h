/* Text for a person to read. Nothing that passes through here can drive a terminal: control
 * characters, bidirectional overrides and invalid bytes come out as escapes like `\x1b`. That
 * includes newlines, so a line ends only by put_line() or end_line(). What is printed another way,
 * such as a patch or a picture, is its printer's to escape. */
#pragma once

#include "client/memory.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_ADDED,
    STYLE_REMOVED,
    STYLE_ADDED_PART,
    STYLE_REMOVED_PART,
} Style;

#define NO_LIMIT SIZE_MAX

/* Chooses where to print; call it before anything else here. Styles show on a terminal, unless
 * NO_COLOR is set. */
void output_use(FILE *stream);

/* Whether this is a terminal that understands escape sequences. */
bool output_is_terminal(FILE *stream);

void put(Style style, const char *pattern, ...) PRINTF_LIKE(2, 3);
void put_line(Style style, const char *pattern, ...) PRINTF_LIKE(2, 3);
void end_line(void);

/* Leaves one blank line between what has been printed, if anything, and what follows. */
void new_paragraph(void);

/* Text of several lines. Each is indented, unless it continues a line that was begun. With a limit,
 * long lines are cut too. */
void put_text(const char *text, const char *indent, size_t max_lines);

/* "1 fix" or "5,120 fixes". */
void put_count(long long count, const char *one, const char *many);

/* One line of JSON, in ASCII. */
void output_json(const json_t *value);

/* The text as put() would print it, to be freed. */
char *output_printable(const char *text);

/* The nearest offset, from `offset` down, at which a character of UTF-8 starts. */
size_t character_start(const char *text, size_t offset);
