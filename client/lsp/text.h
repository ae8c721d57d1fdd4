/* A file's text as an editor holds it, in UTF-8 and with no byte order mark, and places in it.
 *
 * The daemon counts bytes of the file as it is saved; the editor counts characters of the decoded
 * text, in the encoding that was negotiated. A file that is not UTF-8 is taken for Latin-1. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    char *data;
    size_t *starts; /* of each line, and of the end */
    size_t count;   /* of lines; nothing after the last newline is no line */
    bool latin1, marked;
} Text;

Text *text_new(const char *bytes);
Text *text_read(const char *path); /* empty if the file cannot be read */
void text_free(Text **text);
#define AUTO_TEXT __attribute__((cleanup(text_free)))

/* Some bytes of the file that `text` came from, decoded as it was. To be freed. */
char *text_decode(const Text *text, const char *bytes, bool at_start);

/* The bytes that saving `text` over `saved` would write. To be freed. */
char *text_encode(const Text *text, const Text *saved);

/* How many lines two texts share at their starts, and of the rest at their ends. Line ends do not
 * count as a difference. True if that is all of both. */
bool text_compare(const Text *saved, const Text *shown, size_t *above, size_t *below);

/* From a column of the daemon's, or for 0 from the indentation, to the end of the line. `line`
 * counts from 0, and the Range is given as if it stood at `shown_at`. */
json_t *text_rest_of_line(const Text *text, size_t line, size_t column, size_t shown_at);

/* The smallest TextEdit that replaces the lines `old`, which start at `line`, by `new`. NULL if the
 * text does not have them there. With `bare_ends`, for an editor that hides them, it adds no CR. */
json_t *text_edit(const Text *text, size_t line, const char *old, const char *new, bool bare_ends);
