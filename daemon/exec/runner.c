#include "exec/runner.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model/error.h"

enum {
    POSTED_PATIENCE_MS = 30 * 1000,
    LIMITS_EVERY_MS = 50,
    LONGEST_NAP_US = 3000,
    MAX_MESSAGE_BYTES = 64 << 20,
    KEPT_OUTPUT_BYTES = 600,
    CHUNK = 64 << 10,
};

struct Runner {
    Sandbox *sandbox;
    char *root;
    Version *disk; /* the workspace, when it was last followed */
    Version *shown;
    json_t *changed; /* the paths written since the last request */
    json_t *enclosed;
    GString *unsent;
    GString *received;
    gsize parsed;    /* how much of `received` */
    gsize partial;   /* how much of the rest is known to hold no line end */
    GString *output; /* the end of what it printed */
    guint posted;    /* answers to skip, the first being to `start` */
    gboolean started, needs_build, spent, output_ended;
};

Runner *runner_start(const SandboxSpec *spec, const char *start, Version *version, GError **error)
{
    Sandbox *sandbox = sandbox_start(spec, error);

    if (sandbox == NULL)
        return NULL;

    Runner *runner = g_new0(Runner, 1);

    runner->sandbox = sandbox;
    runner->root = g_strdup(spec->root);
    runner->disk = version_ref(version);
    runner->shown = version_ref(version);
    runner->changed = json_array();
    runner->enclosed = json_object();
    runner->unsent = g_string_new(NULL);
    runner->received = g_string_new(NULL);
    runner->output = g_string_new(NULL);
    runner_post(runner, json_loads(start, 0, NULL));
    runner->needs_build = TRUE;
    return runner;
}

void runner_free(Runner *runner)
{
    sandbox_free(runner->sandbox);
    g_free(runner->root);
    version_unref(runner->disk);
    version_unref(runner->shown);
    json_decref(runner->changed);
    json_decref(runner->enclosed);
    g_string_free(runner->unsent, TRUE);
    g_string_free(runner->received, TRUE);
    g_string_free(runner->output, TRUE);
    g_free(runner);
}

/* No content has this hash, so the next scene's is written. */
static void doubt_file(const File *before, const File *after, gpointer data)
{
    Runner *runner = data;
    File unknown = after != NULL ? *after : *before;

    unknown.hash = 0;
    version_set(&runner->shown, &unknown);
}

void runner_follow(Runner *runner, Version *disk)
{
    version_diff_writes(runner->disk, disk, doubt_file, runner);
    version_unref(runner->disk);
    runner->disk = version_ref(disk);
}

typedef struct {
    Runner *runner;
    const Scene *scene;
    GError *error;
} Showing;

static void show_file(const File *before, const File *after, gpointer data)
{
    Showing *showing = data;
    Runner *runner = showing->runner;
    const File *file = after != NULL ? after : before;
    g_autoptr(GBytes) content = NULL;

    if (showing->error != NULL)
        return;
    if (file->is_link || (before != NULL && before->is_link))
        fail(&showing->error, DARN_ERROR_STALE, "a link has changed since the runner started");
    else if (after != NULL)
        content = scene_read(showing->scene, after, runner->root, &showing->error);
    if (showing->error == NULL)
        sandbox_put(runner->sandbox, file->path, content, &showing->error);
    json_array_append_new(runner->changed, runner_string(file->path));
    runner->needs_build = TRUE;
}

gboolean runner_show(Runner *runner, const Scene *scene, GError **error)
{
    Showing showing = {runner, scene, NULL};

    version_diff(runner->shown, scene_version(scene), show_file, &showing);
    version_unref(runner->shown);
    runner->shown = version_ref(scene_version(scene));
    if (showing.error == NULL)
        return TRUE;
    runner->spent = TRUE;
    g_propagate_error(error, showing.error);
    return FALSE;
}

static void flush(Runner *runner)
{
    ssize_t sent = send(sandbox_channel(runner->sandbox), runner->unsent->str, runner->unsent->len,
                        MSG_NOSIGNAL);

    /* A runner that has gone is noticed when its channel is read. */
    if (sent >= 0 || errno != EAGAIN)
        g_string_erase(runner->unsent, 0, sent);
}

static int append_json(const char *text, size_t size, void *out)
{
    g_string_append_len(out, text, (gssize)size);
    return 0;
}

