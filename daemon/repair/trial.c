#include "repair/trial.h"

#include <string.h>

#include "exec/suite.h"
#include "model/each.h"

enum {
    LEAST_FUEL = 1000,
    CRASHED_FUEL = 2000, /* for a test that ended in the code, and so never got to its checks */
    MOST_BORROWED_FUEL = 500 * 1000,
    FUEL_MARGIN = 10,
    LEAST_MS = 60,
    TIME_MARGIN = 5,
    GRACE_MS = 250,
    LONG_MS = 250,

    /* A property that failed at its first input has a hundred more to go, and one that passed may
     * meet larger ones. */
    PROPERTY_FUEL = 100 * 1000,
    PROPERTY_MS = 100,
};

Pool *trial_pool(const Case *sought, const Test *test)
{
    return sought->pools->pdata[test->file->project];
}

static gboolean was_cut_short(const Test *test)
{
    g_autofree char *message = g_ascii_strdown(test->message, -1);

    return (test->flags & TEST_LOOPED) ||
           (test->ms > 500 && (strstr(message, "timeout") || strstr(message, "timed out")));
}

gboolean trial_crashed(const Test *test)
{
    return test->frames->len > 0 &&
           !g_str_equal(g_array_index(test->frames, Place, 0).file, test->file->path);
}

gboolean trial_is_gauged(const Test *test)
{
    EACH (const Test, other, test->file->tests)
        if (other->status == STATUS_PASSED)
            return TRUE;
    return was_cut_short(test);
}

gboolean trial_is_long(const Test *test)
{
    return test->ms > LONG_MS && !was_cut_short(test);
}

json_t *trial_new(const Test *test)
{
    gboolean fails = test->status == STATUS_FAILED;
    gboolean telling = !fails || !was_cut_short(test);
    double fuel = telling ? test->fuel : 0;
    double ms = telling ? test->ms : 0;

    /* A test that fails early has more to do once it is mended, perhaps as much as its neighbours.
     */
    if (fails) {
        fuel = MAX(fuel, telling && trial_crashed(test) ? CRASHED_FUEL : 0);
        EACH (const Test, other, test->file->tests) {
            gboolean counts = other->status == STATUS_PASSED;

            fuel = MAX(fuel, counts ? MIN(other->fuel / 4.0, MOST_BORROWED_FUEL) : 0);
            ms = MAX(ms, counts ? other->ms / 4 : 0);
        }
    }
    if (test->flags & TEST_PROPERTY) {
        fuel = MAX(fuel, PROPERTY_FUEL);
        ms = MAX(ms, PROPERTY_MS);
    }
    if (test->flags & TEST_ORDERED) {
        EACH (const Test, other, test->file->tests) {
            fuel += other->status == STATUS_PASSED ? other->fuel : 0;
            ms += other->status == STATUS_PASSED ? other->ms : 0;
        }
    }
    return json_pack("{s:o,s:o,s:I,s:I,s:b,s:b}", "file", runner_string(test->file->path), "test",
                     runner_string(test->name), "fuel",
                     (json_int_t)(LEAST_FUEL + FUEL_MARGIN * fuel), "ms",
                     (json_int_t)(LEAST_MS + TIME_MARGIN * ms), "fails", fails, "after",
                     (test->flags & TEST_ORDERED) != 0);
}

guint trial_patience_ms(const json_t *trial)
{
    return 3 * runner_number(trial, "ms") + GRACE_MS;
}

json_t *trial_support(const Case *sought, const Test *test)
{
    json_t *paths = json_array();

    EACH (const TestFile, file, sought->ledger->files)
        if (file->support && file->project == test->file->project)
            json_array_append_new(paths, runner_string(file->path));
    return paths;
}

json_t *trial_warm_up(const Case *sought, const Test *test)
{
    g_autoptr(GPtrArray) picks = picks_new();

    if (*test->name == '\0' || pool_project(trial_pool(sought, test))->slow)
        return NULL;
    picks_add_load(picks, test->file->path);
    if (!pool_project(trial_pool(sought, test))->isolated)
        picks_complete(picks, sought->ledger, test->file->project, FALSE);
    return suite_warm_up(picks);
}

Scene *trial_scene(const Codebase *codebase, const Patch *patch)
{
    Scene *scene = scene_over(codebase_probed_scene(codebase));

    EACH (const Change, change, patch) {
        g_autoptr(GBytes) text = codebase_instrument_patched(
            codebase, codebase_find(codebase, change->path), change->after);

        scene_put(scene, change->path, text);
    }
    return scene;
}
