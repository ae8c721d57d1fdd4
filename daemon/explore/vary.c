#include "explore/vary.h"

#include <math.h>
#include <string.h>

#include "exec/runner.h"

enum { MOST_REMEMBERED = 64, LONGEST_STRING = 4000, LONGEST_LIST = 40, LONGEST_STUDIED = 200 };

#define PICK(muse, array) (array)[muse_below(muse, G_N_ELEMENTS(array))]

void muse_init(Muse *muse)
{
    *muse = (Muse){g_rand_new_with_seed(1), lexicon_new(), json_object(), json_array()};
}

void muse_clear(Muse *muse)
{
    g_rand_free(muse->chance);
    lexicon_free(muse->lexicon);
    json_decref(muse->members);
    json_decref(muse->strings);
}

guint muse_below(const Muse *muse, gsize limit)
{
    return limit > 1 ? g_rand_int_range(muse->chance, 0, (int)limit) : 0;
}

gboolean muse_one_in(const Muse *muse, guint odds)
{
    return muse_below(muse, odds) == 0;
}

json_t *muse_pick(const Muse *muse, const json_t *array)
{
    return json_array_get(array, muse_below(muse, json_array_size(array)));
}

void muse_remember(const Muse *muse, json_t *array, json_t *value)
{
    EACH_JSON (known, array)
        if (json_equal(known, value))
            return;
    if (json_array_size(array) < MOST_REMEMBERED)
        json_array_append(array, value);
    else
        json_array_set(array, muse_below(muse, MOST_REMEMBERED), value);
}

void muse_study(Muse *muse, Script *script)
{
    g_autoptr(GArray) sockets = script_sockets(script);

    for (guint i = 0; i < sockets->len; i++) {
        const Socket *socket = &g_array_index(sockets, Socket, i);
        json_t *value = socket_get(socket);

        if (json_is_string(value) && json_string_length(value) < LONGEST_STUDIED)
            muse_remember(muse, muse->strings, value);
        if (socket->key == NULL || socket->owner != NULL || value_is_bound(value))
            continue;
        if (json_object_get(muse->members, socket->key) == NULL)
            json_object_set_new(muse->members, socket->key, json_array());
        muse_remember(muse, json_object_get(muse->members, socket->key), value);
    }
}

static gboolean is_wanting(const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);

    return text != NULL && strstr(text, "\"wanted\"") != NULL;
}

void muse_study_samples(Muse *muse, json_t *samples)
{
    json_auto_t *script = json_pack("[{sO}]", "args", samples);

    /* An object that a sample wants is only made when the whole sample is used. */
    if (script != NULL && !is_wanting(samples))
        muse_study(muse, script);
}

static json_t *number_value(double number)
{
    return number == trunc(number) && fabs(number) < 9e15 ? json_integer((json_int_t)number)
                                                          : json_real(CLAMP(number, -1e300, 1e300));
}

static double near_constant(const Muse *muse, double otherwise)
{
    static const double offsets[] = {0, 0, 1, -1};
    const char *text = lexicon_pick(muse->lexicon, LEXEME_NUMBER, muse->chance);
    double number = text != NULL ? g_ascii_strtod(text, NULL) : otherwise;

    return (muse_one_in(muse, 8) ? -number : number) + PICK(muse, offsets);
}

/* As where two arguments must be equal, or an index at the end of a list. */
static double near_sibling(const Muse *muse, const GArray *sockets, double otherwise)
{
    static const double offsets[] = {0, 0, 0, 1, -1};
    const json_t *other =
        socket_get(&g_array_index(sockets, Socket, muse_below(muse, sockets->len)));
    double number = json_is_number(other)   ? json_number_value(other)
                    : json_is_string(other) ? (double)json_string_length(other)
                    : json_is_array(other)  ? (double)json_array_size(other)
                                            : otherwise;

    return number + PICK(muse, offsets);
}

