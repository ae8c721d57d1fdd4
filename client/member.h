/* Members of the daemon's JSON objects. One that is missing or null reads as empty. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

static inline const char *member_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));

    return text ? text : "";
}

static inline bool member_is(const json_t *object, const char *name, const char *text)
{
    return strcmp(member_text(object, name), text) == 0;
}

static inline long long member_int(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

static inline bool member_flag(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

static inline bool lists(const json_t *array, const char *word)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));

        if (item && strcmp(item, word) == 0)
            return true;
    }
    return false;
}

/* The next two are for arrays. */
static inline size_t member_count(const json_t *object, const char *name)
{
    return json_array_size(json_object_get(object, name));
}

static inline const json_t *member_at(const json_t *object, const char *name, size_t index)
{
    return json_array_get(json_object_get(object, name), index);
}
