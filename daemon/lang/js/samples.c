#include "lang/js/samples.h"

#include <string.h>

enum { VARIANTS = 3 };

static json_t *nth(const json_t *samples, gsize n)
{
    return json_array_size(samples) > 0
               ? json_deep_copy(json_array_get(samples, n % json_array_size(samples)))
               : json_integer((json_int_t)(n * 7 % 5) + 1);
}

json_t *js_sample_lists(json_t *items)
{
    json_auto_t *held = items;

    return json_pack("[[ooo] [o] [] [oooo]]", nth(items, 0), nth(items, 1), nth(items, 2),
                     nth(items, 0), nth(items, 3), nth(items, 0), nth(items, 0), nth(items, 1));
}

json_t *js_sample_dictionaries(json_t *items)
{
    json_auto_t *held = items;

    return json_pack("[{ss s{so so}} {ss s{}}]", "is", "record", "of", "a", nth(items, 0), "b",
                     nth(items, 1), "is", "record", "of");
}

json_t *js_sample_records(json_t *members, gboolean whole)
{
    json_auto_t *held = members;
    json_t *records = json_array();
    gsize variants = VARIANTS;
    const char *key;
    json_t *samples;

    json_object_foreach (members, key, samples)
        variants = MAX(variants, json_array_size(samples));
    for (gsize i = 0; i < variants; i++) {
        json_t *record = json_object();
        gsize offset = 0;

        json_object_foreach (members, key, samples) {
            json_auto_t *value = nth(samples, i + offset++ * (i > 0));

            if (g_strcmp0(json_string_value(json_object_get(value, "is")), "absent") != 0)
                json_object_set(record, key, value);
        }
        json_array_append_new(
            records, json_pack("{ss so sb}", "is", "record", "of", record, "whole", whole));
    }
    return records;
}

/* The type in the `@param` line for a name, in the comment before a function. */
static char *documented_type(const Source *source, const Node *function, Text name,
                             gboolean *optional)
{
    const Node *holder = function;

    while (!node_has(holder, NODE_STATEMENT) &&
           node_is(node_parent(holder), IS(DECLARATOR) | IS(DECLARATION) | IS(ASSIGN) | IS(EFFECT) |
                                            IS(EXPORT) | IS(PAIR)))
        holder = node_parent(holder);

    Text before = text_trim(source_slice(source, 0, holder->start));
    const char *end = before.data + before.size;
    const char *start = before.size > 4 && memcmp(end - 2, "*/", 2) == 0
                            ? g_strrstr_len(before.data, (gssize)before.size, "/**")
                            : NULL;

    if (start == NULL || name.size == 0)
        return NULL;

    g_autofree char *quoted = g_regex_escape_string(name.data, (int)name.size);
    g_autofree char *pattern =
        g_strdup_printf("@param\\s*\\{(.*)\\}\\s*(\\[?)%s(?![\\w.$])", quoted);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (regex == NULL || !g_regex_match_full(regex, start, end - start, 0, 0, &match, NULL))
        return NULL;

    g_autofree char *bracket = g_match_info_fetch(match, 2);

    *optional |= *bracket != '\0';
    return g_match_info_fetch(match, 1);
}

static const Node *nth_parameter(const Source *source, const Node *function, guint n)
{
    const Node *parameters = node_child(function, SLOT_PARAMETERS);

    if (parameters == NULL || node_is(parameters, IS(NAME)))
        return n == 0 ? parameters : NULL;
    EACH_CHILD (parameter, parameters)
        if (!text_is(source_text(source, js_binding(parameter)), "this") && n-- == 0)
            return parameter;
    return NULL;
}

/* Without its type, its default or its dots. */
static const Node *bare(const Source *source, const Node *parameter)
{
    while (parameter != NULL && js_binding(parameter) != NULL &&
           (js_binding(parameter)->start == parameter->start ||
            !strchr("{[", source->text.data[parameter->start])))
        parameter = js_binding(parameter);
    return parameter;
}

