/* Samples from the text of a TypeScript or JSDoc type. What it cannot read allows anything. */
#include <string.h>

#include "lang/js/samples.h"
#include "model/each.h"

enum { MOST_DEPTH = 8, MOST_NAMED = 3, MOST_SAMPLES = 12 };

typedef struct {
    const Clues *clues;
    const char *at, *end;
    guint depth, named; /* how deep, and through how many declarations */
} Reader;

static const struct {
    const char *names, *samples;
} basics[] = {
    {"number Number", "[3, 0, 1, -2, 10, 7]"},
    {"float", "[3, 0, 1, -2, 2.5, 10, 0.25]"},
    {"integer int", "[3, 0, 1, -2, 10]"},
    {"string String", "[\"abc\", \"\", \"a\", \"Hello, World 42\", \" a-b_c \"]"},
    {"boolean Boolean", "[true, false]"},
    {"null", "[null]"},
    {"undefined void", "[{\"is\": \"absent\"}]"},
    {"bigint", "[{\"is\": \"bigint\", \"of\": 3}, {\"is\": \"bigint\", \"of\": 0}]"},
    {"Date",
     "[{\"is\": \"date\", \"of\": 951782400000}, {\"is\": \"date\", \"of\": 1704067199000}]"},
    {"RegExp",
     "[{\"is\": \"special\", \"text\": \"/a/\"}, {\"is\": \"special\", \"text\": \"/\\\\w+/g\"}]"},
    {"Buffer", "[{\"is\": \"bytes\", \"type\": \"Buffer\", \"of\": [97, 0, 255]}]"},
    {"Uint8Array", "[{\"is\": \"bytes\", \"type\": \"Uint8Array\", \"of\": [97, 0, 255]}]"},
    {"Error", "[{\"is\": \"error\", \"type\": \"Error\", \"of\": \"oops\"}]"},
    {"Function function", "[{\"is\": \"echo\"}, {\"is\": \"function\", \"of\": true}, "
                          "{\"is\": \"function\", \"of\": 0}]"},
};

static char peek(Reader *reader)
{
    for (;;) {
        while (reader->at < reader->end && g_ascii_isspace(*reader->at))
            reader->at++;
        if (reader->end - reader->at < 2 || *reader->at != '/')
            return reader->at < reader->end ? *reader->at : '\0';

        const char *close = reader->at[1] == '*' ? "*/" : "\n";
        const char *found = memmem(reader->at, reader->end - reader->at, close, strlen(close));

        reader->at = found != NULL ? found + strlen(close) : reader->end;
    }
}

static gboolean take(Reader *reader, const char *mark)
{
    gboolean found = peek(reader) == *mark && (gsize)(reader->end - reader->at) >= strlen(mark) &&
                     memcmp(reader->at, mark, strlen(mark)) == 0;

    reader->at += found ? strlen(mark) : 0;
    return found;
}

static Text take_word(Reader *reader)
{
    peek(reader);

    Text word = {reader->at, 0};

    while (reader->at < reader->end && (g_ascii_isalnum(*reader->at) || strchr("_$", *reader->at)))
        reader->at++;
    word.size = reader->at - word.data;
    return word;
}

/* Goes past the bracket that closes the one that is open. */
static void skip_to_close(Reader *reader)
{
    for (int open = 1; open > 0 && peek(reader) != '\0';) {
        if (take(reader, "=>"))
            continue;
        open += (strchr("([{<", *reader->at) != NULL) - (strchr(")]}>", *reader->at) != NULL);
        reader->at++;
    }
}

static json_t *read_union(Reader *reader);

/* NULL if there is none here. */
static json_t *take_literal(Reader *reader)
{
    char first = peek(reader);
    const char *close = first != '\0' && strchr("'\"", first) != NULL
                            ? memchr(reader->at + 1, first, reader->end - reader->at - 1)
                            : NULL;
    const char *start = reader->at;

    if (close != NULL) {
        reader->at = close + 1;
        return json_stringn(start + 1, close - start - 1);
    }
    if (!g_ascii_isdigit(first) && !take(reader, "-"))
        return NULL;

    g_autofree char *digits = text_copy(take_word(reader));

    return json_integer((first == '-' ? -1 : 1) * g_ascii_strtoll(digits, NULL, 0));
}

/* Takes the array. */
static void add_choices(json_t *samples, json_t *among)
{
    json_auto_t *held = among;

    for (gsize i = 0; i < json_array_size(among); i++)
        json_array_append_new(samples, json_pack("{ss sO sO}", "is", "choice", "chosen",
                                                 json_array_get(among, i), "among", among));
}

