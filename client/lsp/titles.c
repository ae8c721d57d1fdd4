#include "client/lsp/titles.h"

#include "client/memory.h"

#include <ctype.h>
#include <string.h>

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_' || !isascii(character);
}

static void note(json_t *index, const char *title, size_t length, size_t line)
{
    if (!json_object_getn(index, title, length))
        json_object_setn_new_nocheck(index, title, length, json_array());
    json_array_append_new(json_object_getn(index, title, length), json_integer((json_int_t)line));
}

/* Notes the string that starts at `quote`, if it is a call's first argument. Returns its end. */
static const char *note_string(json_t *index, const char *quote, const char *end, size_t line)
{
    AUTO_FREE char *title = must(malloc((size_t)(end - quote)));
    const char *at = quote + 1;
    size_t length = 0;

    for (; at < end && *at != *quote; at++) {
        at += *at == '\\' && at + 1 < end;
        title[length++] = *at;
    }
    note(index, title, length, line);
    return at < end ? at + 1 : end;
}

json_t *titles_index(const Text *text)
{
    json_t *index = must(json_object());
    char previous = '\0'; /* the last character that is not a space */

    for (size_t line = 0; line < text->count; line++) {
        const char *end = text->data + text->starts[line + 1];

        for (const char *at = text->data + text->starts[line], *next; at < end; at = next) {
            next = at + 1;
            while (is_in_name(*at) && is_in_name(*next))
                next++;
            if (previous == '(' && strchr("'\"`", *at))
                next = note_string(index, at, end, line + 1);
            else if (is_in_name(*at) && *next == '(' && is_in_name(previous))
                note(index, at, (size_t)(next - at), line + 1);
            if (!isspace((unsigned char)*at))
                previous = next[-1];
        }
    }
    return index;
}

json_int_t titles_take_line(json_t *index, const char *name)
{
    for (const char *end = name; *end; end++) {
        json_t *lines = end == name || !is_in_name(end[-1]) ? json_object_get(index, end) : NULL;
        const json_int_t line = json_integer_value(json_array_get(lines, 0));

        if (json_array_remove(lines, 0) == 0)
            return line;
    }
    return 0;
}
