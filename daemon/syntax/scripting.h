/* What a language fills in so that its code can be explored: how a call script is written as source
 * text, how calls and comparisons are tapped, and what values a parameter might take.
 * proto/scripts.md defines scripts and their values. */
#pragma once

#include <jansson.h>

#include "syntax/source.h"

/* One kind of value. In `template`, %1 is its content or `text`, and %2 its `type` or `key`. */
typedef struct {
    const char *kind, *template; /* kinds are space-separated */
    const char *empty;           /* the template where there is no content, if that differs */
    const char *entry;           /* for content with keys: %1 is the key and %2 the value */
    const char *single;          /* the template where there is one item, if that differs */
    gboolean quotes_keys;        /* even those that are words */
    const char *separator;       /* between items; NULL for a comma */
    gboolean fraction;           /* a whole number is written with one too */
    char quote;     /* the mark around content that is a string; 0 for the language's usual */
    gboolean shown; /* the template is for people, and would not compile */
} ValueSpelling;

/* A function, in one or two versions, among all the sources that might declare its types. */
typedef struct {
    const Source *sources[2];
    const Node *functions[2]; /* the second may be NULL */
    const GPtrArray *others;  /* of Source */
} Clues;

struct Scripting {
    const ValueSpelling *values; /* ends with a zeroed row */
    char quote;
    const char *escape;      /* printf format of a UTF-16 unit that must not stand as it is */
    const char *wide_escape; /* of a character of two such units; NULL to escape each */
    const char *control;     /* and of a control character */
    const char *declare;     /* %1 is the variable, %2 its value and %3 its type */
    /* %1 is the type and %2 the value. A language that has one spells its types, in its templates
     * too, as MODULE/NAME; each becomes an import. */
    const char *cast;
    const char *construct;                /* %1 is the class and %2 the arguments */
    const char *subclass;                 /* the same, and %3 the overrides */
    const char *override, *override_void; /* %1 is the method's head, and %2 its result */
    const char *reserved;                 /* space-separated words that no variable may be named */
    const char *subscript;                /* a member whose name %2 is no word, of %1 */

    /* Names with a meaning of their own. Each is NULL where the language has none. */
    const char *constructor;    /* of the method, unless that is named after its class */
    const char *folder_module;  /* the stem of the file that is imported by its folder's name */
    const char *default_export; /* which whoever imports it names */
    const char *magic_prefix;   /* of keys that only a subscript makes ordinary members */

    /* What tests had better not expect. */
    const char *blanks;          /* space-separated: zero, empty and null */
    const char *const *nonsense; /* parts of what comes of a missing input; ends with NULL */

    /* Where any argument may be of any kind: a JSON list with values of each. Otherwise NULL. */
    const char *oddities;

    /* Taps. %1 is the id. */
    const char *enter; /* opens a `try`; %2 is the receiver and %3 lists the arguments */
    const char *leave; /* follows that block; %2 is the receiver */
    const char *give;  /* these three open a wrapper around a value */
    const char *left, *right;
    const char *tap_close;

    /* Whether a function can be tapped. If so, sets the texts of its receiver on entering and on
     * leaving, lists its arguments, and says whether its results can be wrapped. */
    gboolean (*tap)(const Source *source, const Node *function, const char *receivers[2],
                    GString *arguments, gboolean *gives);

    /* For a language whose runner cannot tell; otherwise NULL. Each adds to a callable of a survey:
     * its `parameters`, and for a class its `abstracts`. */
    void (*infer_parameters)(const Clues *clues, json_t *callable);
    void (*infer_abstracts)(const Clues *clues, const Node *class, json_t *callable);
};
