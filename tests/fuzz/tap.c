/* What a C test program prints, as TAP or as cmocka's report. */
#include "tests/fuzz/fuzz.h"

#include "lang/c/runner/outcome.h"

static void fuzz(const GString *input)
{
    Entry entry = {.passes = "", .fails = "", .skip_status = -1};
    Subject subject = {&entry, .printed = (GString *)input};
    const int failure = 1 << 8;

    console = &(Console){0};
    g_assert_cmpint(outcome_of_run(&subject, failure), ==, OUTCOME_FAILED);
    if (g_str_has_prefix(input->str, "Bail out!"))
        g_assert_cmpint(outcome_of_run(&subject, 0), !=, OUTCOME_PASSED);
    subject.has_cases = TRUE;
    if (outcome_of_run(&subject, 0) == OUTCOME_PASSED)
        g_assert_nonnull(strstr(input->str, " OK "));
    outcome_progress(input->str, failure);
}
