/* Text for a hover: Markdown if the editor shows it, and otherwise plain. Whatever is put in stays
 * text, and cannot become a link, an image or a tag. */
#pragma once

#include "client/memory.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Prose;

void prose_begin(Prose *prose);

void prose_heading(Prose *prose, const char *pattern, ...) PRINTF_LIKE(2, 3);
void prose_item(Prose *prose, const char *pattern, ...) PRINTF_LIKE(2, 3);
void prose_code(Prose *prose, const char *language, const char *code);

/* The MarkupContent, or NULL if nothing was put in. */
json_t *prose_end(Prose *prose);
