#include "samples.h"

#include "store/cache.h"
#include "store/database.h"
#include "store/texts.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { MB = 1 << 20 };

static GBytes *value_for(Hash key, gsize size)
{
    return g_bytes_new_take(memset(g_malloc(size + 1), 'a' + key % 26, size), size);
}

static void put(Cache *cache, Hash key, gsize size)
{
    g_autoptr(GBytes) value = value_for(key, size);

    cache_put(cache, SHELF_SYNTAX, key, value);
}

/* A cache may forget, but never lies. */
static gboolean has(Cache *cache, Hash key, gsize size)
{
    g_autoptr(GBytes) expected = value_for(key, size);
    g_autoptr(GBytes) value = cache_get(cache, SHELF_SYNTAX, key);

    assert_true(!value || g_bytes_equal(value, expected));
    return value != NULL;
}

static Cache *reopen(Cache *cache, guint64 max_bytes)
{
    cache_close(cache);
    return cache_open("cache", max_bytes);
}

static void tamper(const char *sql)
{
    g_autoptr(Database) database = database_open("cache/cache.db", NULL);

    assert_true(database_script(database, sql, NULL));
}

static void keeps_values_by_shelf_and_key(void **state G_GNUC_UNUSED)
{
    const Hash keys[] = {G_MAXUINT64, 5, 0};
    Cache *cache = cache_open("cache", MB);
    GBytes *values[G_N_ELEMENTS(keys)];

    put(cache, G_MAXUINT64, 3);
    put(cache, G_MAXUINT64, 10);
    put(cache, 0, 0);
    for (int restarts = 0; restarts < 2; restarts++, cache = reopen(cache, MB)) {
        assert_null(cache_get(cache, SHELF_REPORTS, 0));
        cache_get_many(cache, SHELF_SYNTAX, keys, G_N_ELEMENTS(keys), values);
        assert_int_equal(g_bytes_get_size(values[0]), 10);
        assert_null(values[1]);
        assert_int_equal(g_bytes_get_size(values[2]), 0);
        g_bytes_unref(values[0]);
        g_bytes_unref(values[2]);
    }
    cache_close(cache);
}

static gpointer write_and_read(gpointer cache)
{
    const Hash base = GPOINTER_TO_SIZE(g_thread_self());

    for (gsize i = 0; i < 2000; i++) {
        put(cache, base + i % 7, i);
        if (!has(cache, base + i % 7, i) || (i > 6 && !has(cache, base + (i - 6) % 7, i - 6)))
            return NULL;
    }
    return cache;
}

static void reads_see_earlier_writes_on_any_thread(void **state G_GNUC_UNUSED)
{
    Cache *cache = cache_open("cache", 64 * MB);
    GThread *threads[3];

    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, write_and_read, cache);
    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_non_null(g_thread_join(threads[i]));
    cache_close(cache);
}

static void evicts_what_was_used_longest_ago(void **state G_GNUC_UNUSED)
{
    Cache *cache = cache_open("cache", MB);
    struct stat info;

    for (Hash key = 0; key < 40; key++) {
        put(cache, key, MB / 10);
        assert_true(has(cache, 0, MB / 10));
        cache = reopen(cache, MB);
    }
    assert_false(has(cache, 1, MB / 10));
    assert_true(has(cache, 35, MB / 10));
    assert_true(has(cache, 39, MB / 10));
    cache_close(cache);
    assert_int_equal(stat("cache/cache.db", &info), 0);
    assert_in_range(info.st_size, MB / 2, MB + MB / 50);
    assert_int_equal(info.st_mode & 077, 0);
}

static void an_oversized_value_displaces_only_its_own_key(void **state G_GNUC_UNUSED)
{
    Cache *cache = cache_open("cache", MB);

    put(cache, 1, 10);
    put(cache, 2, 10);
    cache = reopen(cache, MB);
    put(cache, 2, 2 * MB);
    cache = reopen(cache, MB);
    assert_true(has(cache, 1, 10));
    assert_null(cache_get(cache, SHELF_SYNTAX, 2));
    cache_close(cache);
}

static void overwrite_file(void)
{
    save("cache/cache.db", "This is no database, however long it goes on for.");
}

