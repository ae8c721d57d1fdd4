#include "store/json.h"

#include <string.h>

json_t *cache_get_json(Cache *cache, Shelf shelf, Hash key)
{
    g_autoptr(GBytes) bytes = cache_get(cache, shelf, key);

    if (bytes == NULL)
        return NULL;
    return json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL);
}

void cache_put_json(Cache *cache, Shelf shelf, Hash key, const json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));

    cache_put(cache, shelf, key, bytes);
}
