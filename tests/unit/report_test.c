#include "unit.h"

#include "model/report.h"

static Report *full_report(void)
{
    Report *report = report_new();
    report->state = STATE_RED;
    report->phase = PHASE_SEARCHING;
    report->tests = (typeof(report->tests)){1, 2, 3, 4, 5, 6};
    report->search = (typeof(report->search)){7, 8, 9, 10, TRUE, report->search.tried};
    g_array_append_vals(report->search.tried, &(Attempt){"operator", 11}, 1);

    *report_add_failure(report) =
        (Failure){FAILURE_FLAKY, g_strdup("caf\xe9"), {NULL, 12, 13}, g_strdup("")};
    report_add_problem(report, "a.js", 14, 15, "odd");
    *report_add_suspect(report) = (Suspect){{g_strdup("b.js"), 16, 17},
                                            g_strdup("x++"),
                                            0.5,
                                            0.25,
                                            18,
                                            19,
                                            TRUE,
                                            FALSE,
                                            TRUE,
                                            0.75,
                                            0.125,
                                            FORMULA_JACCARD};
    report->testing = (Progress){21, 22, 23, 24};
    report->confirming = (Progress){25, 26, 27, 28};

    g_autoptr(GBytes) before = g_bytes_new_static("a\0<b", 4);
    g_autoptr(GBytes) after = g_bytes_new_static("a\0<=b", 5);
    Fix *fix = report_add_fix(report);
    *fix = (Fix){.id = g_strdup("a3f9"),
                 .description = g_strdup("widen"),
                 .partial = TRUE,
                 .repairs = g_strsplit("one,tw\xf6", ",", 0),
                 .patch = patch_new(),
                 .found_ms = 20};
    patch_add(fix->patch, "b.js", before, after);
    return report;
}

static void assert_full(const Report *report)
{
    g_autoptr(Report) model = full_report();
    assert_int_equal(report->state, STATE_RED);
    assert_int_equal(report->phase, PHASE_SEARCHING);
    assert_memory_equal(&report->tests, &model->tests, sizeof model->tests);
    assert_memory_equal(&report->search, &model->search, 5 * sizeof(guint));
    assert_string_equal(g_array_index(report->search.tried, Attempt, 0).family, "operator");

    const Failure *failure = report->failures->pdata[0];
    assert_int_equal(failure->kind, FAILURE_FLAKY);
    assert_string_equal(failure->test, "caf\xe9");
    assert_null(failure->place.file);
    assert_string_equal(failure->message, "");

    const Problem *problem = report->problems->pdata[0];
    assert_string_equal(problem->place.file, "a.js");
    assert_int_equal(problem->place.column, 15);

    const Suspect *suspect = report->suspects->pdata[0];
    assert_true(suspect->ochiai == 0.25 && suspect->passing == 19);
    assert_true(suspect->edited && !suspect->on_stack && suspect->hinted);
    assert_true(suspect->jaccard == 0.125 && suspect->formula == FORMULA_JACCARD);
    assert_memory_equal(&report->testing, &model->testing, sizeof model->testing);
    assert_memory_equal(&report->confirming, &model->confirming, sizeof model->confirming);

    const Fix *fix = report->fixes->pdata[0];
    assert_true(fix->partial && !fix->likely && fix->found_ms == 20);
    assert_string_equal(fix->repairs[1], "tw\xf6");
    assert_null(fix->evidence);
    const Change *change = fix->patch->pdata[0];
    assert_int_equal(g_bytes_get_size(change->after), 5);
    assert_memory_equal(g_bytes_get_data(change->after, NULL), "a\0<=b", 5);
}

static void test_a_copy_outlives_its_original(void **state G_GNUC_UNUSED)
{
    Report *original = full_report();
    g_autoptr(Report) copy = report_copy(original);
    report_unref(original);
    assert_full(copy);
}

static void test_round_trip(void **state G_GNUC_UNUSED)
{
    g_autoptr(Report) original = full_report();
    GBytes *bytes = report_serialize(original);
    g_autoptr(Report) report = report_deserialize(bytes);
    g_bytes_unref(bytes);
    assert_non_null(report);
    assert_full(report);
}

static void test_damage_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(Report) report = full_report();
    g_autoptr(GBytes) bytes = report_serialize(report);
    gsize size = g_bytes_get_size(bytes);
    for (gsize i = 0; i < size; i++) {
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, i);
        assert_null(report_deserialize(cut));

        guint8 *data = g_memdup2(g_bytes_get_data(bytes, NULL), size);
        data[i] ^= 1;
        g_autoptr(GBytes) flipped = g_bytes_new_take(data, size);
        assert_null(report_deserialize(flipped));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_copy_outlives_its_original),
        cmocka_unit_test(test_round_trip),
        cmocka_unit_test(test_damage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