static void overwrite_later_pages(void)
{
    shell("yes | head -c 30000 | dd of=cache/cache.db bs=4096 seek=1 conv=notrunc 2>/dev/null");
}

static void change_format(void)
{
    tamper("PRAGMA user_version = 999");
}

static void tear_value(void)
{
    tamper("UPDATE contents SET value = x'00'");
}

static void opens_format_1(void **state G_GNUC_UNUSED)
{
    sample_restore("cache-1.sql", "cache/cache.db");

    Cache *cache = cache_open("cache", MB);
    g_autoptr(GBytes) build = cache_get(cache, SHELF_BUILDS, 1);

    assert_true(has(cache, G_MAXUINT64, 3));
    assert_non_null(build);
    cache_close(cache);
}

static void recovers_from_damage(void **state G_GNUC_UNUSED)
{
    void (*const damages[])(void) = {overwrite_file, overwrite_later_pages, change_format,
                                     tear_value};

    for (gsize i = 0; i < G_N_ELEMENTS(damages); i++) {
        Cache *cache = cache_open("cache", MB);

        put(cache, 1, 10);
        cache_close(cache);
        damages[i]();
        cache = cache_open("cache", MB);
        assert_false(has(cache, 1, 10));
        put(cache, 1, 20);
        cache = reopen(cache, MB);
        assert_true(has(cache, 1, 20));
        cache_close(cache);
    }
}

static void works_without_a_folder(void **state G_GNUC_UNUSED)
{
    save("cache", "a file is in the way");

    Cache *cache = cache_open("cache", MB);

    put(cache, 1, 10);
    assert_true(has(cache, 1, 10));
    assert_false(has(cache, 2, 10));
    cache = reopen(cache, MB);
    assert_false(has(cache, 1, 10));
    cache_close(cache);
}

static void survives_a_full_disk(void **state G_GNUC_UNUSED)
{
    Cache *cache = cache_open("cache", 64 * MB);
    struct rlimit limit;

    put(cache, 0, 10);
    cache = reopen(cache, 64 * MB);
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MB, limit.rlim_max});
    for (Hash key = 1; key <= 20; key++)
        put(cache, key, MB);
    assert_true(has(cache, 20, MB));
    cache_close(cache);
    setrlimit(RLIMIT_FSIZE, &limit);

    cache = cache_open("cache", 64 * MB);
    assert_true(has(cache, 0, 10));
    assert_false(has(cache, 20, MB));
    cache_close(cache);
}

static void replaced_texts_are_kept_only_for_a_while(void **state G_GNUC_UNUSED)
{
    Cache *cache = cache_open("cache", 64 * MB);
    g_autoptr(GBytes) text = value_for(0, 1);
    const Hash last = (Hash)2 * CACHE_MOST_PAST;

    texts_keep(cache, 1, &(File){.path = "untouched", .hash = 0}, text);
    for (Hash hash = 0; hash <= last; hash++) {
        texts_keep(cache, 1, &(File){.path = "edited", .hash = hash}, text);
        texts_retire(cache, 1, &(File){.path = "edited", .hash = hash});
    }
    cache = reopen(cache, 64 * MB);

    g_autoptr(GBytes) untouched = texts_find(cache, 1, &(File){.path = "untouched", .hash = 0});
    g_autoptr(GBytes) recent = texts_find(cache, 1, &(File){.path = "edited", .hash = last});

    assert_non_null(untouched);
    assert_non_null(recent);
    assert_null(texts_find(cache, 1, &(File){.path = "edited", .hash = 0}));
    cache_close(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(keeps_values_by_shelf_and_key),
        SCRATCH_TEST(reads_see_earlier_writes_on_any_thread),
        SCRATCH_TEST(evicts_what_was_used_longest_ago),
        SCRATCH_TEST(an_oversized_value_displaces_only_its_own_key),
        SCRATCH_TEST(replaced_texts_are_kept_only_for_a_while),
        SCRATCH_TEST(opens_format_1),
        SCRATCH_TEST(recovers_from_damage),
        SCRATCH_TEST(works_without_a_folder),
        SCRATCH_TEST(survives_a_full_disk),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
