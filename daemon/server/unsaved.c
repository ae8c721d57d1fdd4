#include "server/unsaved.h"

#include "model/error.h"
#include "model/path.h"
#include "server/encode.h"

#include <string.h>

static gboolean lay_text(Version **version, const char *path, const json_t *value, GError **error)
{
    const File *saved = version_find(*version, path);

    if (!path_is_plain(path))
        return fail(error, DARN_ERROR_INVALID,
                    "`%.200s` must be a path from the workspace's root, without `.` or `..`", path);
    if (saved && saved->is_link)
        return fail(error, DARN_ERROR_INVALID, "%s is a symbolic link; name its target", path);

    char *text = protocol_unpack_bytes(value);

    if (!text)
        return fail(error, DARN_ERROR_INVALID, "the text of %s must be a string or bytes", path);

    const gsize size = strlen(text);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, size);

    version_set(version, &(File){.path = path,
                                 .hash = hash_bytes(bytes),
                                 .size = size,
                                 .is_executable = saved && saved->is_executable,
                                 .unsaved = bytes});
    return TRUE;
}

static Version *lay_texts(const Request *request, GError **error)
{
    const Workspace *workspace = request->workspace;
    const char *path = NULL;
    json_t *value = NULL;

    if (workspace->failure || workspace->subject.mode == MODE_UNWATCHED) {
        fail(error, DARN_ERROR_FAILED, "%s",
             workspace->failure ? workspace->failure->message : "the folder is no longer watched");
        return NULL;
    }

    g_autoptr(Version) version = version_ref(workspace->subject.version);

    json_object_foreach (request->params.texts, path, value)
        if (!lay_text(&version, path, value, error))
            return NULL;
    return g_steal_pointer(&version);
}

static void refuse_overtaken(Request *request)
{
    request_refuse(request, RPC_STALE, "a save or a newer check has overtaken this one");
}

/* A job may have met a save that the watcher has yet to report. */
static void reply_if_current(Request *request)
{
    if (version_digest(request->version) == version_digest(request->workspace->subject.version))
        request_reply(request, encode_report(request->workspace, request->report, FALSE));
    else
        refuse_overtaken(request);
}

static void on_report(Report *report, gpointer data)
{
    Request *request = data;

    if (!report) {
        refuse_overtaken(request);
    } else if (report->phase == PHASE_IDLE) {
        request->report = report_ref(report);
        request_await(request, UNTIL_NOW, reply_if_current);
    } else if (request->params.progress) {
        client_send_report(request->client, NOTIFICATION_PROGRESS, request->workspace, report);
    }
}

static void rehearse(Request *request)
{
    const Params *params = &request->params;
    const gboolean has_timeout = (params->given & PARAM_TIMEOUT) != 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(Version) version = lay_texts(request, &error);
    Job job = {
        .kind = has_timeout ? JOB_REPAIR : JOB_SAVE,
        .version = version,
        .first = params->first,
        .started = request->arrived,
        .deadline = has_timeout ? request->arrived + params->timeout : 0,
    };

    if (!version) {
        request_fail(request, error);
        return;
    }
    request->version = version_ref(request->workspace->subject.version);
    rehearsal_start(workspace_rehearsal(request->workspace), &job, on_report, request);
}

void unsaved_start_check(Request *request)
{
    request_await(request, UNTIL_NOW, rehearse);
}
