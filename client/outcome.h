/* How a command ends: an exit status, or an error.
 *
 * An error is a JSON-RPC error object, `{code, message}`, whether the daemon or the client found
 * it. Functions that can fail take `json_t **error` last. */
#pragma once

#include "client/memory.h"
#include "proto/protocol.h"

#include <stdbool.h>

typedef enum {
    EXIT_GREEN,   /* success, or the tests pass */
    EXIT_RED,     /* red, broken, or nothing found */
    EXIT_TROUBLE, /* could not do the job */
} ExitStatus;

/* Sets *error and returns false. The message names the cause, then the next step. */
bool error_set(json_t **error, RpcCode code, const char *pattern, ...) PRINTF_LIKE(3, 4);

RpcCode error_code(const json_t *error);

/* Prints the error, as text on standard error or as JSON on standard output. */
ExitStatus error_report(const json_t *error, bool as_json);

/* What a report's state means for the shell. */
ExitStatus outcome_of_report(const json_t *report);

/* For a command that lists the report's `member`: to have listed something is a success. */
ExitStatus outcome_of_listing(const json_t *report, const char *member);
