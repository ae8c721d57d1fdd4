#include "store/texts.h"

static Hash key_of(Hash owner, const File *file)
{
    return hash_add(hash_add_string(owner, file->path), file->hash);
}

void texts_keep(Cache *cache, Hash owner, const File *file, GBytes *text)
{
    cache_put(cache, SHELF_CONTENTS, key_of(owner, file), text);
}

void texts_retire(Cache *cache, Hash owner, const File *file)
{
    g_autoptr(GBytes) text = cache_get(cache, SHELF_CONTENTS, key_of(owner, file));

    if (text == NULL)
        return;
    cache_put(cache, SHELF_PAST, key_of(owner, file), text);
    cache_put(cache, SHELF_CONTENTS, key_of(owner, file), NULL);
}

GBytes *texts_find(Cache *cache, Hash owner, const File *file)
{
    GBytes *text = cache_get(cache, SHELF_PAST, key_of(owner, file));

    return text != NULL ? text : cache_get(cache, SHELF_CONTENTS, key_of(owner, file));
}
