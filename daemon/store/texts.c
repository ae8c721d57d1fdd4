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
    cache_retire(cache, SHELF_CONTENTS, key_of(owner, file));
}

GBytes *texts_find(Cache *cache, Hash owner, const File *file)
{
    return cache_recall(cache, SHELF_CONTENTS, key_of(owner, file));
}
