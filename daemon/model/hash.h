/* Content hashes. They name files, functions and candidates, in memory and in the cache. */
#pragma once

#include <glib.h>

typedef guint64 Hash;

Hash hash_data(const void *data, gsize size);
Hash hash_bytes(GBytes *bytes);

/* Each of these extends a hash; the order of the parts matters. */
Hash hash_add_data(Hash hash, const void *data, gsize size);
Hash hash_add_string(Hash hash, const char *string);
Hash hash_add(Hash hash, guint64 number);

/* For a GHashTable whose keys are hashes, held in the pointer itself. */
#define HASH_KEY(hash) GSIZE_TO_POINTER((gsize)(hash))
