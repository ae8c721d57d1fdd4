/* How scripts are written in Java. runner/scripts/darn/Values.java builds the same values. */
#include "syntax/scripting.h"
#include "lang/java/java.h"

/* A lone null or array would be taken for all of asList()'s arguments. */
#define MANY "java.util/Arrays.asList(%1)"
#define ONE "java.util/Collections.singletonList(%1)"
#define FILLED(class) \
    "new " class "<>(" MANY ")", "new " class "<>()", .single = "new " class "<>(" ONE ")"

static const ValueSpelling values[] = {
    {"null", .template = "null"},
    {"int", .template = "%1"},
    {"long", .template = "%1L"},
    {"short", .template = "(short) %1"},
    {"byte", .template = "(byte) %1"},
    {"float", .template = "%1f"},
    {"double", .template = "%1", .fraction = TRUE},
    {"char", .template = "%1", .quote = '\''},
    {"unit", .template = "(char) %1"},
    {"boxed", .template = "%2.valueOf(%1)"},
    {"class", .template = "%2.class"},
    {"array", .template = "new %2[] {%1}"},
    {"list", MANY, "java.util/Collections.emptyList()", .single = ONE},
    {"growing", FILLED("java.util/ArrayList")},
    {"set", FILLED("java.util/LinkedHashSet")},
    {"map", "new java.util/LinkedHashMap<%2>() {{ %1 }}", "new java.util/LinkedHashMap<%2>()",
     .separator = " "},
    {"entry", .template = "put(%2, %1);"},
    {"optional", .template = "java.util/Optional.of(%1)"},
    {"vacant", .template = "java.util/Optional.empty()"},
    {"function", .template = "%2 -> %1"},
    {"procedure", .template = "%2 -> {}"},
    {"curve", .template = "%2 -> p1 * p1 - %1"},
    {"echo", .template = "%2 -> p1"},
    {"void", .template = "nothing", .shown = TRUE},
    {"instance", "%2 { %1 }", "a %2", .entry = "%1: %2", .shown = TRUE},
    {"iterator", .template = "the items [%1]", .shown = TRUE},
    {"called", .template = "a function that was called with %1",
     .empty = "a function that was not called", .shown = TRUE},
    {"opaque", .template = "%1", .shown = TRUE},
    {0},
};

const Scripting java_scripting = {
    .values = values,
    .quote = '"',
    .escape = "\\u%04x",
    .control = "\\%03o", /* the compiler would read \u000a as a line break */
    .declare = "%3 %1 = %2",
    .cast = "(%1) %2",
    .construct = "new %1(%2)",
    .subclass = "new %1(%2) {%3 }",
    .override = " %1 { return %2; }",
    .override_void = " %1 {}",
    .reserved = "abstract assert boolean break byte case catch char class const continue default "
                "do double else enum extends final finally float for goto if implements import "
                "instanceof int interface long native new null package private protected public "
                "return short static super switch this throw throws thrown try void while",
    .subscript = "%1.%2",
    .blanks = "0 0.0 0L \"\" null",
    .nonsense = (const char *const[]){"NaN", NULL},

    /* The runner records calls by itself, so only comparisons are tapped. */
    .left = " darn.Gauges.left(%1,",
    .right = " darn.Gauges.right(%1,",
    .tap_close = ")",
};
