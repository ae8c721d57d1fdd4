#include "versions.h"

#include "model/error.h"

enum { PATHS = 300 };

static void set(Version **version, guint number, Hash hash)
{
    g_autofree char *path = g_strdup_printf("src/%u", number);

    if (hash)
        version_set(version, &(File){.path = path, .hash = hash, .size = number, .stamp = ~hash});
    else
        version_remove(version, path);
}

/* `hashes` is the model: 0 where there is no file. */
static void assert_holds(const Version *version, const Hash *hashes)
{
    guint count = 0;

    for (guint i = 0; i < PATHS; i++) {
        g_autofree char *path = g_strdup_printf("src/%u", i);
        const File *file = version_find(version, path);

        assert_int_equal(file ? file->hash : 0, hashes[i]);
        assert_true(!file || (file->size == i && file->stamp == ~file->hash));
        count += file != NULL;
    }
    assert_int_equal(version_count(version), count);
}

static void replay(const File *before, const File *after, gpointer data)
{
    Hash *hash = (Hash *)data + (after ? after : before)->size;

    assert_int_equal(before ? before->hash : 0, *hash);
    assert_int_not_equal(after ? after->hash : 0, *hash);
    *hash = after ? after->hash : 0;
}

static void agrees_with_a_model(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Version) version = version_new();
    Hash hashes[PATHS] = {0}, old_hashes[PATHS];

    for (int round = 0; round < 200; round++) {
        g_autoptr(Version) old = version_ref(version);

        memcpy(old_hashes, hashes, sizeof hashes);
        for (int edits = g_rand_int_range(random, 0, 60); edits > 0; edits--) {
            const guint number = g_rand_int_range(random, 0, PATHS);

            hashes[number] = g_rand_int_range(random, 0, round % 50 < 25 ? 4 : 1);
            set(&version, number, hashes[number]);
        }
        assert_holds(version, hashes);
        assert_holds(old, old_hashes);

        /* The copy has the same files in a trie of another shape. */
        g_autoptr(GBytes) bytes = version_serialize(version);
        g_autoptr(Version) copy = version_deserialize(bytes);

        assert_holds(copy, hashes);
        assert_int_equal(version_digest(copy), version_digest(version));
        assert_int_equal(version_digest(old) == version_digest(version),
                         memcmp(hashes, old_hashes, sizeof hashes) == 0);
        version_diff(old, round % 2 ? version : copy, replay, old_hashes);
        assert_memory_equal(old_hashes, hashes, sizeof hashes);
    }
}

static void shares_what_did_not_change(void **state G_GNUC_UNUSED)
{
    g_autoptr(Version) old = version_new();

    for (guint i = 0; i < 10000; i++)
        set(&old, i, 1);

    g_autoptr(Version) new = version_ref(old);

    set(&new, 7, 2);
    assert_ptr_equal(version_find(old, "src/8"), version_find(new, "src/8"));
    assert_differences(old, new, "src/7 ");
}

static void digest_sees_swaps_and_links_but_not_stamps(void **state G_GNUC_UNUSED)
{
    g_autoptr(Version) a = version_new(), b = version_new();

    version_set(&a, &(File){.path = "x", .hash = 1});
    version_set(&a, &(File){.path = "y", .hash = 2});
    version_set(&b, &(File){.path = "x", .hash = 2});
    version_set(&b, &(File){.path = "y", .hash = 1});
    assert_differences(a, b, "x y ");
    version_set(&b, &(File){.path = "x", .hash = 1, .stamp = 9});
    version_set(&b, &(File){.path = "y", .hash = 2, .is_link = TRUE});
    assert_differences(a, b, "y ");
}

static void refuses_every_truncation(void **state G_GNUC_UNUSED)
{
    g_autoptr(Version) version = version_new();

    set(&version, 1, 1);
    set(&version, 2, 2);

    g_autoptr(GBytes) bytes = version_serialize(version);

    for (gsize size = 0; size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(bytes, NULL), size);

        assert_null(version_deserialize(part));
    }
}

static void reads_only_the_content_it_knew(void **state)
{
    g_autoptr(GError) error = NULL;
    File file;

    save("a", "one\r\n\xe9");
    assert_true(file_inspect(&file, *state, "a", NULL));

    g_autoptr(GBytes) contents = file_read(&file, *state, NULL);

    assert_file_holds(*state, "a", contents);
    save("a", "two\r\n\xe9");
    assert_null(file_read(&file, *state, &error));
    assert_int_equal(error->code, DARN_ERROR_STALE);
}

static void distrusts_the_stamp_of_a_fresh_file(void **state)
{
    File before, after;

    /* Many of these pairs of writes fall within one tick of the file system's clock. */
    for (int i = 0; i < 200; i++) {
        save("a", "one");
        assert_true(file_inspect(&before, *state, "a", NULL));
        save("a", "two");
        assert_true(file_inspect(&after, *state, "a", &before));
        assert_int_equal(after.hash, hash_data("two", 3));
    }
}

static void never_reads_a_huge_file(void **state)
{
    g_autoptr(GError) error = NULL;
    File file;

    save("huge", "");
    assert_int_equal(truncate("huge", FILE_MAX_BYTES + 1), 0);
    assert_true(file_inspect(&file, *state, "huge", NULL));
    assert_int_equal(file.hash, file_stamp("huge"));
    assert_null(file_read(&file, *state, &error));
    assert_int_equal(error->code, DARN_ERROR_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_model),
        cmocka_unit_test(shares_what_did_not_change),
        cmocka_unit_test(digest_sees_swaps_and_links_but_not_stamps),
        cmocka_unit_test(refuses_every_truncation),
        SCRATCH_TEST(reads_only_the_content_it_knew),
        SCRATCH_TEST(distrusts_the_stamp_of_a_fresh_file),
        SCRATCH_TEST(never_reads_a_huge_file),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
