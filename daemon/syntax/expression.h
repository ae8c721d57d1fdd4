/* What the language's operator table says about expressions. */
#pragma once

#include "syntax/source.h"

/* The row for a token, or for a node's token. NULL if there is none. */
const Operator *operator_find(const Vocabulary *vocabulary, Text token);
const Operator *operator_of(const Source *source, const Node *node);

/* How tightly the operand in SLOT_LEFT or SLOT_RIGHT must bind. */
guint operator_needs(const Operator *row, Slot side);

/* How tightly an expression binds, and how tightly one must to take its place unparenthesized. */
guint expression_binds(const Source *source, const Node *node);
guint expression_needs(const Source *source, const Node *node);

/* FALSE for NULL. */
gboolean expression_is(const Source *source, const Node *node, OperatorClass class);
gboolean expression_is_negation(const Source *source, const Node *node);

/* Whether it is a comparison of three or more, as in `a < b < c`. Its later operands are all in
 * SLOT_RIGHT, and its token is the first operator. */
gboolean expression_is_chain(const Node *node);

guint negation_binds(const Vocabulary *vocabulary);

/* A text without the negation that it may start with. */
Text negation_strip(const Vocabulary *vocabulary, Text text);

/* Whether only the truth of the expression matters where it stands. */
gboolean expression_is_tested(const Source *source, const Node *node);
