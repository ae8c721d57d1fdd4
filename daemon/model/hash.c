#include "model/hash.h"

#include <string.h>
#include <xxhash.h>

Hash hash_data(const void *data, gsize size)
{
    return XXH3_64bits(data, size);
}

Hash hash_bytes(GBytes *bytes)
{
    return hash_data(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

Hash hash_add_data(Hash hash, const void *data, gsize size)
{
    return hash_add(hash, hash_data(data, size));
}

Hash hash_add_string(Hash hash, const char *string)
{
    return hash_add_data(hash, string, strlen(string));
}

Hash hash_add(Hash hash, guint64 number)
{
    const guint64 pair[] = {hash, number};

    return hash_data(pair, sizeof pair);
}