/* Each takes its samples. */
static json_t *wrap_each(const char *kind, json_t *contents)
{
    json_auto_t *held = contents;
    json_t *wrapped = json_array();

    for (gsize i = 0; i < json_array_size(contents); i++)
        json_array_append_new(wrapped,
                              json_pack("{ss sO}", "is", kind, "of", json_array_get(contents, i)));
    return wrapped;
}

static json_t *functions_giving(json_t *results)
{
    if (json_array_size(results) == 0)
        json_array_append_new(results, json_integer(1));
    return wrap_each("function", results);
}

static json_t *maps_of(json_t *keys, json_t *values)
{
    json_auto_t *key_lists = js_sample_lists(keys);
    json_auto_t *value_lists = js_sample_lists(values);
    json_t *entries = json_array();

    for (gsize i = 0; i < 3; i++)
        json_array_append_new(entries,
                              json_pack("{ss sO sO}", "is", "entry", "key",
                                        json_array_get(json_array_get(key_lists, 0), i), "of",
                                        json_array_get(json_array_get(value_lists, 0), i)));
    return wrap_each("map", js_sample_lists(entries));
}

/* Reads what follows a member's name, and returns its samples. */
static json_t *read_member(Reader *reader)
{
    gboolean optional = take(reader, "?");
    gboolean is_method = take(reader, "(");

    if (is_method)
        skip_to_close(reader);

    json_t *samples = take(reader, ":") ? read_union(reader) : json_array();

    samples = is_method ? functions_giving(samples) : samples;
    if (optional)
        json_array_append_new(samples, json_pack("{ss}", "is", "absent"));
    return samples;
}

/* After the opening brace. Returns the samples of an index signature's values, or NULL. */
static json_t *read_members(Reader *reader, json_t *members)
{
    json_t *indexed = NULL;

    while (!take(reader, "}") && peek(reader) != '\0') {
        take(reader, "readonly ");
        if (take(reader, "[")) {
            skip_to_close(reader);
            json_decref(indexed);
            indexed = read_member(reader);
            continue;
        }

        json_auto_t *quoted = take_literal(reader);
        Text name = json_is_string(quoted) ? text_of(json_string_value(quoted)) : take_word(reader);
        g_autofree char *key = text_copy(name);

        if (name.size > 0)
            json_object_set_new(members, key, read_member(reader));
        else if (peek(reader) != '\0' && strchr("([{<", *reader->at++) != NULL)
            skip_to_close(reader);
    }
    return indexed;
}

/* Takes the members so far. */
static json_t *read_object(Reader *reader, json_t *members)
{
    json_t *indexed = read_members(reader, members);

    if (indexed == NULL || json_object_size(members) > 0) {
        json_decref(indexed);
        return js_sample_records(members, TRUE);
    }
    json_decref(members);
    return js_sample_dictionaries(indexed);
}

static json_t *read_enum(Reader *reader)
{
    json_t *samples = json_array();
    json_t *among = json_array();
    json_int_t next = 0;

    while (take_word(reader).size > 0) {
        json_t *value = take(reader, "=") ? take_literal(reader) : json_integer(next);

        next = json_integer_value(value) + 1;
        json_array_append_new(among, value);
        take(reader, ",");
    }
    add_choices(samples, among);
    return samples;
}

/* An interface has the members of those that it extends. */
static json_t *read_interface(Reader *reader)
{
    json_t *members = json_object();

    for (gboolean more = take(reader, "extends"); more; more = take(reader, ",")) {
        json_auto_t *inherited = read_union(reader);
        const char *key;
        json_t *value;

        json_object_foreach (json_object_get(json_array_get(inherited, 0), "of"), key, value)
            json_object_set_new(members, key, json_pack("[O]", value));
    }
    take(reader, "{");
    return read_object(reader, members);
}

/* NULL if the source does not declare it. */
static json_t *read_declared(const Reader *from, const Source *source, Text name)
{
    if (memmem(source->text.data, source->text.size, name.data, name.size) == NULL)
        return NULL;
    EACH_UNDER (node, source->root) {
        Reader reader = {from->clues, source->text.data + node->start,
                         source->text.data + node->end, from->depth, from->named + 1};

        if (node_is(node, IS(CLASS) | IS(FUNCTION)) &&
            text_equal(source_text(source, node_child(node, SLOT_NAME)), name))
            return json_pack("[{ss ss%}]", "is", "wanted", "type", name.data, name.size);
        if (!node_is(node, IS(TYPE)))
            continue;
        take(&reader, "const ");

        Text keyword = take_word(&reader);

        if (!text_among(keyword, "interface type enum") || !text_equal(take_word(&reader), name))
            continue;
        if (take(&reader, "<"))
            skip_to_close(&reader);
        if (text_is(keyword, "interface"))
            return read_interface(&reader);
        return take(&reader, "{") ? read_enum(&reader) : (take(&reader, "="), read_union(&reader));
    }
    return NULL;
}

