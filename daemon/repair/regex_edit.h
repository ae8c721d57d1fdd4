/* What the files behind regex.h share. Each family of edits looks at one node and offers splices
 * of the pattern's text. An offer need not be new or well formed: regex.c checks those it keeps.
 * A group that is added only to bind does not capture, so that the others keep their numbers. */
#pragma once

#include "repair/regex.h"
#include "syntax/regex_parse.h"

/* Something to put into a pattern, with a weight up to 1 that scales the edit's likelihood. */
typedef struct {
    double weight;
    gunichar character; /* if it is one */
    char *member;       /* as spelled in a class, where it may stand in one */
    char text[];        /* as spelled in a branch */
} RegexPiece;

/* Arrays of RegexPiece: short, and heaviest first. */
typedef struct {
    GPtrArray *characters; /* of the inputs, of the pattern, and those most often forgotten */
    GPtrArray *sets;       /* several characters that the inputs suggest together */
    GPtrArray *words;      /* of the inputs */
    GPtrArray *classes;    /* of the pattern and its siblings */
    GPtrArray *branches;   /* of its siblings */
    gboolean utf8;         /* the pattern has letters beyond ASCII unescaped, so new ones are too */
} RegexPantry;

void regex_pantry_fill(RegexPantry *pantry, const RegexTree *tree, const char *flags,
                       const RegexIngredients *ingredients);
void regex_pantry_clear(RegexPantry *pantry);

/* A character as people write it in a class or outside one. */
typedef struct {
    char text[sizeof "\\u{10FFFF}"];
} RegexSpelling;
RegexSpelling regex_spell(gunichar c, gboolean in_class);

typedef struct {
    RegexPantry pantry;
    const char *flags;
    const RegexNode *site; /* the node being edited */
    double salience;       /* scales the likelihood of the site's edits */
    double floor;          /* offers at or below this come too late to be kept */
    GPtrArray *edits;
} RegexEditor;

/* Offers to replace the text between `from` and `to`. */
void regex_offer(RegexEditor *editor, double likelihood, const char *from, const char *to,
                 const char *format, ...) G_GNUC_PRINTF(5, 6);

/* For "%.*s". An atom is a term without its quantifier. */
#define SPAN(from, to) (int)((to) - (from)), (from)
#define ATOM(node) SPAN((node)->start, (node)->end)
#define TERM(node) SPAN((node)->start, (node)->stop)

/* Whether the node, less its quantifier, is spelled `text`. */
gboolean regex_is(const RegexNode *node, const char *text);

/* Whether both are letters or digits, which side by side make a word. Either may be NULL. */
gboolean regex_in_word(const RegexNode *left, const RegexNode *right);

/* The nearest term before or after this one, looking out of the groups around it. */
const RegexNode *regex_beside(const RegexNode *term, gboolean after);

/* The families: regex_atoms.c, regex_repeats.c and regex_structure.c. */
void regex_edit_atom(RegexEditor *editor, const RegexNode *term);
void regex_edit_repeats(RegexEditor *editor, const RegexNode *term);
void regex_edit_term(RegexEditor *editor, const RegexNode *term);
void regex_edit_branches(RegexEditor *editor, const RegexNode *parent);
