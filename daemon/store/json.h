/* JSON in the cache. */
#pragma once

#include <jansson.h>

#include "store/cache.h"

json_t *cache_get_json(Cache *cache, Shelf shelf, Hash key); /* NULL if absent */
void cache_put_json(Cache *cache, Shelf shelf, Hash key, const json_t *value);
