/* What operators are written with: expressions put together in the file's own style, and ways to
 * propose them as candidates. Strings last as long as the Proposer. */
#pragma once

#include "repair/candidate.h"
#include "repair/pantry.h"
#include "repair/typing.h"
#include "syntax/expression.h"

typedef struct {
    Suspicion *suspicion;
    const Source *source;
    const Vocabulary *words;
    const Test *lead;
    Pantry *pantry;
    const Larder *larder;
    const char *family;
    double family_prior;
    double least, most; /* only candidates whose own prior is in this range are made */
    double withheld;    /* the sum of the others' */
    guint flags;        /* for the candidates proposed from now on */
    GPtrArray *out;     /* of Candidate */
    GStringChunk *strings;
    GHashTable *tallies; /* see scope_tally(); NULL until it is needed */
} Proposer;

void proposer_init(Proposer *proposer, Suspicion *suspicion, const Test *lead, Pantry *pantry,
                   GPtrArray *out);
void proposer_clear(Proposer *proposer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proposer, proposer_clear)

#define EACH_TERM(term, proposer)                                                        \
    for (const Term *(term) = (const Term *)terms_of((proposer)->suspicion)->list->data, \
                    *term##_end = (term) + (proposer)->suspicion->terms->list->len;      \
         (term) < term##_end; (term)++)

#define EACH_IDIOM(idiom, table) for (const Idiom *(idiom) = (table); (idiom)->template; (idiom)++)

/* NULL unless a compiler has described the statement. */
static inline const Typing *typing_at(const Proposer *proposer)
{
    return proposer->suspicion->terms != NULL ? proposer->suspicion->terms->typing : NULL;
}

/* Building. An Expression's weight is the product of its parts'. */

const char *keep(Proposer *proposer, Text text);
const char *format(Proposer *proposer, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *spell(Proposer *proposer, const char *template, const char *first, const char *second);

/* The kinds of value that a node of the statement has, as far as is known. */
guint kinds_of(Proposer *proposer, const Node *node);

/* 1 if a value of these kinds is surely `wanted`, 0 if it surely is not, and a little if unknown.
 */
double fit(guint has, guint wanted);

Expression expression_of(Proposer *proposer, const Node *node);
Expression expression_atom(const char *text, guint kinds);
Expression expression_idiom(Proposer *proposer, const Idiom *idiom, Expression first,
                            Expression second);
Expression expression_join(Proposer *proposer, Expression left, const char *token,
                           Expression right);
Expression expression_not(Proposer *proposer, Expression negated);
Expression expression_choice(Proposer *proposer, Expression condition, Expression then,
                             Expression otherwise);

/* The opposite of a node, as a person would write it. */
Expression expression_negate(Proposer *proposer, const Node *node);

/* A node's text with each use of the name `from` replaced. */
const char *rename_in(Proposer *proposer, const Node *node, Text from, const char *to);

/* The text, in parentheses if it binds less tightly than is needed. */
const char *operand(Proposer *proposer, Expression expression, guint needs);

/* Marks a condition as the part in which many candidates will differ, so that they can share one
 * compiled frame. At most one in a candidate. */
Expression expression_hole(Proposer *proposer, Expression condition);

/* More than 1 for new text that the file has elsewhere, or that names what the failing test does.
 */
double familiarity(Proposer *proposer, const char *text);

/* How likely one name or string is to have been written in place of another, up to 1. */
double name_odds(Text old, Text new);

/* More than 1 if the test failed because a value was missing where one was needed. */
double crash_odds(const Proposer *proposer);

/* FALSE if the function's declared type rules that out. */
gboolean may_return(const Proposer *proposer, Expression value);

/* With the terminator, if the file uses one. */
const char *statement_text(Proposer *proposer, const char *text);

/* Proposing. `prior` is relative to the family's, and is at most 1. Each returns the candidate,
 * which belongs to `out`, or NULL if the edit is not allowed or changes nothing. */

/* Whether a candidate is sure to be left out for its prior. Asking first spares spelling it. */
gboolean is_withheld(Proposer *proposer, double prior);

Candidate *propose_text(Proposer *proposer, guint start, guint end, const char *text, guint traits,
                        double prior);
Candidate *propose_expression(Proposer *proposer, const Node *node, Expression with, double prior);
Candidate *propose_token(Proposer *proposer, Text old, const char *token, double prior);
Candidate *propose_edit(Proposer *proposer, const Edit *given, guint traits, double prior);

/* Edits that add or remove whole statements, on lines of their own where the neighbours have. */
Edit edit_inserting(Proposer *proposer, const Node *statement, SiteKind side, const char *text);
Edit edit_deleting(Proposer *proposer, const Node *statement);