static void send_request(Runner *runner, json_t *request)
{
    if (runner->needs_build && !g_str_equal(runner_text(request, "op"), "check"))
        json_object_set_new(request, "build", json_true());
    if (json_array_size(runner->changed) > 0) {
        json_object_set_new(request, "changed", runner->changed);
        runner->changed = json_array();
    }
    json_object_update(request, runner->enclosed);
    json_object_clear(runner->enclosed);
    json_dump_callback(request, append_json, runner->unsent, JSON_COMPACT);
    json_decref(request);
    g_string_append_c(runner->unsent, '\n');
    sandbox_freeze(runner->sandbox, FALSE);
    flush(runner);
}

void runner_enclose(Runner *runner, const char *name, json_t *value)
{
    json_object_set_new(runner->enclosed, name, value);
}

void runner_post(Runner *runner, json_t *request)
{
    send_request(runner, request);
    runner->posted++;
}

/* Appends what a descriptor has ready. FALSE at its end. */
static gboolean read_into(GString *buffer, int fd)
{
    gsize size = buffer->len;

    g_string_set_size(buffer, size + CHUNK);

    ssize_t count = read(fd, buffer->str + size, CHUNK);

    g_string_truncate(buffer, size + MAX(count, 0));
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

static void drain_output(Runner *runner)
{
    runner->output_ended = !read_into(runner->output, sandbox_output(runner->sandbox));
    if (runner->output->len > KEPT_OUTPUT_BYTES)
        g_string_erase(runner->output, 0, (gssize)(runner->output->len - KEPT_OUTPUT_BYTES));
}

static gboolean report_death(Runner *runner, GError **error)
{
    g_autofree char *how = sandbox_describe_exit(runner->sandbox);

    drain_output(runner);
    g_strstrip(runner->output->str);
    return fail(error, DARN_ERROR_DIED, "the test process ended with %s%s%s", how,
                *runner->output->str != '\0' ? ":\n" : "", runner->output->str);
}

/* Waits a little for the runner, and moves whatever bytes are ready. */
static gboolean exchange(Runner *runner, const Budget *budget, GError **error)
{
    struct pollfd watched[] = {
        {sandbox_channel(runner->sandbox), POLLIN | (runner->unsent->len > 0 ? POLLOUT : 0), 0},
        {runner->output_ended ? -1 : sandbox_output(runner->sandbox), POLLIN, 0},
        {cancel_fd(budget->cancel), POLLIN, 0},
    };
    gint64 left_ms = (budget->deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND + 1;

    poll(watched, G_N_ELEMENTS(watched),
         budget->deadline != 0 ? CLAMP(left_ms, 0, LIMITS_EVERY_MS) : LIMITS_EVERY_MS);
    if (watched[1].revents != 0)
        drain_output(runner);
    if (watched[0].revents & POLLOUT)
        flush(runner);
    if ((watched[0].revents & ~POLLOUT) == 0)
        return TRUE;

    g_string_erase(runner->received, 0, (gssize)runner->parsed);
    runner->parsed = 0;
    if (runner->received->len > MAX_MESSAGE_BYTES)
        return fail(error, DARN_ERROR_LIMIT, "the test process sent a message of over %d MiB",
                    MAX_MESSAGE_BYTES >> 20);
    return read_into(runner->received, watched[0].fd) || report_death(runner, error);
}

static json_t *next_message(Runner *runner)
{
    for (;;) {
        const char *line = runner->received->str + runner->parsed;
        gsize rest = runner->received->len - runner->parsed;
        const char *end = memchr(line + runner->partial, '\n', rest - runner->partial);

        runner->partial = end == NULL ? rest : 0;
        if (end == NULL)
            return NULL;
        runner->parsed += end - line + 1;

        /* A test can write to the channel too. What is not a message is passed over. */
        json_t *message = json_loadb(line, end - line, 0, NULL);

        if (message != NULL)
            return message;
    }
}

static json_t *refusal(json_t *message, GError **error)
{
    json_t *frame = json_array_get(json_object_get(message, "frames"), 0);
    const char *text = runner_text(message, "message");

    if (g_str_equal(runner_text(message, "kind"), "missing"))
        fail(error, DARN_ERROR_NOT_FOUND, "%s", text);
    else if (frame != NULL)
        fail(error, DARN_ERROR_BROKEN, "%s:%u:%u: %s", runner_text(frame, "file"),
             runner_number(frame, "line"), runner_number(frame, "column"), text);
    else
        fail(error, DARN_ERROR_BROKEN, "%s", text);
    return NULL;
}

/* Waking for each event costs the runner more than a test does. So while events come thick and fast
 * they are left to gather, for a small part of the time that the request has already taken. */
static void nap(const Runner *runner, gint64 elapsed, gint64 silence)
{
    if (silence < LONGEST_NAP_US && runner->unsent->len == 0)
        g_usleep(MIN(elapsed / 30, LONGEST_NAP_US));
}

/* Hears events up to the last of one answer, and returns that. */
static json_t *await(Runner *runner, RunnerListener listener, gpointer data, guint usual_ms,
                     const Budget *budget, GError **error)
{
    gint64 began = g_get_monotonic_time();
    gint64 heard = began;
    gint64 checked = heard;
    guint patience_ms = usual_ms;

    for (;;) {
        json_auto_t *message = next_message(runner);
        gint64 now = g_get_monotonic_time();

        if (message != NULL) {
            const char *event = runner_text(message, "event");

            if (g_str_equal(event, "done") || g_str_equal(event, "error"))
                return json_incref(message);
            patience_ms = listener != NULL ? listener(event, message, data) : 0;
            patience_ms = patience_ms != 0 ? patience_ms : usual_ms;
            heard = now;
            continue;
        }
        if (budget_spent(budget) || patience_ms == RUNNER_GIVE_UP) {
            fail(error, DARN_ERROR_CANCELLED, "stopped");
            return NULL;
        }
        if (now - heard > patience_ms * G_TIME_SPAN_MILLISECOND) {
            fail(error, DARN_ERROR_TIMEOUT, "did not finish in %.1f s", patience_ms / 1000.0);
            return NULL;
        }
        if (now - checked > LIMITS_EVERY_MS * G_TIME_SPAN_MILLISECOND) {
            checked = now;
            if (!sandbox_check_limits(runner->sandbox, error))
                return NULL;
        }
        nap(runner, now - began, now - heard);
        if (!exchange(runner, budget, error))
            return NULL;
    }
}

static gboolean is_done(Runner *runner, const json_t *answer)
{
    runner->spent |= json_is_true(json_object_get(answer, "spent"));
    return g_str_equal(runner_text(answer, "event"), "done");
}

gboolean runner_settle(Runner *runner, const Budget *budget, GError **error)
{
    while (runner->posted > 0) {
        guint patience_ms = runner->started ? POSTED_PATIENCE_MS : RUNNER_PATIENCE_MS;
        json_auto_t *answer = await(runner, NULL, NULL, patience_ms, budget, error);

        if (answer == NULL) {
            runner->spent |= !budget_spent(budget);
            if (!runner->started)
                g_prefix_error(error, "the test framework did not start: ");
            return FALSE;
        }
        if (!is_done(runner, answer) && !runner->started) {
            runner->spent = TRUE;
            return refusal(answer, error) != NULL;
        }
        runner->started = TRUE;
        runner->posted--;
    }
    return TRUE;
}

json_t *runner_call(Runner *runner, json_t *request, RunnerListener listener, gpointer data,
                    const Budget *budget, GError **error)
{
    g_autofree char *op = g_strdup(runner_text(request, "op"));
    gint64 started = g_get_monotonic_time();

    send_request(runner, request);

    json_auto_t *answer = await(runner, listener, data, RUNNER_PATIENCE_MS, budget, error);

    g_debug("%s took %.1f ms", op, (double)(g_get_monotonic_time() - started) / 1000);

    if (answer == NULL) {
        runner->spent = TRUE;
        return NULL;
    }
    if (!is_done(runner, answer))
        return refusal(answer, error);
    runner->needs_build = FALSE;
    return json_incref(answer);
}

gboolean runner_is_spent(const Runner *runner)
{
    return runner->spent;
}

void runner_spend(Runner *runner)
{
    runner->spent = TRUE;
}

Sandbox *runner_sandbox(const Runner *runner)
{
    return runner->sandbox;
}

json_t *runner_string(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);

    return json_string_nocheck(text);
}

const char *runner_text(const json_t *message, const char *member)
{
    const char *text = json_string_value(json_object_get(message, member));

    return text != NULL ? text : "";
}

guint runner_number(const json_t *message, const char *member)
{
    double number = json_number_value(json_object_get(message, member));

    return (guint)CLAMP(number, 0, G_MAXINT32);
}
