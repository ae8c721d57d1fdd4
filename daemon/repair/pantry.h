/* The pantry: ingredients that do not depend on the statement. Filled as they are asked for. */
#pragma once

#include "repair/localize.h"

/* Nodes with the same text, in order. */
typedef struct {
    const Node *first;
    GPtrArray *all;
} Stock;

/* What one file has to offer. Frozen code offers nothing. */
typedef struct {
    GPtrArray *literals, *clauses, *statements, *calls, *members, *objects; /* of Stock */
    GHashTable *by_text;                                                    /* every Stock */
    GHashTable *phrases; /* hashes of the tokens of each expression that is more than a word */
    char quote;
    gboolean terminates; /* its statements end with the language's terminator */
    enum { GUARD_BLOCK, GUARD_INLINE, GUARD_BARE } guard; /* how it writes a short `if` */
    Text indent;                                          /* one step */
} Larder;

typedef struct Pantry Pantry;

Pantry *pantry_new(const Codebase *codebase);
void pantry_free(Pantry *pantry);

/* How often a text names a function that is marked as an oracle, in any file. */
guint pantry_count_oracles(const Pantry *pantry, Text text);

const Larder *pantry_larder(Pantry *pantry, const Unit *unit);

/* All the nodes of a file that have this one's text; NULL if it is too large or too small. */
const Stock *larder_stock(const Larder *larder, const Source *source, const Node *node);

/* How close the nearest of a stock is to a node, up to 1. Those under `node` do not count. */
double stock_nearness(const Stock *stock, const Source *source, const Node *node);

/* The patterns of the project's regular expressions, those of `unit` first. Free the array. */
GPtrArray *pantry_patterns(Pantry *pantry, const Unit *unit);

/* As clues.h describes them, but kept by the pantry. */
const GPtrArray *pantry_clues(Pantry *pantry, const Test *test);
GHashTable *pantry_mentions(Pantry *pantry, const Test *test);

/* The text between a string's quotes, or a regular expression's slashes. */
Text literal_inside(const Source *source, const Node *literal);
