#include "exec/counterexamples.h"

#include "store/json.h"

enum { MOST_FOR_EACH_TEST = 12 };

struct Counterexamples {
    Cache *cache;
    Hash key;
    GMutex lock;
    json_t *by_file; /* then by test: a list, the latest first */
    guint revision;
};

Counterexamples *counterexamples_open(Cache *cache, Hash key)
{
    Counterexamples *kept = g_new(Counterexamples, 1);
    json_t *stored = cache_get_json(cache, SHELF_INPUTS, key);

    *kept = (Counterexamples){cache, key, .by_file = stored != NULL ? stored : json_object(),
                              .revision = stored != NULL};
    g_mutex_init(&kept->lock);
    return kept;
}

void counterexamples_close(Counterexamples *kept)
{
    json_decref(kept->by_file);
    g_mutex_clear(&kept->lock);
    g_free(kept);
}

static json_t *member_or(json_t *object, const char *name, json_t *(*make)(void))
{
    if (json_object_get(object, name) == NULL)
        json_object_set_new(object, name, make());
    return json_object_get(object, name);
}

static gboolean lists(const json_t *list, const json_t *item)
{
    for (gsize i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return TRUE;
    return FALSE;
}

void counterexamples_add(Counterexamples *kept, const char *file, const char *test,
                         const json_t *message)
{
    const json_t *found = json_object_get(message, "counterexamples");

    for (gsize i = 0; json_is_string(json_array_get(found, i)); i++) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept->lock);
        json_t *list = member_or(member_or(kept->by_file, file, json_object), test, json_array);

        if (lists(list, json_array_get(found, i)))
            continue;
        json_array_insert_new(list, 0, json_copy(json_array_get(found, i)));
        json_array_remove(list, MOST_FOR_EACH_TEST);
        kept->revision++;
        cache_put_json(kept->cache, SHELF_INPUTS, kept->key, kept->by_file);
    }
}

json_t *counterexamples_since(Counterexamples *kept, guint *revision)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept->lock);
    gboolean is_news = *revision != kept->revision;

    *revision = kept->revision;
    return is_news ? json_deep_copy(kept->by_file) : NULL;
}