/* Whole numbers only, unless the function shows that it expects others. */
static gboolean expects_fractions(const Clues *clues)
{
    for (guint i = 0; i < 2 && clues->functions[i] != NULL; i++) {
        EACH_UNDER (node, clues->functions[i]) {
            Text text = source_text(clues->sources[i], node);

            if (node_is(node, IS(NUMBER))
                    ? memchr(text.data, '.', text.size) != NULL
                    : text_among(text, "floor ceil round trunc toFixed isInteger"))
                return TRUE;
        }
    }
    return FALSE;
}

static json_t *read_plain_name(const Reader *reader, Text name)
{
    json_t *found = NULL;

    if (text_among(name, "number Number") && expects_fractions(reader->clues))
        name = text_of("float");
    for (gsize i = 0; i < G_N_ELEMENTS(basics); i++)
        if (text_among(name, basics[i].names))
            return json_loads(basics[i].samples, 0, NULL);
    if (text_among(name, "true false")) {
        found = json_array();
        add_choices(found, json_pack("[b]", text_is(name, "true")));
    } else if (name.size > 1 && reader->named < MOST_NAMED && g_ascii_isupper(*name.data)) {
        found = read_declared(reader, reader->clues->sources[0], name);
        EACH (const Source, source, reader->clues->others)
            found = found != NULL ? found : read_declared(reader, source, name);
    }
    return found != NULL ? found : json_array();
}

static json_t *read_name(Reader *reader)
{
    Text name = take_word(reader);

    while (take(reader, ".") && peek(reader) != '<')
        name = take_word(reader);

    gboolean generic = take(reader, "<");
    json_auto_t *first = generic ? read_union(reader) : json_array();
    json_auto_t *second = generic && take(reader, ",") ? read_union(reader) : json_array();

    if (generic)
        skip_to_close(reader);
    if (text_among(name, "Array ReadonlyArray Iterable ArrayLike array"))
        return js_sample_lists(json_incref(first));
    if (text_among(name, "Set ReadonlySet"))
        return wrap_each("set", js_sample_lists(json_incref(first)));
    if (text_among(name, "Map ReadonlyMap"))
        return maps_of(json_incref(first), json_incref(second));
    if (text_among(name, "Record Object") && generic)
        return js_sample_dictionaries(json_incref(second));
    if (text_is(name, "Promise"))
        return wrap_each("promise", json_incref(first));
    if (text_among(name, "Partial Readonly Required NonNullable Omit Pick"))
        return json_incref(first);
    return read_plain_name(reader, name);
}

static json_t *read_tuple(Reader *reader)
{
    json_t *items = json_array();

    do {
        json_auto_t *lists = js_sample_lists(read_union(reader));

        json_array_append(items,
                          json_array_get(json_array_get(lists, 0), json_array_size(items) % 3));
    } while (take(reader, ","));
    skip_to_close(reader);
    return wrap_each("tuple", json_pack("[o]", items));
}

static json_t *read_parenthesized(Reader *reader)
{
    Reader inner = *reader;

    skip_to_close(reader);
    return take(reader, "=>") ? functions_giving(read_union(reader)) : read_union(&inner);
}

static json_t *read_term(Reader *reader)
{
    take(reader, "readonly ");
    take(reader, "...");

    json_t *samples = take(reader, "(")   ? read_parenthesized(reader)
                      : take(reader, "{") ? read_object(reader, json_object())
                      : take(reader, "[") ? read_tuple(reader)
                                          : read_name(reader);

    while (take(reader, "[]"))
        samples = js_sample_lists(samples);
    return samples;
}

static json_t *read_union(Reader *reader)
{
    json_t *samples = json_array();
    json_t *literals = json_array();

    if (reader->depth >= MOST_DEPTH)
        reader->at = reader->end;
    reader->depth++;
    take(reader, "|");
    if (take(reader, "?"))
        json_array_append_new(literals, json_null());
    do {
        json_t *literal = take_literal(reader);
        json_auto_t *more = literal == NULL ? read_term(reader) : NULL;

        json_array_append_new(literals, literal);
        for (gsize i = 0; i < MIN(json_array_size(more), MOST_SAMPLES); i++)
            json_array_append(samples, json_array_get(more, i));
    } while (take(reader, "|"));
    reader->depth--;
    add_choices(samples, literals);
    return samples;
}

json_t *js_samples_of_type(const Clues *clues, Text type)
{
    return read_union(&(Reader){clues, type.data, type.data + type.size, 0, 0});
}