static char *annotated_type(const Source *source, const Node *parameter)
{
    EACH_CHILD (child, parameter)
        if (node_is(child, IS(TYPE)) && source->text.data[child->start] == ':')
            return text_copy(source_slice(source, child->start + 1, child->end));
    return NULL;
}

/* A rest parameter's type is that of the list. */
static json_t *items_of(json_t *lists)
{
    json_auto_t *held = lists;
    json_t *items = json_array();

    for (gsize i = 0; i < json_array_size(lists); i++)
        json_array_extend(items, json_array_get(lists, i));
    return json_array_size(items) > 0 ? items : (json_decref(items), json_incref(lists));
}

static json_t *infer_parameter(const Clues *clues, guint n)
{
    const Source *source = clues->sources[0];
    const Node *parameter = nth_parameter(source, clues->functions[0], n);
    const Node *bindings[] = {
        bare(source, parameter),
        bare(clues->sources[1], nth_parameter(clues->sources[1], clues->functions[1], n))};
    gboolean rest = source->text.data[parameter->start] == '.';
    gboolean optional = rest || node_child(parameter, SLOT_VALUE) != NULL ||
                        text_is(source_token(source, parameter), "?");
    g_autofree char *type = annotated_type(source, parameter);

    if (type == NULL)
        type = documented_type(source, clues->functions[0], source_text(source, bindings[0]),
                               &optional);

    json_auto_t *declared = type != NULL ? js_samples_of_type(clues, text_of(type)) : NULL;
    gboolean guessed = json_array_size(declared) == 0;
    json_t *samples = guessed ? js_samples_of_use(clues, bindings) : json_incref(declared);

    return json_pack("{so sb sb sb}", "samples", rest ? items_of(samples) : samples, "optional",
                     optional, "rest", rest, "guessed", guessed);
}

void js_infer_parameters(const Clues *clues, json_t *callable)
{
    for (guint n = 0; nth_parameter(clues->sources[0], clues->functions[0], n) != NULL; n++)
        json_array_append_new(json_object_get(callable, "parameters"), infer_parameter(clues, n));
    EACH_UNDER (node, clues->functions[0]) {
        if (node_is(node, IS(NAME)) && text_is(source_text(clues->sources[0], node), "arguments")) {
            json_array_append_new(
                json_object_get(callable, "parameters"),
                json_pack("{so sb sb sb}", "samples",
                          js_samples_of_type(clues, text_of("number|string|Function")), "optional",
                          TRUE, "rest", TRUE, "guessed", TRUE));
            break;
        }
    }
}

/* Only those that the class itself leaves open; a subclass that exists has its own. */
void js_infer_abstracts(const Clues *clues, const Node *class, json_t *callable)
{
    const Source *source = clues->sources[0];
    g_autoptr(GRegex) regex = g_regex_new("\\babstract\\s+([\\w$]+)\\s*\\(.*\\)\\s*(?::(.*))?",
                                          G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

    if (node_child(class, SLOT_BODY) == NULL ||
        !text_is(source_text(source, node_child(class, SLOT_NAME)),
                 json_string_value(json_object_get(callable, "called")) ?: ""))
        return;
    EACH_CHILD (member, node_child(class, SLOT_BODY)) {
        Text text = source_text(source, member);
        g_autoptr(GMatchInfo) match = NULL;

        if (!node_is(member, IS(TYPE)) ||
            !g_regex_match_full(regex, text.data, (gssize)text.size, 0, 0, &match, NULL))
            continue;

        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *type = g_match_info_fetch(match, 2);
        json_t *results = js_samples_of_type(clues, text_of(type != NULL ? type : ""));

        if (json_array_size(results) == 0)
            json_array_append_new(results, json_integer(1));
        if (json_object_get(callable, "abstracts") == NULL)
            json_object_set_new(callable, "abstracts", json_object());
        json_object_set_new(json_object_get(callable, "abstracts"), name, results);
    }
}
