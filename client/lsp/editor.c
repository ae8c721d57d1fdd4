#include "client/lsp/editor.h"

#include "client/member.h"
#include "client/output.h"

#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, MAX_HEADER = 4096, MAX_MESSAGE_MB = 64, DECIMAL = 10 };

Editor editor = {.run_on_save = true, .ask_to_watch = true};

static struct {
    char *data;
    size_t used;
    size_t unwanted; /* what is still to come of a message that is too large */
} input;

/* The member at a path such as "window.workDoneProgress". */
static const json_t *dig(const json_t *object, const char *path)
{
    const size_t length = strcspn(path, ".");
    const json_t *member = json_object_getn(object, path, length);

    return path[length] ? dig(member, path + length + 1) : member;
}

const char *editor_meet(const json_t *params)
{
    static const char *const encodings[] = {
        [ENCODING_UTF16] = "utf-16", [ENCODING_UTF8] = "utf-8", [ENCODING_UTF32] = "utf-32"};
    const json_t *can = json_object_get(params, "capabilities");
    const json_t *offered = dig(can, "general.positionEncodings");

    if (lists(offered, encodings[ENCODING_UTF8]))
        editor.encoding = ENCODING_UTF8;
    else if (lists(offered, encodings[ENCODING_UTF32]))
        editor.encoding = ENCODING_UTF32;
    editor.takes_versions = json_is_true(dig(can, "workspace.workspaceEdit.documentChanges"));
    editor.shows_progress = json_is_true(dig(can, "window.workDoneProgress"));
    editor.shows_markdown = lists(dig(can, "textDocument.hover.contentFormat"), "markdown");
    editor.shows_documents = json_is_true(dig(can, "window.showDocument.support"));
    editor.refreshes_lenses = json_is_true(dig(can, "workspace.codeLens.refreshSupport"));
    editor.has_settings = json_is_true(dig(can, "workspace.configuration"));
    editor.wants_status = json_is_true(dig(params, "initializationOptions.status"));
    editor_configure(json_object_get(params, "initializationOptions"));
    return encodings[editor.encoding];
}

void editor_configure(const json_t *settings)
{
    static const struct {
        const char *name;
        bool *flag;
    } flags[] = {
        {"runOnOpen", &editor.run_on_open},
        {"runOnSave", &editor.run_on_save},
        {"runOnChange", &editor.run_on_change},
        {"askToWatch", &editor.ask_to_watch},
    };

    for (size_t i = 0; i < COUNT(flags); i++)
        if (json_is_boolean(json_object_get(settings, flags[i].name)))
            *flags[i].flag = member_flag(settings, flags[i].name);
}

/* The bytes of the first message and of its header; 0 if the header is not whole, or is bad. */
static size_t measure(size_t *header, json_t **error)
{
    static const char blank_line[] = "\r\n\r\n", field[] = "Content-Length:";
    const char *end = memmem(input.data, input.used, blank_line, strlen(blank_line));

    if (!end && input.used <= MAX_HEADER)
        return 0;
    *header = end ? (size_t)(end - input.data) + strlen(blank_line) : 0;

    AUTO_FREE char *fields = must(strndup(input.data, *header));
    const char *found = strcasestr(fields, field);
    const long long length = found ? strtoll(found + strlen(field), NULL, DECIMAL) : 0;

    if (length > 0)
        return *header + (size_t)length;
    error_set(error, RPC_INVALID_REQUEST,
              "a message needs a Content-Length; `darn lsp` is for editors to run");
    return 0;
}

static void discard(size_t size)
{
    const size_t here = MIN(size, input.used);

    input.unwanted = size - here;
    input.used -= here;
    memmove(input.data, input.data + here, input.used);
}

bool editor_read(void (*take)(json_t *message), json_t **error)
{
    input.data = must(realloc(input.data, input.used + READ_SIZE));

    const ssize_t count =
        TEMP_FAILURE_RETRY(read(STDIN_FILENO, input.data + input.used, READ_SIZE));

    input.used = count > 0 ? input.used + (size_t)count : 0;
    if (count <= 0)
        return false;
    discard(input.unwanted);
    for (size_t header, size; (size = measure(&header, error));) {
        if (size > (size_t)MAX_MESSAGE_MB << 20) {
            editor_show(MESSAGE_WARNING, "a file of over %d MiB is left alone", MAX_MESSAGE_MB);
            discard(size);
            continue;
        }
        if (size > input.used)
            break;

        json_auto_t *message = json_loadb(input.data + header, size - header, JSON_ALLOW_NUL, NULL);

        discard(size);
        take(message);
    }
    input.used = *error ? 0 : input.used;
    return !*error;
}

static void send_message(json_t *message)
{
    json_auto_t *owned = must(message);

    json_object_set_new(owned, "jsonrpc", json_string("2.0"));

    AUTO_FREE char *text = must(json_dumps(owned, JSON_COMPACT));

    printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
}

void editor_notify(const char *method, json_t *params)
{
    send_message(json_pack("{ss so}", "method", method, "params", params));
}

void editor_call(const char *method, json_t *params, Answered answered, void *data)
{
    static json_int_t last_id;

    calls_add(&editor.calls, ++last_id, answered, data);
    send_message(json_pack("{sI ss so*}", "id", last_id, "method", method, "params", params));
}

void editor_reply(json_t *id, json_t *result)
{
    send_message(json_pack("{sO so?}", "id", id, "result", result));
}

void editor_refuse(json_t *id, int code, const char *message)
{
    send_message(json_pack("{sO? s{si ss}}", "id", id, "error", "code", code, "message", message));
}

json_t *editor_message(MessageType type, const char *text)
{
    AUTO_FREE char *printable = output_printable(text);

    /* VS Code reads [text](command:...) in a message as a link that runs the command. */
    for (char *link = printable; (link = strstr(link, "]("));)
        link[1] = ' ';
    return must(json_pack("{si ss+}", "type", type, "message", "darn: ", printable));
}

void editor_show(MessageType type, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    AUTO_FREE char *text = format_list(pattern, arguments);
    va_end(arguments);
    editor_notify("window/showMessage", editor_message(type, text));
}

void editor_show_error(json_t *result, json_t *error, void *data)
{
    (void)result, (void)data;
    if (error)
        editor_show(MESSAGE_ERROR, "%s", member_text(error, "message"));
}
