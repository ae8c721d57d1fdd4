#include "explore/script.h"

#include <math.h>
#include <string.h>

#include "exec/runner.h"
#include "syntax/text.h"

GPtrArray *scripts_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
}

const char *value_kind(const json_t *value)
{
    static const char *const plain[] = {
        [JSON_ARRAY] = "list",  [JSON_STRING] = "string", [JSON_INTEGER] = "number",
        [JSON_REAL] = "number", [JSON_TRUE] = "boolean",  [JSON_FALSE] = "boolean",
        [JSON_NULL] = "null",
    };

    return value == NULL || json_is_object(value) ? runner_text(value, "is")
                                                  : plain[json_typeof(value)];
}

gboolean value_is(const json_t *value, const char *kinds)
{
    return text_among(text_of(value_kind(value)), kinds);
}

json_t *value_of_step(guint index)
{
    return json_pack("{ss si}", "is", "step", "index", index);
}

int value_step(const json_t *value)
{
    return json_is_object(value) && g_str_equal(value_kind(value), "step")
               ? (int)runner_number(value, "index")
               : -1;
}

typedef void (*Visitor)(json_t *value, gpointer data);

static void walk(const json_t *value, Visitor visit, gpointer data)
{
    const char *key;
    json_t *member;

    if (value == NULL)
        return;
    visit((json_t *)value, data);
    EACH_JSON (item, value)
        walk(item, visit, data);
    json_object_foreach ((json_t *)value, key, member)
        walk(member, visit, data);
}

static void note_bound(json_t *value, gpointer bound)
{
    *(gboolean *)bound |= value_step(value) >= 0;
}

gboolean value_is_bound(const json_t *value)
{
    gboolean bound = FALSE;

    walk(value, note_bound, &bound);
    return bound;
}

static void add_to_hash(json_t *value, gpointer data)
{
    Hash *hash = data;
    double number = json_number_value(value);
    const char *key;
    json_t *member;

    *hash = hash_add(*hash, json_typeof(value) + 8 * json_array_size(value));
    if (json_is_string(value))
        *hash = hash_add_string(*hash, json_string_value(value));
    if (json_is_number(value))
        *hash = hash_add_data(*hash, &number, sizeof number);
    json_object_foreach (value, key, member)
        *hash = hash_add_string(*hash, key);
}

Hash value_hash(const json_t *value)
{
    Hash hash = 0;

    walk(value, add_to_hash, &hash);
    return hash;
}

static void add_weight(json_t *value, gpointer data)
{
    double *weight = data;
    double number = json_number_value(value);

    *weight +=
        3 + json_is_true(value) + json_is_real(value) + (number < 0) + log2(1 + fabs(number));
    /* It is short, but makes a reader ask whether it matters. */
    *weight += json_is_null(value) ? 16 : 0;
    for (const char *at = json_string_value(value); at != NULL && *at != '\0'; at++)
        *weight += g_ascii_isalnum(*at) ? 1 : 1.25;
}

double value_weight(const json_t *value)
{
    double weight = 0;

    walk(value, add_weight, &weight);
    return weight;
}

gboolean script_is_odd(const Script *script)
{
    EACH_JSON (step, script)
        if (json_object_get(step, "odd") != NULL)
            return TRUE;
    return FALSE;
}

static int by_weight(const void *a, const void *b)
{
    double left = value_weight(*(Script *const *)a);
    double right = value_weight(*(Script *const *)b);

    return (left > right) - (left < right);
}

void scripts_sort(GPtrArray *scripts)
{
    g_ptr_array_sort(scripts, by_weight);
}

const char *step_name(const json_t *step)
{
    const json_t *path = json_object_get(json_object_get(step, "on"), "path");
    const char *last = json_string_value(json_array_get(path, json_array_size(path) - 1));

    return *runner_text(step, "name") != '\0' || last == NULL ? runner_text(step, "name") : last;
}

static void mark_step(json_t *value, gpointer used)
{
    if (value_step(value) >= 0)
        ((gboolean *)used)[value_step(value)] = TRUE;
}

void value_mark_steps(const json_t *value, gboolean *used)
{
    walk(value, mark_step, used);
}

/* Where each step has moved to; -1 if it is gone. */
typedef struct {
    int *places;
    gboolean dangles;
} Renumbering;

static void renumber(json_t *value, gpointer data)
{
    Renumbering *renumbering = data;

    if (value_step(value) < 0)
        return;

    int place = renumbering->places[value_step(value)];

    renumbering->dangles |= place < 0;
    json_integer_set(json_object_get(value, "index"), place);
}

