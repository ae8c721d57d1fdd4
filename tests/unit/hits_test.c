#include "unit.h"

#include "model/hits.h"

enum { PROBES = 300, ROUNDS = 200 };

static Hits *random_hits(GRand *random, gboolean *members)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(HitWord));
    double density = g_rand_double(random) / 20;

    for (guint32 index = 0; index * 32 < PROBES; index++) {
        HitWord word = {index, 0};

        for (guint32 bit = 0; bit < 32 && index * 32 + bit < PROBES; bit++) {
            members[index * 32 + bit] = g_rand_double(random) < density;
            word.bits |= (guint32)members[index * 32 + bit] << bit;
        }
        if (word.bits != 0)
            g_array_append_val(words, word);
    }

    g_autofree char *base64 =
        g_base64_encode((const guchar *)words->data, words->len * sizeof(HitWord));

    return hits_decode(base64);
}

static void sets_agree_with_plain_arrays(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint round = 0; round < ROUNDS; round++) {
        gboolean in_a[PROBES];
        gboolean in_b[PROBES];
        g_autoptr(GBytes) a = random_hits(random, in_a);
        g_autoptr(GBytes) b = random_hits(random, in_b);
        g_autoptr(GBytes) either = g_bytes_ref(a);
        g_autoptr(GBytes) only_a = hits_without(a, b);
        g_autoptr(GArray) dense_b = probe_set_new();
        guint32 probe;
        guint both = 0;

        hits_add(&either, b);
        for (HitCursor at = hits_walk(b); hits_next(&at, &probe);)
            probe_set_add(dense_b, probe, 1);

        g_autoptr(GBytes) shared = hits_among(a, dense_b);

        for (probe = 0; probe < PROBES; probe++) {
            assert_int_equal(hits_has(either, probe), in_a[probe] || in_b[probe]);
            assert_int_equal(hits_has(only_a, probe), in_a[probe] && !in_b[probe]);
            assert_int_equal(hits_has(shared, probe), in_a[probe] && in_b[probe]);
            both += in_a[probe] && in_b[probe];
        }
        assert_int_equal(hits_count(shared), both);
        assert_int_equal(hits_meet(a, b), both > 0);
        assert_int_equal(hits_within(a, dense_b), both == hits_count(a));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sets_agree_with_plain_arrays)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
