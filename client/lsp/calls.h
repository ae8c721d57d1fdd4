/* Requests that the language server has sent, to the editor or the daemon, and that await answers.
 */
#pragma once

#include <jansson.h>

/* One of `result` and `error` is NULL, and the other is borrowed. */
typedef void (*Answered)(json_t *result, json_t *error, void *data);

typedef struct Call Call;

/* `answered` may be NULL. */
void calls_add(Call **calls, json_int_t id, Answered answered, void *data);

/* Hands a response to its call, if there is one. */
void calls_answer(Call **calls, const json_t *response);

void calls_fail_all(Call **calls, json_t *error);
