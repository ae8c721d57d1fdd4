#include "texts.h"

#include "model/diff.h"
#include "model/merge.h"

enum { SHORT = 24 };

/* Checks that the hunks turn `old` into `new`, and returns how many edits they make. */
static guint check_script(const Hash *old, guint old_count, const Hash *new, guint new_count)
{
    g_autoptr(GArray) hunks = diff_sequences(old, old_count, new, new_count);
    guint x = 0, y = 0, edits = 0;

    for (guint i = 0; i <= hunks->len; i++) {
        const Hunk end = {old_count, old_count, new_count, new_count};
        const Hunk hunk = i < hunks->len ? g_array_index(hunks, Hunk, i) : end;

        assert_true(hunk.old_start >= x && hunk.new_start >= y);
        assert_true(i == 0 || i == hunks->len || hunk.old_start > x);
        assert_int_equal(hunk.old_start - x, hunk.new_start - y);
        assert_memory_equal(old + x, new + y, (hunk.old_start - x) * sizeof(Hash));
        edits += hunk.old_end - hunk.old_start + hunk.new_end - hunk.new_start;
        x = hunk.old_end;
        y = hunk.new_end;
    }
    return edits;
}

static guint fewest_edits(const Hash *old, guint old_count, const Hash *new, guint new_count)
{
    guint common[SHORT + 1][SHORT + 1] = {{0}};

    for (guint x = 1; x <= old_count; x++)
        for (guint y = 1; y <= new_count; y++)
            common[x][y] = old[x - 1] == new[y - 1] ? common[x - 1][y - 1] + 1
                                                    : MAX(common[x - 1][y], common[x][y - 1]);
    return old_count + new_count - 2 * common[old_count][new_count];
}

static Hash *random_items(GRand *random, guint count, int kinds)
{
    Hash *items = g_new(Hash, count + 1);

    for (guint i = 0; i < count; i++)
        items[i] = (Hash)g_rand_int_range(random, 0, kinds);
    return items;
}

static void scripts_are_shortest(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 5000; round++) {
        const guint old_count = g_rand_int(random) % SHORT, new_count = g_rand_int(random) % SHORT;
        g_autofree Hash *old = random_items(random, old_count, 2 + round % 5);
        g_autofree Hash *new = random_items(random, new_count, 2 + round % 5);

        assert_int_equal(check_script(old, old_count, new, new_count),
                         fewest_edits(old, old_count, new, new_count));
    }
}

static void many_scattered_edits_stay_apart(G_GNUC_UNUSED void **state)
{
    const guint count = 30000;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree Hash *old = random_items(random, count, G_MAXINT);
    g_autofree Hash *new = g_memdup2(old, count * sizeof(Hash));

    for (guint i = 0; i < count; i += 10)
        new[i] = ~old[i];
    assert_int_equal(check_script(old, count, new, count), 2 * count / 10);
}

static void unrelated_sides_still_give_a_script(G_GNUC_UNUSED void **state)
{
    const guint count = 200000;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree Hash *old = random_items(random, count, 50);
    g_autofree Hash *new = random_items(random, count, 50);

    assert_in_range(check_script(old, count, new, count), count, 2 * count);
}

static void merges_or_names_the_conflict(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *base, *ours, *theirs, *merged;
        guint conflict;
    } cases[] = {
        {"a\nb\nc\n", "a\nb\nc\n", "a\nB\nc\n", "a\nB\nc\n", 0},
        {"a\nb\nc\n", "A\nb\nC\n", "a\nB\nc\n", "A\nB\nC\n", 0},
        {"a\nb\nc\n", "x\na\nB\nc\n", "a\nB\nc\n", "x\na\nB\nc\n", 0},
        {"a\nb\n", "a\nx\nb\ny\n", "a\nB\n", "a\nx\nB\ny\n", 0},
        {"a\nb\n", "a\nB\n", "a\nx\nb\n", "a\nx\nB\n", 0},
        {"a\r\nb", "A\r\nb", "a\r\nB", "A\r\nB", 0},
        {"a\nb\n", "b\n", "a\n", "", 0},
        {"a\nb\nc\n", "x\ny\na\nb\nZ\n", "a\nb\nC\n", NULL, 5},
        {"a\nb\nc\n", "a\nc\n", "a\nB\nc\n", NULL, 2},
        {"a\nb\n", "a\nx\nb\n", "a\ny\nb\n", NULL, 2},
        {"a\n", "a\nx\n", "a", NULL, 2},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) base = text_of(cases[i].base);
        g_autoptr(GBytes) ours = text_of(cases[i].ours);
        g_autoptr(GBytes) theirs = text_of(cases[i].theirs);
        g_autoptr(GBytes) expected = cases[i].merged ? text_of(cases[i].merged) : NULL;
        guint conflict = 0;
        g_autoptr(GBytes) merged = merge_texts(base, ours, theirs, &conflict);

        if (expected ? !merged || !g_bytes_equal(merged, expected)
                     : merged || conflict != cases[i].conflict)
            fail_msg("case %zu", i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_are_shortest),
        cmocka_unit_test(many_scattered_edits_stay_apart),
        cmocka_unit_test(unrelated_sides_still_give_a_script),
        cmocka_unit_test(merges_or_names_the_conflict),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