Script *script_keep(const Script *script, const gboolean *kept)
{
    Script *copy = json_array();
    g_autofree int *places = g_new0(int, json_array_size(script) + 1);

    for (gsize i = 0; i < json_array_size(script); i++) {
        json_auto_t *step = kept[i] ? json_deep_copy(json_array_get(script, i)) : NULL;
        Renumbering renumbering = {places, step == NULL};

        if (step != NULL)
            walk(step, renumber, &renumbering);
        places[i] = renumbering.dangles ? -1 : (int)json_array_size(copy);
        if (!renumbering.dangles)
            json_array_append(copy, step);
    }
    return copy;
}

Script *script_bypass(const Script *script, guint step)
{
    int receiver = value_step(json_object_get(json_array_get(script, step), "on"));

    if (receiver < 0)
        return NULL;

    Script *copy = json_deep_copy(script);
    g_autofree int *places = g_new0(int, json_array_size(script));

    for (guint i = 0; i < json_array_size(script); i++)
        places[i] = i == step ? receiver : (int)(i - (i > step));
    json_array_remove(copy, step);
    walk(copy, renumber, &(Renumbering){places, FALSE});
    return copy;
}

Script *script_prefix(const Script *script, guint steps)
{
    Script *copy = json_array();

    for (gsize i = 0; i < MIN(steps, json_array_size(script)); i++)
        json_array_append_new(copy, json_deep_copy(json_array_get(script, i)));
    return copy;
}

/* Steps from `from` on move `by` places. */
typedef struct {
    int from, by;
} Move;

static void move_step(json_t *value, gpointer data)
{
    const Move *move = data;

    if (value_step(value) >= move->from)
        json_integer_set(json_object_get(value, "index"), value_step(value) + move->by);
}

void script_insert(Script *script, guint at, const Script *more)
{
    walk(script, move_step, &(Move){(int)at, (int)json_array_size(more)});
    for (gsize i = 0; i < json_array_size(more); i++) {
        json_t *step = json_deep_copy(json_array_get(more, i));

        walk(step, move_step, &(Move){0, (int)at});
        json_array_insert_new(script, at + i, step);
    }
}

static void add_sockets(GArray *sockets, Socket socket);

static void add_sockets_in(GArray *sockets, json_t *holder, guint step)
{
    const char *key;
    json_t *member;

    for (guint i = 0; i < json_array_size(holder); i++)
        add_sockets(sockets, (Socket){holder, NULL, i, step, NULL});
    json_object_foreach (holder, key, member)
        add_sockets(sockets, (Socket){holder, key, 0, step, NULL});
}

static void add_sockets(GArray *sockets, Socket socket)
{
    json_t *value = socket_get(&socket);
    json_t *content = json_object_get(value, "of");

    g_array_append_val(sockets, socket);
    if (json_object_get(value, "key") != NULL)
        add_sockets(sockets, (Socket){value, "key", 0, socket.step, NULL});
    if (json_is_array(value) || value_is(value, "record tuple"))
        add_sockets_in(sockets, content != NULL ? content : value, socket.step);
    else if (content != NULL)
        add_sockets(sockets, (Socket){value, "of", 0, socket.step, value});
}

GArray *script_sockets(Script *script)
{
    GArray *sockets = g_array_new(FALSE, FALSE, sizeof(Socket));

    for (guint i = 0; i < json_array_size(script); i++) {
        add_sockets_in(sockets, json_object_get(json_array_get(script, i), "args"), i);
        add_sockets_in(sockets, json_object_get(json_array_get(script, i), "with"), i);
    }
    return sockets;
}

json_t *socket_get(const Socket *socket)
{
    return socket->key != NULL ? json_object_get(socket->holder, socket->key)
                               : json_array_get(socket->holder, socket->index);
}

/* Takes the value. */
static json_t *fit(const json_t *owner, json_t *value)
{
    static const struct {
        const char *kinds;
        double most;
    } wholes[] = {{"byte", G_MAXINT8},
                  {"short", G_MAXINT16},
                  {"int", G_MAXINT32},
                  {"long bigint date", 9e15}};
    json_auto_t *given = value;
    const char *text = json_string_value(value);

    if (text != NULL && value_is(owner, "char"))
        return *text == '\0' || g_utf8_get_char(text) > G_MAXUINT16
                   ? json_string(" ")
                   : json_stringn(text, g_utf8_next_char(text) - text);
    for (gsize i = 0; json_is_number(value) && i < G_N_ELEMENTS(wholes); i++)
        if (value_is(owner, wholes[i].kinds))
            return json_integer(
                (json_int_t)CLAMP(json_number_value(value), -wholes[i].most - 1, wholes[i].most));
    return json_incref(value);
}

void socket_set(const Socket *socket, json_t *value)
{
    if (socket->key != NULL)
        json_object_set_new(socket->holder, socket->key, fit(socket->owner, value));
    else
        json_array_set_new(socket->holder, socket->index, value);
}
