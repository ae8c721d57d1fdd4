#include "scratch.h"

#include "workspace/power.h"

static void only_the_machines_own_battery_counts(void **state G_GNUC_UNUSED)
{
    assert_false(power_is_discharging("supply"));
    save("supply/AC/type", "Mains\n");
    save("supply/mouse/type", "Battery\n");
    save("supply/mouse/scope", "Device\n");
    save("supply/mouse/status", "Discharging\n");
    save("supply/BAT0/type", "Battery\n");
    save("supply/BAT0/status", "Not charging\n");
    assert_false(power_is_discharging("supply"));
    save("supply/BAT0/status", "Discharging\n");
    assert_true(power_is_discharging("supply"));
}

static void a_battery_only_ever_shortens_the_budget(void **state G_GNUC_UNUSED)
{
    save("supply/BAT0/type", "Battery\n");
    save("supply/BAT0/status", "Discharging\n");
    g_setenv("DARN_POWER_SUPPLY", "supply", TRUE);
    assert_int_equal(power_budget(&(Settings){.budget_seconds = 20, .battery_seconds = 3}),
                     3 * G_TIME_SPAN_SECOND);
    assert_int_equal(power_budget(&(Settings){.budget_seconds = 2, .battery_seconds = 3}),
                     2 * G_TIME_SPAN_SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_the_machines_own_battery_counts),
        SCRATCH_TEST(a_battery_only_ever_shortens_the_budget),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