static json_t *vary_number(const Muse *muse, const GArray *sockets, const Socket *socket)
{
    static const double usual[] = {0, 1, -1, 2, 3, 10, 100, 255, 1000};
    static const double extreme[] = {G_MAXINT32, G_MININT32, G_MAXUINT16 + 1};
    static const double fractions[] = {0.5, -0.5, 0.25, 0.75};
    const json_t *value = socket_get(socket);
    double number = json_number_value(value);
    gboolean whole = json_is_integer(value) && !value_is(socket->owner, "double float");
    double step = (muse_one_in(muse, 2) ? 1 : -1) * (double)(1 << muse_below(muse, 8));
    double choices[] = {
        number + (step > 0 ? 1 : -1),
        number + step,
        muse_one_in(muse, 2) ? number * 2 : number / 2,
        muse_one_in(muse, 2) ? -number : number * 10,
        muse_one_in(muse, 16) ? PICK(muse, extreme) : PICK(muse, usual),
        (double)muse_below(muse, 24) - 4,
        near_constant(muse, number),
        near_constant(muse, number),
        near_sibling(muse, sockets, number),
        whole ? muse_below(muse, 3000) : number + PICK(muse, fractions),
    };
    double chosen = PICK(muse, choices);

    return number_value(whole ? trunc(chosen) : chosen);
}

static const char *any_token(const Muse *muse)
{
    static const char *const usual[] = {"a", "b",  "Z", "0", "7", " ",  " ", "\n", "\n", "\t", "-",
                                        "_", ".",  ",", "/", "=", "\\", "'", "\"", "é",  "😷",  "10",
                                        "&", "\r", "[", "]", "%", "<",  ":", "ab", "A",  "  "};
    const char *word =
        muse_one_in(muse, 3) ? NULL : lexicon_pick(muse->lexicon, LEXEME_STRING, muse->chance);

    return word != NULL ? word : PICK(muse, usual);
}

