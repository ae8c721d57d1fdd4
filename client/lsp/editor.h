/* The editor at the other end of standard input and output: what it can do, what its user has set,
 * and the framing of its messages. Functions take the references to the JSON that they send. */
#pragma once

#include "client/lsp/calls.h"
#include "client/outcome.h"

typedef enum { ENCODING_UTF16, ENCODING_UTF8, ENCODING_UTF32 } Encoding;

typedef struct {
    Encoding encoding; /* of the characters in a position */
    bool takes_versions, shows_progress, shows_markdown, shows_documents;
    bool refreshes_lenses, has_settings;
    bool wants_status; /* darn/status notifications */
    bool run_on_open, run_on_save, run_on_change, ask_to_watch;
    Call *calls;
} Editor;

extern Editor editor;

/* Takes in the parameters of `initialize`, and returns the name of the encoding that it chose. */
const char *editor_meet(const json_t *params);

/* Takes in the settings that `settings` has; the others stay. */
void editor_configure(const json_t *settings);

/* Reads once, and calls `take` for each message that is now whole, with NULL for one that is not
 * JSON. False at the end of the input, or with an error if the framing is broken. */
bool editor_read(void (*take)(json_t *message), json_t **error);

void editor_notify(const char *method, json_t *params);
void editor_call(const char *method, json_t *params, Answered answered, void *data);
void editor_reply(json_t *id, json_t *result); /* NULL stands for null; `id` is borrowed */
void editor_refuse(json_t *id, int code, const char *message);

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO } MessageType;

/* The parameters of window/showMessage, in which a user's text cannot become a link. */
json_t *editor_message(MessageType type, const char *text);
void editor_show(MessageType type, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* An Answered that shows the error, if there is one. */
void editor_show_error(json_t *result, json_t *error, void *data);
