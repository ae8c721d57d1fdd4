/* Typing: what the compiler says of the expressions at one statement, in a language that has
 * TypeWords. It keeps ill-typed candidates from being made, and knows the members to make others
 * of.
 *
 * It is no type checker: what it does not know it lets by, and the compiler has the last word. */
#pragma once

#include "repair/catalogue.h"
#include "repair/terms.h"

struct Typing {
    Catalogue *catalogue;
    const Source *source;
    GHashTable *known;   /* by the hash of an expression's text */
    GPtrArray *at_hand;  /* the Members that need no qualifying here */
    const Type *returns; /* NULL if not known */
};

/* The texts whose types are wanted; the caller frees the array. */
GPtrArray *typing_questions(Suspicion *suspicion);

/* Gives a suspicion's terms their typing, from the `values` and the place that answer those
 * questions. Terms that do not compile there go, and fields and accessors join them. */
void typing_learn(Suspicion *suspicion, const Test *lead, Catalogue *catalogue,
                  const GPtrArray *questions, const json_t *values, const json_t *place);
void typing_free(Typing *typing);

/* NULL if unknown. A node may be a value, a target, a type, or NULL. */
const Type *typing_of(const Typing *typing, const Node *node);
const Type *typing_of_text(const Typing *typing, const char *text);

/* The Members of an expression, or NULL. */
const GPtrArray *typing_members(const Typing *typing, const char *text);

/* Whether a member may follow this node and a dot. The node is NULL for none, or a type. */
gboolean member_suits(const Member *member, const Node *object);

/* A call or a creation, with what it could have called. */
enum { MOST_ARGUMENTS = 12 };

typedef struct {
    const Node *object, *name; /* either may be NULL */
    const GPtrArray *members;
    const Member *called; /* NULL if not known */
    const Type *arguments[MOST_ARGUMENTS + 1];
    guint count;
} Invocation;

/* FALSE if nothing is known of the members. */
gboolean typing_invocation(const Typing *typing, const Node *call, Invocation *invocation);
const GPtrArray *typing_members_of(const Typing *typing, const Node *object);

/* The type that a node's place asks for, or else its own. */
const Type *typing_wanted(const Typing *typing, const Node *node);

/* Each of the rest gives 1 for what is well typed, 0 for what is not, and a little for what would
 * only be so by chance. All give 1 if `typing` is NULL. */
double typing_holds(const Typing *typing, const Type *wanted, Expression value);
double typing_replaces(const Typing *typing, const Node *node, Expression with);
double typing_joins(const Typing *typing, Expression left, const Operator *row, Expression right);
double typing_tests(const Typing *typing, Expression condition);

/* For a call with one more argument before `next`, or last; or, without `added`, with `next` gone.
 * More than 1 if there is an overload for that. */
double typing_overloads(const Typing *typing, const Node *arguments, const Node *next,
                        const Expression *added);
