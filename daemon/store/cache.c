/* The cache's thread and its queues. Reads overtake writes: a write that is still queued answers
 * from the queue, and the thread looks for reads again after each one it makes. */
#include "store/cache.h"

#include "store/shelves.h"

enum {
    BATCH_WRITES = 512, /* with the next, keeps a commit short, since reads wait for it */
    BATCH_BYTES = 2 << 20,
    QUEUE_BYTES = 128 << 20, /* past this the disk is not keeping up, and values are dropped */
};
#define BATCH_TIME (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    Slot slot;
    GBytes *value; /* NULL empties the slot */
} Write;

/* On the stack of the thread that waits for it. */
typedef struct {
    Shelf shelf;
    const Hash *keys;
    GBytes **values;
    GArray *missing; /* of gsize: indexes that only the database can answer */
    gboolean answered;
} Read;

/* The transaction in progress. */
typedef struct {
    gint64 due; /* 0 if there is none */
    gsize writes, bytes;
} Batch;

struct Cache {
    char *folder;
    guint64 max_bytes;
    GThread *thread;

    GMutex lock; /* guards all below */
    GCond work, answered;
    GQueue reads, writes;
    GHashTable *queued; /* the same Writes, by slot */
    gsize queued_bytes;
    gboolean closing;
};

static guint slot_hash(gconstpointer data)
{
    const Slot *slot = data;

    return (guint)hash_add(slot->key, slot->shelf);
}

static gboolean slot_equal(gconstpointer left, gconstpointer right)
{
    const Slot *a = left, *b = right;

    return a->shelf == b->shelf && a->key == b->key;
}

static gsize size_of(GBytes *value)
{
    return value ? g_bytes_get_size(value) : 0;
}

/* The thread holds the lock, except while it is in the database. */
static void serve_read(Cache *cache, Shelves *shelves)
{
    Read *read = g_queue_pop_head(&cache->reads);

    g_mutex_unlock(&cache->lock);
    for (guint i = 0; i < read->missing->len; i++) {
        const gsize index = g_array_index(read->missing, gsize, i);

        read->values[index] = shelves_get(shelves, (Slot){read->shelf, read->keys[index]});
    }
    g_mutex_lock(&cache->lock);
    read->answered = TRUE;
    g_cond_broadcast(&cache->answered);
}

static void serve_write(Cache *cache, Shelves *shelves, Batch *batch)
{
    g_autofree Write *write = g_queue_pop_head(&cache->writes);
    g_autoptr(GBytes) value = write->value;

    g_hash_table_remove(cache->queued, &write->slot);
    cache->queued_bytes -= size_of(value);
    batch->bytes += size_of(value);
    batch->writes++;
    g_mutex_unlock(&cache->lock);
    shelves_put(shelves, write->slot, value);
    g_mutex_lock(&cache->lock);
}

static void commit(Cache *cache, Shelves *shelves, Batch *batch)
{
    *batch = (Batch){0};
    g_mutex_unlock(&cache->lock);
    shelves_commit(shelves);
    g_mutex_lock(&cache->lock);
}

static gboolean batch_is_ready(const Batch *batch)
{
    return batch->due && (batch->writes >= BATCH_WRITES || batch->bytes >= BATCH_BYTES ||
                          g_get_monotonic_time() >= batch->due);
}

static gpointer serve(gpointer data)
{
    Cache *cache = data;
    Shelves *shelves = shelves_open(cache->folder, cache->max_bytes);
    Batch batch = {0};

    g_mutex_lock(&cache->lock);
    while (!cache->closing || cache->writes.length > 0) {
        if (!batch.due && cache->reads.length + cache->writes.length > 0)
            batch.due = g_get_monotonic_time() + BATCH_TIME;
        if (cache->reads.length > 0)
            serve_read(cache, shelves);
        else if (batch_is_ready(&batch))
            commit(cache, shelves, &batch);
        else if (cache->writes.length > 0)
            serve_write(cache, shelves, &batch);
        else if (batch.due)
            g_cond_wait_until(&cache->work, &cache->lock, batch.due);
        else
            g_cond_wait(&cache->work, &cache->lock);
    }
    g_mutex_unlock(&cache->lock);
    shelves_close(shelves);
    return NULL;
}

Cache *cache_open(const char *folder, guint64 max_bytes)
{
    Cache *cache = g_new0(Cache, 1);

    cache->folder = g_strdup(folder);
    cache->max_bytes = max_bytes;
    cache->queued = g_hash_table_new(slot_hash, slot_equal);
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->work);
    g_cond_init(&cache->answered);
    cache->thread = g_thread_new("cache", serve, cache);
    return cache;
}

void cache_close(Cache *cache)
{
    g_mutex_lock(&cache->lock);
    cache->closing = TRUE;
    g_cond_signal(&cache->work);
    g_mutex_unlock(&cache->lock);
    g_thread_join(cache->thread);

    g_cond_clear(&cache->answered);
    g_cond_clear(&cache->work);
    g_mutex_clear(&cache->lock);
    g_hash_table_unref(cache->queued);
    g_free(cache->folder);
    g_free(cache);
}

void cache_put(Cache *cache, Shelf shelf, Hash key, GBytes *value)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Write *write = g_hash_table_lookup(cache->queued, &(Slot){shelf, key});

    if (!write) {
        write = g_new0(Write, 1);
        write->slot = (Slot){shelf, key};
        g_hash_table_insert(cache->queued, &write->slot, write);
        g_queue_push_tail(&cache->writes, write);
    }
    cache->queued_bytes -= size_of(write->value);
    g_clear_pointer(&write->value, g_bytes_unref);
    if (value && cache->queued_bytes < QUEUE_BYTES)
        write->value = g_bytes_ref(value);
    cache->queued_bytes += size_of(write->value);
    g_cond_signal(&cache->work);
}

void cache_get_many(Cache *cache, Shelf shelf, const Hash *keys, gsize count, GBytes **values)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Read read = {shelf, keys, values, missing, FALSE};

    for (gsize i = 0; i < count; i++) {
        const Write *write = g_hash_table_lookup(cache->queued, &(Slot){shelf, keys[i]});

        values[i] = write && write->value ? g_bytes_ref(write->value) : NULL;
        if (!write)
            g_array_append_val(missing, i);
    }
    if (missing->len == 0)
        return;
    g_queue_push_tail(&cache->reads, &read);
    g_cond_signal(&cache->work);
    while (!read.answered)
        g_cond_wait(&cache->answered, &cache->lock);
}

GBytes *cache_get(Cache *cache, Shelf shelf, Hash key)
{
    GBytes *value;

    cache_get_many(cache, shelf, &key, 1, &value);
    return value;
}

void cache_retire(Cache *cache, Shelf shelf, Hash key)
{
    g_autoptr(GBytes) value = cache_get(cache, shelf, key);

    if (value == NULL)
        return;
    cache_put(cache, SHELF_PAST, key, value);
    cache_put(cache, shelf, key, NULL);
}

GBytes *cache_recall(Cache *cache, Shelf shelf, Hash key)
{
    GBytes *value = cache_get(cache, shelf, key);

    return value != NULL ? value : cache_get(cache, SHELF_PAST, key);
}
