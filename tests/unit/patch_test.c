#include "texts.h"

#include "model/each.h"
#include "model/patch.h"

#define PICK(random, array) ((array)[g_rand_int(random) % G_N_ELEMENTS(array)])

static Patch *patch_of(const char *path, const char *before, const char *after)
{
    g_autoptr(GBytes) old = text_of(before);
    g_autoptr(GBytes) new = text_of(after);
    Patch *patch = patch_new();

    patch_add(patch, path, old, new);
    return patch;
}

static void a_plain_diff_has_three_lines_of_context(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) patch = patch_of("src/é.js", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nV\n6");
    g_autofree char *diff = patch_to_diff(patch);

    assert_string_equal(diff, "--- a/src/é.js\n+++ b/src/é.js\n@@ -2,5 +2,5 @@\n"
                              " 2\n 3\n 4\n-5\n+V\n 6\n\\ No newline at end of file\n");
}

static void latin_1_is_binary_only_where_a_hunk_has_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) near = patch_of("f", "\xe9\n1\n", "\xe9\nI\n");
    g_autoptr(GPtrArray) far = patch_of("f", "\xe9\n1\n2\n3\n4\n", "\xe9\n1\n2\n3\nIV\n");
    g_autofree char *near_diff = patch_to_diff(near);
    g_autofree char *far_diff = patch_to_diff(far);
    g_autofree char *display = patch_to_display(near);

    assert_non_null(strstr(near_diff, "\nGIT binary patch\n"));
    assert_true(g_str_has_prefix(far_diff, "--- a/f\n"));
    assert_string_equal(display, "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n \uFFFD\n-1\n+I\n");
}

static void append_random_line(GRand *random, GString *text, gboolean latin_1)
{
    static const char *const words[] = {
        "", "a", "b", "\tc ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\ x", "é", "x\ry", "\f",
    };
    static const char *const ends[] = {"\n", "\n", "\r\n"};

    g_string_append(text, PICK(random, words));
    if (latin_1 && g_rand_int(random) % 8 == 0)
        g_string_append_c(text, g_rand_boolean(random) ? '\xe9' : '\0');
    g_string_append(text, PICK(random, ends));
}

static GBytes *finish_text(GRand *random, GString *text)
{
    if (text->len > 0 && g_rand_int(random) % 4 == 0)
        g_string_truncate(text, text->len - 1);
    return g_string_free_to_bytes(text);
}

static void add_random_change(GRand *random, Patch *patch, const char *path)
{
    const char *mark = g_rand_int(random) % 4 == 0 ? "\xef\xbb\xbf" : "";
    const gboolean latin_1 = g_rand_int(random) % 3 == 0;
    GString *old = g_string_new(mark), *new = g_string_new(mark);

    for (guint lines = g_rand_int(random) % (g_rand_boolean(random) ? 3 : 60); lines > 0; lines--) {
        const gsize start = old->len;

        append_random_line(random, old, latin_1);
        if (g_rand_int(random) % 8 != 0)
            g_string_append_len(new, old->str + start, (gssize)(old->len - start));
        if (g_rand_int(random) % 8 == 0)
            append_random_line(random, new, latin_1);
    }
    if (g_rand_int(random) % 4 == 0)
        append_random_line(random, new, latin_1);

    g_autoptr(GBytes) before = finish_text(random, old);
    g_autoptr(GBytes) after = finish_text(random, new);

    patch_add(patch, path, before, after);
}

static void git_apply(const char *folder, const char *direction)
{
    const char *argv[] = {"git", "apply", "--whitespace=nowarn", direction, "fix.patch", NULL};
    const char *envp[] = {"GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=/nonexistent", NULL};
    int status = -1;

    assert_true(g_spawn_sync(folder, (char **)argv, (char **)envp, G_SPAWN_SEARCH_PATH, NULL, NULL,
                             NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
}

static void git_applies_and_reverses_every_diff(G_GNUC_UNUSED void **state)
{
    static const char *const paths[] = {
        "plain.js",  "a b/c d.js", "ends ",       "\"quo'ted\".js", "déjà/vu.js", "caf\xe9.js",
        "tab\there", "new\nline",  "back\\slash", "b/a/x",          "-dash",      "x 2020-01-02",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree char *folder = g_dir_make_tmp("darn-patch-XXXXXX", NULL);

    for (int round = 0; round < 60; round++) {
        g_autoptr(GPtrArray) patch = patch_new();

        for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
            add_random_change(random, patch, paths[(i + round) % G_N_ELEMENTS(paths)]);

        g_autofree char *diff = patch_to_diff(patch);
        g_autofree char *display = patch_to_display(patch);
        g_autoptr(GBytes) text = text_of(diff);

        assert_true(g_utf8_validate(diff, -1, NULL) && g_utf8_validate(display, -1, NULL));
        file_put(folder, "fix.patch", text);
        EACH (const Change, change, patch)
            file_put(folder, change->path, change->before);
        git_apply(folder, "--no-reverse");
        EACH (const Change, change, patch)
            assert_file_holds(folder, change->path, change->after);
        git_apply(folder, "--reverse");
        EACH (const Change, change, patch)
            assert_file_holds(folder, change->path, change->before);
    }
    folder_remove(folder);
}

static void a_variant_keeps_every_byte(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GPtrArray) patch = patch_new();

    for (int i = 0; i < 50; i++)
        add_random_change(random, patch, "caf\xe9");

    g_autoptr(GVariant) variant = g_variant_ref_sink(patch_to_variant(patch));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(variant);
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PATCH_VARIANT), bytes, FALSE));
    g_autoptr(GPtrArray) copy = patch_from_variant(stored);

    assert_int_equal(copy->len, patch->len);
    for (guint i = 0; i < patch->len; i++) {
        const Change *change = patch->pdata[i], *copied = copy->pdata[i];

        assert_string_equal(copied->path, change->path);
        assert_true(g_bytes_equal(copied->before, change->before));
        assert_true(g_bytes_equal(copied->after, change->after));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_diff_has_three_lines_of_context),
        cmocka_unit_test(latin_1_is_binary_only_where_a_hunk_has_it),
        cmocka_unit_test(git_applies_and_reverses_every_diff),
        cmocka_unit_test(a_variant_keeps_every_byte),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
