/* How scripts and taps are written in JavaScript. runner/runtime.js defines what taps call. */
#include <string.h>

#include "lang/js/js.h"
#include "lang/js/samples.h"

static const ValueSpelling values[] = {
    {"null", .template = "null"},
    {"absent", .template = "undefined"},
    {"special code", .template = "%1"},
    {"bigint", .template = "%1n"},
    {"list tuple", .template = "[%1]"},
    {"record", "{ %1 }", "{}", .entry = "%1: %2"},
    {"map", "new Map([%1])", .empty = "new Map()"},
    {"entry", .template = "[%2, %1]"},
    {"set", "new Set([%1])", .empty = "new Set()"},
    {"date", .template = "new Date(%1)"},
    {"bytes", .template = "%2.from([%1])"},
    {"function", .template = "() => (%1)"},
    {"echo", .template = "(value) => value"},
    {"promise", .template = "Promise.resolve(%1)"},
    {"error", .template = "new %2(%1)"},
    {"instance", "%2 { %1 }", "%2 {}", .entry = "%1: %2", .shown = TRUE},
    {"iterator", .template = "an iterator over [%1]", .shown = TRUE},
    {"called", .template = "a function that was called with %1",
     .empty = "a function that was not called", .shown = TRUE},
    {"opaque", .template = "%1", .shown = TRUE},
    {0},
};

/* A pattern, as an expression that makes a value like the one that it was matched with. */
static void add_rebuilt(GString *out, const Source *source, const Node *pattern)
{
    char first = source->text.data[pattern->start];
    const Node *inner = js_binding(pattern);

    if (node_is(pattern, IS(NAME))) {
        g_string_append_printf(out, "%.*s", TEXT_ARGS(source_text(source, pattern)));
    } else if (node_child(pattern, SLOT_KEY) != NULL && inner != NULL) {
        g_string_append_printf(
            out, "%.*s:", TEXT_ARGS(source_text(source, node_child(pattern, SLOT_KEY))));
        add_rebuilt(out, source, inner);
    } else if (inner != NULL && (inner->start == pattern->start || !strchr("{[", first))) {
        g_string_append(out, first == '.' && inner->start != pattern->start ? "..." : "");
        add_rebuilt(out, source, inner);
    } else if (first == '{' || first == '[') {
        g_string_append_c(out, first);
        EACH_CHILD (part, pattern) {
            add_rebuilt(out, source, part);
            g_string_append_c(out, ',');
        }
        g_string_append_c(out, first == '{' ? '}' : ']');
    }
}

static gboolean tap(const Source *source, const Node *function, const char *receivers[2],
                    GString *arguments, gboolean *gives G_GNUC_UNUSED)
{
    const Node *parameters = node_child(function, SLOT_PARAMETERS);
    const Node *body = node_child(function, SLOT_BODY);

    if (parameters == NULL)
        return FALSE;

    g_autofree char *head = text_copy(source_slice(source, function->start, parameters->start));
    g_autofree char *neck = text_copy(source_slice(source, parameters->end, body->start));
    gboolean is_arrow = g_str_has_suffix(g_strchomp(neck), "=>");

    /* A generator's body does not run when it is called. */
    if (strchr(head, '*') != NULL)
        return FALSE;
    receivers[1] = is_arrow ? "void 0" : "this";
    receivers[0] = is_arrow || text_is(source_function_name(source, function), "constructor")
                       ? "void 0"
                       : "this";
    if (!is_arrow) {
        g_string_append(arguments, "arguments");
        return TRUE;
    }
    g_string_append_c(arguments, '[');
    if (node_is(parameters, IS(NAME)))
        add_rebuilt(arguments, source, parameters);
    EACH_CHILD (parameter, parameters) {
        add_rebuilt(arguments, source, parameter);
        g_string_append_c(arguments, ',');
    }
    g_string_append_c(arguments, ']');
    return TRUE;
}

#define AS_TEXT(...) #__VA_ARGS__

/* clang-format off */
static const char oddities[] = AS_TEXT([
    null, null, {"is": "absent"}, {"is": "absent"}, true, false, 0, 1, -1, 0.5, "", "a", [], ["a"],
    [1, 2], [[]], {"is": "record", "of": {}}, {"is": "record", "of": {"a": "b"}}, {"is": "echo"},
    {"is": "function", "of": true}, {"is": "function", "of": {"is": "absent"}},
    {"is": "special", "text": "NaN"}, {"is": "special", "text": "Infinity"},
    {"is": "special", "text": "/a/"}, {"is": "date", "of": 0}, {"is": "bigint", "of": 1},
    {"is": "error", "type": "Error", "of": "a"}, {"is": "map", "of": []}, {"is": "set", "of": [1]},
    {"is": "bytes", "type": "Buffer", "of": [97]}
]);
/* clang-format on */

const Scripting js_scripting = {
    .values = values,
    .quote = '\'',
    .escape = "\\u%04x",
    .control = "\\x%02x",
    .declare = "const %1 = %2",
    .construct = "new %1(%2)",
    .subclass = "new (class extends %1 {%3 })(%2)",
    .override = " %1() { return %2; }",
    .override_void = " %1() {}",
    .reserved = "assert await case catch class const default delete describe do else enum exports "
                "expect export extends for function if import in interface it let module new null "
                "package require return static super switch t test this throw try typeof var void "
                "while with yield",
    .subscript = "%1[%2]",
    .constructor = "constructor",
    .folder_module = "index",
    .default_export = "default",
    .magic_prefix = "__", /* `{ __proto__: x }` would set the prototype */
    .blanks = "0 [] {} '' null",
    .nonsense = (const char *const[]){"NaN", "undefined", "[object ", NULL},
    .oddities = oddities,

    .enter = ";$darnTap.enter(%1,%2,%3);try",
    .leave = "finally{$darnTap.leave(%2)}",
    .give = " $darnTap.give((",
    .left = " $darnTap.left(%1,(",
    .right = " $darnTap.right(%1,(",
    .tap_close = "))",
    .tap = tap,

    .infer_parameters = js_infer_parameters,
    .infer_abstracts = js_infer_abstracts,
};