/* An offset between two characters, often at an end or at the start of a line. */
static gsize any_offset(const Muse *muse, const char *text)
{
    gsize length = strlen(text);
    gsize offset = muse_below(muse, length + 1);

    if (muse_one_in(muse, 4))
        return muse_one_in(muse, 2) ? 0 : length;
    if (muse_one_in(muse, 5))
        return offset + strcspn(text + offset, "\n") + (strchr(text + offset, '\n') != NULL);
    while (offset > 0 && (text[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

static json_t *vary_string(const Muse *muse, const char *text)
{
    const char *studied = json_string_value(muse_pick(muse, muse->strings));
    const char *other = studied != NULL ? studied : text;
    gsize start = any_offset(muse, text);
    gsize next = text[start] != '\0' ? (gsize)(g_utf8_next_char(text + start) - text) : start;
    gsize end = muse_one_in(muse, 2) ? next : start + any_offset(muse, text + start);
    g_autofree char *run = g_strndup(text + start, end - start);
    g_autofree char *twice = g_strconcat(run, run, muse_one_in(muse, 3) ? run : "", NULL);
    g_autofree char *recased =
        muse_one_in(muse, 2) ? g_ascii_strup(run, -1) : g_ascii_strdown(run, -1);
    const char *token = any_token(muse);
    g_autofree char *tokens = g_strconcat(token, muse_one_in(muse, 2) ? token : "", token, NULL);
    const struct {
        gsize start, end;
        const char *text;
    } splices[] = {
        {start, start, token},     {start, start, token},
        {start, start, tokens},    {start, next, token},
        {start, end, token},       {start, end, ""},
        {start, next, ""},         {start, end, twice},
        {start, end, recased},     {0, strlen(text), token},
        {start, start, other},     {start, strlen(text), other + any_offset(muse, other)},
        {start, strlen(text), ""},
    };
    guint chosen = muse_below(muse, G_N_ELEMENTS(splices));
    g_autofree char *head = g_strndup(text, splices[chosen].start);
    g_autofree char *joined =
        g_strconcat(head, splices[chosen].text, text + splices[chosen].end, NULL);

    return strlen(joined) <= LONGEST_STRING ? json_string(joined) : NULL;
}

/* Some run of letters and digits; empty if there is none from a random place on. */
static Text any_word(const Muse *muse, const char *text)
{
    const char *start = text + muse_below(muse, strlen(text));
    gsize size = 0;

    while (*start != '\0' && !g_ascii_isalnum(*start))
        start++;
    while (start > text && g_ascii_isalnum(start[-1]))
        start--;
    while (g_ascii_isalnum(start[size]))
        size++;
    return (Text){start, size};
}

/* As where a name is given in one place and looked up in another, alone or within a text. */
static json_t *echo_sibling(const Muse *muse, const GArray *sockets, const char *text)
{
    const char *other = json_string_value(
        socket_get(&g_array_index(sockets, Socket, muse_below(muse, sockets->len))));

    if (other == NULL || g_str_equal(other, text))
        return vary_string(muse, text);

    Text echoed = muse_one_in(muse, 2) ? text_of(other) : any_word(muse, other);
    Text old = muse_one_in(muse, 2) ? text_of(text) : any_word(muse, text);

    return strlen(text) + echoed.size <= LONGEST_STRING
               ? json_sprintf("%.*s%.*s%s", (int)(old.data - text), text, TEXT_ARGS(echoed),
                              old.data + old.size)
               : NULL;
}

static json_t *vary_list(const Muse *muse, const json_t *list)
{
    gsize size = json_array_size(list);
    gsize from = muse_below(muse, size);
    json_auto_t *item = json_deep_copy(json_array_get(list, from));

    if (item == NULL)
        return NULL;

    json_t *copy = json_deep_copy(list);
    guint action = muse_below(muse, 4);

    if (action < 2 || size >= LONGEST_LIST)
        json_array_remove(copy, from);
    if (action > 0)
        json_array_insert(copy, muse_below(muse, json_array_size(copy) + 1), item);
    return copy;
}

static json_t *value_for_key(const Muse *muse, const char *key)
{
    const json_t *seen = muse_pick(muse, json_object_get(muse->members, key));

    if (seen != NULL)
        return json_deep_copy(seen);
    if (!muse_one_in(muse, 3))
        return json_boolean(!muse_one_in(muse, 3));
    return muse_one_in(muse, 2) ? json_string(any_token(muse)) : json_integer(muse_below(muse, 4));
}

static const char *any_key(const Muse *muse, json_t *object)
{
    void *at = json_object_iter(object);

    for (guint skipped = muse_below(muse, json_object_size(object)); skipped > 0; skipped--)
        at = json_object_iter_next(object, at);
    return json_object_iter_key(at);
}

static json_t *vary_record(const Muse *muse, const json_t *record)
{
    json_t *members = json_object_get(record, "of");
    const char *old = any_key(muse, members);
    const char *keys[] = {old != NULL ? any_token(muse) : NULL,
                          lexicon_pick(muse->lexicon, LEXEME_KEY, muse->chance),
                          any_key(muse, muse->members), any_key(muse, muse->members)};
    const char *key = PICK(muse, keys);

    if (json_is_true(json_object_get(record, "whole")) || (key == NULL && old == NULL))
        return NULL;

    json_t *copy = json_deep_copy(record);
    json_t *changed = json_object_get(copy, "of");

    if (old != NULL && (key == NULL || muse_one_in(muse, 4)))
        json_object_del(changed, old);
    else if (key == keys[0])
        json_object_set_new(changed, key, json_deep_copy(json_object_get(members, old)));
    else
        json_object_set_new(changed, key, value_for_key(muse, key));
    return copy;
}

static json_t *vary_choice(const Muse *muse, const json_t *choice)
{
    json_t *copy = json_deep_copy(choice);

    json_object_set_new(copy, "chosen",
                        json_deep_copy(muse_pick(muse, json_object_get(choice, "among"))));
    return copy;
}

/* NULL for a value that does not vary by itself. */
static json_t *varied(const Muse *muse, const GArray *sockets, const Socket *socket)
{
    const json_t *value = socket_get(socket);

    if (json_is_number(value))
        return vary_number(muse, sockets, socket);
    if (json_is_string(value))
        return muse_one_in(muse, 6) ? echo_sibling(muse, sockets, json_string_value(value))
                                    : vary_string(muse, json_string_value(value));
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    if (json_is_array(value))
        return vary_list(muse, value);
    if (value_is(value, "choice"))
        return vary_choice(muse, value);
    return value_is(value, "record") ? vary_record(muse, value) : NULL;
}

gboolean vary_value(const Muse *muse, Script *script)
{
    enum { TRIES = 6 };
    g_autoptr(GArray) sockets = script_sockets(script);

    for (guint i = 0; i < TRIES && sockets->len > 0; i++) {
        /* The later of two, since the last call is the one that a script is about. */
        guint first = muse_below(muse, sockets->len);
        guint second = muse_one_in(muse, 2) ? muse_below(muse, sockets->len) : 0;
        const Socket *socket = &g_array_index(sockets, Socket, MAX(first, second));
        json_t *value = varied(muse, sockets, socket);

        if (value != NULL) {
            socket_set(socket, value);
            return TRUE;
        }
    }
    return FALSE;
}

/* Takes the value. */
static json_t *record_of(const Muse *muse, const json_t *model, json_t *value)
{
    const char *key = lexicon_pick(muse->lexicon, LEXEME_KEY, muse->chance);
    json_t *record = value_is(model, "record") ? json_deep_copy(model)
                                               : json_pack("{ss s{}}", "is", "record", "of");

    json_object_set_new(json_object_get(record, "of"), key != NULL ? key : "a", value);
    return record;
}

static json_t *odd_value(const Muse *muse, const json_t *old, const json_t *oddities)
{
    json_auto_t *any = muse_one_in(muse, 5) ? json_string(any_token(muse))
                                            : json_deep_copy(muse_pick(muse, oddities));
    guint roll = muse_below(muse, 8);

    if (roll == 0 && old != NULL)
        return json_pack("[o]", json_deep_copy(old));
    if (roll == 1 || (roll < 5 && value_is(old, "record")))
        return record_of(muse, old, json_incref(any));
    return json_incref(any);
}

gboolean vary_kind(const Muse *muse, Script *script, const json_t *oddities)
{
    g_autoptr(GArray) sockets = script_sockets(script);
    guint first = muse_below(muse, sockets->len + 1);
    guint second = muse_one_in(muse, 2) ? muse_below(muse, sockets->len) : 0;
    guint chosen = MAX(first, second);
    const Socket *socket = chosen < sockets->len ? &g_array_index(sockets, Socket, chosen) : NULL;
    json_t *step =
        json_array_get(script, socket != NULL ? socket->step : json_array_size(script) - 1);
    json_t *arguments = json_object_get(step, "args");

    if (socket != NULL && socket->owner == NULL && oddities != NULL) {
        socket_set(socket, odd_value(muse, socket_get(socket), oddities));
    } else if (socket != NULL && socket->owner == NULL) {
        if (value_is(socket_get(socket), "number boolean byte short int long char float double"))
            return FALSE;
        socket_set(socket, json_null());
    } else if (oddities != NULL && text_among(text_of(runner_text(step, "do")), "call new")) {
        if (json_object_get(step, "least") == NULL)
            json_object_set_new(step, "least",
                                json_integer((json_int_t)json_array_size(arguments)));
        json_array_append_new(arguments, odd_value(muse, NULL, oddities));
    } else {
        return FALSE;
    }
    return json_object_set_new(step, "odd", json_true()) == 0;
}

static json_t *replace_once(const Muse *muse, const char *text, const char *got, const char *wanted)
{
    const char *at = strstr(text + any_offset(muse, text), got);

    at = at != NULL ? at : strstr(text, got);
    if (at == NULL || (*got == '\0' && *text != '\0'))
        return NULL;

    g_autofree char *head = g_strndup(text, at - text);
    g_autofree char *joined = g_strconcat(head, wanted, at + strlen(got), NULL);

    return json_string(joined);
}

static json_t *cut_at(const Muse *muse, const char *text, char character)
{
    const char *at = strchr(text + any_offset(muse, text), character);

    at = at != NULL ? at : strchr(text, character);
    return at != NULL ? json_stringn(text, at - text) : NULL;
}

static json_t *resized(const json_t *value, gsize size)
{
    const char *text = json_string_value(value);

    if (text != NULL) {
        g_autoptr(GString) copy = g_string_new(text);

        while (copy->len < size)
            g_string_append_c(copy, 'a');
        return json_stringn(copy->str, size);
    }

    json_t *copy = json_array();

    for (gsize i = 0; i < size && json_array_size(value) > 0; i++)
        json_array_append_new(copy,
                              json_deep_copy(json_array_get(value, i % json_array_size(value))));
    return copy;
}

/* The value, changed so that what a comparison got from it becomes what it wanted; or NULL. */
static json_t *steered(const Muse *muse, const json_t *value, const json_t *got, double shift,
                       const json_t *wanted)
{
    enum { LONGEST_RESIZED = 300 };
    const char *text = json_string_value(value);
    double from = json_number_value(got);
    double to = json_number_value(wanted) + shift;
    gsize size = text != NULL ? strlen(text) : json_array_size(value);
    char characters[2][8] = {"", ""};

    if (json_is_string(got))
        return text != NULL && json_is_string(wanted)
                   ? replace_once(muse, text, json_string_value(got), json_string_value(wanted))
                   : NULL;
    if (json_is_number(value)) {
        /* The comparison may have seen the value with something added, or taken from something. */
        double number = json_number_value(value);
        double moved =
            number == from || !muse_one_in(muse, 3) ? number + to - from : number - to + from;

        if (number != from && !muse_one_in(muse, 3))
            return NULL;
        return number_value(json_is_integer(value) ? trunc(moved) : moved);
    }
    if ((text != NULL || json_is_array(value)) && (double)size == from && to >= 0 &&
        to < LONGEST_RESIZED)
        return resized(value, (gsize)to);
    /* A scanner that looks for the character 0 is looking for the end. */
    if (text != NULL && to == 0 && from >= 1 && from < 0x80)
        return cut_at(muse, text, (char)from);
    if (text == NULL || MIN(from, to) < 1 || MAX(from, to) > G_MAXUINT16)
        return NULL;
    g_unichar_to_utf8((gunichar)from, characters[0]);
    g_unichar_to_utf8((gunichar)to, characters[1]);
    return replace_once(muse, text, characters[0], characters[1]);
}

gboolean vary_toward(const Muse *muse, Script *script, const json_t *gauges)
{
    static const double shifts[] = {0, 0, 1, -1};
    const json_t *gauge = muse_pick(muse, gauges);
    guint side = muse_one_in(muse, 3);
    const json_t *got = json_array_get(gauge, 3 + side);
    const json_t *wanted = json_array_get(gauge, 4 - side);
    g_autoptr(GArray) sockets = got != NULL && wanted != NULL ? script_sockets(script) : NULL;
    guint first = sockets != NULL ? muse_below(muse, sockets->len) : 0;

    for (guint i = 0; sockets != NULL && i < sockets->len; i++) {
        const Socket *socket = &g_array_index(sockets, Socket, (first + i) % sockets->len);
        json_t *value = steered(muse, socket_get(socket), got, PICK(muse, shifts), wanted);

        if (value != NULL) {
            socket_set(socket, value);
            return TRUE;
        }
    }
    return FALSE;
}
