/* Call scripts: sequences of constructor, function and method calls, in no language.
 *
 * A script is the JSON that a runner is sent, as proto/scripts.md defines it. Whoever makes or
 * copies one may change it until it is shared; from then on any thread may read it. */
#pragma once

#include <jansson.h>

#include "model/hash.h"

typedef json_t Script; /* an array of steps */

/* The longest script that exploration makes. */
enum { SCRIPT_MAX_STEPS = 24 };

#define EACH_JSON(item, array) /* NOLINTBEGIN */                                   \
    for (json_t * item, *item##_index = NULL;                                      \
         (item = json_array_get((array), GPOINTER_TO_SIZE(item##_index))) != NULL; \
         item##_index = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_index) + 1)) /* NOLINTEND */

/* An array that owns a reference to each of its Scripts. */
GPtrArray *scripts_new(void);

void scripts_sort(GPtrArray *scripts); /* lightest first */

/* "null", "boolean", "number", "string", "list", or the value's own `is`. */
const char *value_kind(const json_t *value);
gboolean value_is(const json_t *value, const char *kinds); /* space-separated */

json_t *value_of_step(guint index);
int value_step(const json_t *value); /* -1 unless it is the result of a step */

/* Whether it uses the result of any step, and so means nothing in another script. */
gboolean value_is_bound(const json_t *value);

Hash value_hash(const json_t *value); /* of a script too */

/* How much there is to read, in a value or a script. Shrinking lowers it. */
double value_weight(const json_t *value);

/* Whether some value has been given another kind than its function is known to take. */
gboolean script_is_odd(const Script *script);

/* The method's name, or else the last name of what is called; "" if it has none. */
const char *step_name(const json_t *step);

/* Sets `used[i]` for each step whose result this value or step uses. */
void value_mark_steps(const json_t *value, gboolean *used);

/* A copy with the marked steps, less those that use the result of one that is not. */
Script *script_keep(const Script *script, const gboolean *kept);

/* A copy without one step, whose receiver stands in for its result, as for a method that returns
 * its own object. NULL if no step made that receiver. */
Script *script_bypass(const Script *script, guint step);

Script *script_prefix(const Script *script, guint steps);

/* Puts copies of the steps of `more` before step `at`. */
void script_insert(Script *script, guint at, const Script *more);

/* The place of one value among a script's arguments. */
typedef struct {
    json_t *holder;  /* an array or an object */
    const char *key; /* NULL in an array */
    guint index;
    guint step;
    json_t *owner; /* the value with an `is` whose content this is; or NULL */
} Socket;

/* Of Socket, outer values first. They hold until the script changes. */
GArray *script_sockets(Script *script);
json_t *socket_get(const Socket *socket);

/* Takes the value, and makes it fit its owner: a byte stays a byte. */
void socket_set(const Socket *socket, json_t *value);
