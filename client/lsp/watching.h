/* Finding the workspace of each file, following its reports, and the user's consent to watch it.
 *
 * Nothing here runs the code of a folder that is not watched. */
#pragma once

#include "client/lsp/documents.h"
#include "client/lsp/folders.h"

/* Adds one of the editor's workspace folders. Only projects in or around those are asked about. */
void watching_add_scope(const char *uri);

/* For a document that has just been opened. */
void watching_open(const Document *document);

/* Asks again where a document belongs, unless that is known to be watched. The daemon sends no word
 * of saves in other folders, nor of a new workspace. `document` may be NULL. */
void watching_look_again(const Document *document);

/* Calls `next` once the daemon has said which workspace each file is in. One call waits at most. */
void watching_then(void (*next)(const json_t *params), const json_t *params);

/* The daemon has come, gone, or sent a report. */
void watching_connected(void);
void watching_lost(void);
void watching_take_report(json_t *report);

/* Asks the user whether to watch a folder, and does so if they agree. */
void watching_ask(Folder *folder);
void watching_begin(const char *dir);

/* With runOnSave off, folders are paused. This brings them in step with that setting. */
void watching_follow_settings(void);
