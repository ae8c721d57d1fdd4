/* The daemon's data as the JSON of proto/socket.md. Each result is a new reference. */
#pragma once

#include "workspace/workspace.h"

#include <jansson.h>

/* Any bytes as a string, or NULL as null. */
json_t *encode_text(const char *text);

json_t *encode_fix(const Fix *fix);
json_t *encode_suspects(const Report *report, Formula formula);
json_t *encode_checks(const GPtrArray *checks);
json_t *encode_workspace(const Workspace *workspace);
json_t *encode_report(const Workspace *workspace, const Report *report, gboolean timed_out);

/* The changes of behaviour that a report holds, accepted or not. */
json_t *encode_report_changes(const Report *report);

/* Such a list, sorted into `changes` and `accepted`. */
json_t *encode_changes(const Workspace *workspace, const json_t *changes);

/* The board's report as text, which is good until the loop does anything else. */
const char *encode_board(Workspace *workspace);
