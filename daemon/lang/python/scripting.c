/* How scripts and gauges are written in Python. The runner records calls without taps. */
#include "syntax/scripting.h"

#include "lang/python/python.h"

static const ValueSpelling values[] = {
    {"null absent", .template = "None"},
    {"special", .template = "%1"},
    {"double", .template = "%1", .fraction = TRUE},
    {"list", .template = "[%1]"},
    {"tuple", .template = "(%1)", .single = "(%1,)"},
    {"record", "{%1}", .entry = "%1: %2", .quotes_keys = TRUE},
    {"map", .template = "{%1}"},
    {"entry", .template = "%2: %1"},
    {"set", "{%1}", .empty = "set()"},
    {"bytes", "bytes([%1])", .empty = "b\"\""},
    {"iterator", .template = "iter([%1])"},
    {"keyword", .template = "%2=%1"},
    {"function", .template = "lambda *_: %1"},
    {"echo", .template = "lambda value=None, *_: value"},
    {"instance", "%2(%1)", .entry = "%1=%2", .shown = TRUE},
    {"error", .template = "%2(%1)", .shown = TRUE},
    {"called", .template = "a function that was called with %1",
     .empty = "a function that was not called", .shown = TRUE},
    {"opaque", .template = "%1", .shown = TRUE},
    {0},
};

#define AS_TEXT(...) #__VA_ARGS__

/* clang-format off */
static const char oddities[] = AS_TEXT([
    null, null, true, false, 0, 1, -1, {"is": "double", "of": 0.5}, "", "a", [], ["a"], [1, 2],
    [[]], {"is": "tuple", "of": [1, 2]}, {"is": "record", "of": {}},
    {"is": "record", "of": {"a": "b"}}, {"is": "echo"}, {"is": "function", "of": true},
    {"is": "set", "of": [1]}, {"is": "bytes", "of": [97]}
]);
/* clang-format on */

const Scripting python_scripting = {
    .values = values,
    .quote = '"',
    .escape = "\\u%04x",
    .wide_escape = "\\U%08x",
    .control = "\\x%02x",
    .declare = "%1 = %2",
    .construct = "%1(%2)",
    .reserved = "and as assert async asyncio await break caught class continue def del elif else "
                "except finally for from global if import in is lambda nonlocal not or pass pytest "
                "raise return self try unittest while with yield",
    .subscript = "%1[%2]",
    .constructor = "__init__",
    .folder_module = "__init__",
    .blanks = "0 0.0 [] {} \"\" None",
    .nonsense = (const char *const[]){NULL},
    .oddities = oddities,

    .left = " _darn_left(%1,(",
    .right = " _darn_right(%1,(",
    .tap_close = "))",
};
