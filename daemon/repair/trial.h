/* Trials: single tests, run on candidates under limits scaled to how the tests usually run. */
#pragma once

#include "exec/pool.h"
#include "model/patch.h"
#include "repair/repair.h"

Pool *trial_pool(const Case *sought, const Test *test);

/* A test as the `screen` and `observe` requests take it. */
json_t *trial_new(const Test *test);

/* Whether a failing test ended in the code, and so says little of how much it does once mended. */
gboolean trial_crashed(const Test *test);

/* Whether a run of the test takes longer than getting a batch ready for it does. */
gboolean trial_is_long(const Test *test);

/* How long to wait for a trial before giving up on its runner. */
guint trial_patience_ms(const json_t *trial);

/* A request that readies a runner for this test. */
json_t *trial_warm_up(const Case *sought, const Test *test);

/* The test files that must be loaded with this test's. */
json_t *trial_support(const Case *sought, const Test *test);

/* The workspace with a patch applied, and with probes, so that fuel stops it if it loops. */
Scene *trial_scene(const Codebase *codebase, const Patch *patch);

/* Whether there is more to go by, for a failing test's limits, than how soon it gave up. */
gboolean trial_is_gauged(const Test *test);
