/* A regular expression as a tree of spans of its text. The grammar is that of ECMA-262, with the
 * leniencies of its Annex B unless the flags hold `u` or `v`, and with `(?P<name>` as a second way
 * to open a named group. But for that, what it accepts is valid between the slashes of a literal.
 * It does not know nested classes, set operations or inline flags. */
#pragma once

#include <glib.h>

enum { REGEX_MAX_DEPTH = 64, REGEX_UNBOUNDED = G_MAXINT };

typedef enum {
    REGEX_ROOT,       /* of branches */
    REGEX_GROUP,      /* of branches */
    REGEX_LOOKAROUND, /* of branches */
    REGEX_BRANCH,     /* one alternative; its children are called terms */
    REGEX_CLASS,      /* of literals, ranges and shorthands */
    REGEX_RANGE,
    REGEX_LITERAL,
    REGEX_SHORTHAND, /* \d, \W, \p{L} */
    REGEX_DOT,
    REGEX_ANCHOR, /* ^, $, \b, \B */
    REGEX_REFERENCE,
} RegexKind;

typedef struct RegexNode RegexNode;
struct RegexNode {
    RegexKind kind;
    const char *start; /* as in `(?:a|b)+?`, whose */
    const char *body;  /* `a` is here, */
    const char *end;   /* `+` here, */
    const char *stop;  /* and whatever follows here */
    int min, max;      /* of repeats; 1 without a quantifier */
    gboolean lazy;
    gboolean negated;   /* of a class */
    gunichar low, high; /* a literal's value, a range's ends, a shorthand's or anchor's letter */
    RegexNode *parent, *first, *last, *previous, *next;
};

typedef struct {
    RegexNode *root;
    GPtrArray *nodes; /* all of them, in the order of the text */
    guint dangling;   /* numbered references to no group, which Annex B reads as characters */
} RegexTree;

/* NULL if the pattern is malformed or nests deeper than REGEX_MAX_DEPTH. The tree points into
 * `pattern`. A byte that is not UTF-8 is read as Latin-1. */
RegexTree *regex_parse(const char *pattern, const char *flags);
void regex_tree_free(RegexTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegexTree, regex_tree_free)

/* Whether a literal, range, shorthand or dot matches `c`, or a class lists it, flags and negation
 * aside. Unicode properties are taken to match nothing. */
gboolean regex_covers(const RegexNode *node, gunichar c);

/* Takes one character off the front of a string that is not empty. */
gunichar regex_next_character(const char **at);

/* Loops over the children of a node. */
#define EACH_PART(part, node) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
    for (const RegexNode *part = (node)->first; part; part = part->next)
