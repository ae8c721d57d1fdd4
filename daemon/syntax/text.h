/* Slices of source text, and the templates in which a language spells things. */
#pragma once

#include "model/hash.h"

/* Borrowed bytes, with no terminator. */
typedef struct {
    const char *data;
    gsize size;
} Text;

/* For printf: `"%.*s", TEXT_ARGS(text)`. */
#define TEXT_ARGS(text) (int)(text).size, (text).data

Text text_of(const char *string);
char *text_copy(Text text);
gboolean text_equal(Text a, Text b);
gboolean text_is(Text text, const char *string);
Text text_trim(Text text);

/* Whether `text` is one of the space-separated `words`. */
gboolean text_among(Text text, const char *words);

/* Takes the next token off the front of `rest`: a word, a number, a quoted string, an operator or
 * one other mark. FALSE at the end. It knows no language, and serves where a rough cut will do. */
gboolean text_next_token(Text *rest, Text *token);
gboolean text_is_word(Text token);
gboolean text_has_word(Text text, Text word);

/* Equal for texts that differ only in spacing. */
Hash text_hash_tokens(Text text);

/* In place: `CSVFormat` becomes `csvFormat`. */
void text_decapitalize(char *name);

/* How alike two names are, from 0 to 1. */
double text_likeness(Text a, Text b);

/* Appends `template`, with %1 to %9 replaced by those of `parts`. */
void text_fill(GString *out, const char *template, const char *const *parts);
#define FILL(out, template, ...) text_fill(out, template, (const char *const[]){__VA_ARGS__})

/* Whether this byte is the last of a line: a line feed, or a carriage return with none after it. */
gboolean text_ends_line(Text text, gsize at);
