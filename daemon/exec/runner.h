/* A runner in its sandbox, and the daemon's end of proto/runner.md. One thread at a time. */
#pragma once

#include <jansson.h>

#include "exec/budget.h"
#include "exec/sandbox.h"
#include "exec/scene.h"

typedef struct Runner Runner;

/* The usual wait for an event, which is meant for starting, building and loading. */
enum { RUNNER_PATIENCE_MS = 120 * 1000 };

/* Returns before the runner is ready. `version` is what the workspace holds now. */
Runner *runner_start(const SandboxSpec *spec, const char *start, Version *version, GError **error);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Takes in what the workspace holds now. The runner may have read any text that a file has had
 * meanwhile, so the next runner_show() writes each such file, even one that is as it was. */
void runner_follow(Runner *runner, Version *disk);

/* Brings the sandbox's files in step with a scene. */
gboolean runner_show(Runner *runner, const Scene *scene, GError **error);

/* Hears an event, and returns how many milliseconds to wait for the next; 0 for the usual. */
typedef guint (*RunnerListener)(const char *event, json_t *message, gpointer data);
#define RUNNER_GIVE_UP G_MAXUINT /* from a listener: as if the budget were spent */

/* Sends a request, which it takes, and returns the `done` event. `listener` may be NULL.
 *
 * DARN_ERROR_BROKEN and DARN_ERROR_NOT_FOUND are the runner's own refusals. After
 * DARN_ERROR_CANCELLED (the budget is spent), _TIMEOUT, _LIMIT or _DIED it is spent. */
json_t *runner_call(Runner *runner, json_t *request, RunnerListener listener, gpointer data,
                    const Budget *budget, GError **error);

/* Has the next request carry one more member, unless `value` is NULL. Takes the value. */
void runner_enclose(Runner *runner, const char *name, json_t *value);

/* Sends a request whose answer nobody needs. */
void runner_post(Runner *runner, json_t *request);

/* Waits until the runner has started and has answered all that was posted. Being cancelled does
 * it no harm. */
gboolean runner_settle(Runner *runner, const Budget *budget, GError **error);

/* Whether it can take no more requests. */
gboolean runner_is_spent(const Runner *runner);
void runner_spend(Runner *runner);

Sandbox *runner_sandbox(const Runner *runner);

/* A string for a message, from any bytes. */
json_t *runner_string(const char *bytes);

/* A string member of a message; "" if there is none. */
const char *runner_text(const json_t *message, const char *member);
guint runner_number(const json_t *message, const char *member);
