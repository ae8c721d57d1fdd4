#include "proto/protocol.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

json_t *protocol_pack_bytes(const char *text)
{
    json_t *value = json_string(text);

    if (value)
        return value;
    value = json_array();
    for (; *text; text++)
        json_array_append_new(value, json_integer((unsigned char)*text));
    return value;
}

char *protocol_unpack_bytes(const json_t *value)
{
    if (json_is_string(value))
        return strdup(json_string_value(value));
    if (!json_is_array(value))
        return NULL;

    char *text = calloc(json_array_size(value) + 1, 1);

    for (size_t i = 0; text && i < json_array_size(value); i++) {
        json_int_t byte = json_integer_value(json_array_get(value, i));

        if (byte < 1 || byte > UCHAR_MAX) {
            free(text);
            return NULL;
        }
        text[i] = (char)byte;
    }
    return text;
}
