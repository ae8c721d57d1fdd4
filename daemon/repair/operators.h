/* The operators: families of candidates, written once over neutral roles. */
#pragma once

#include "repair/propose.h"

/* Proposes candidates at one of a suspicion's own nodes. */
typedef void Mutation(Proposer *proposer, const Node *node);

typedef struct {
    const char *name;
    double prior;    /* of its likeliest candidates */
    double scouting; /* see Candidate */
    Roles roles;
    guint flags; /* a node must have one of these, unless it is 0 */
    gboolean needs_values;
    Mutation *mutate;
} Family;

/* In the order in which they are tried. Ends with a zeroed row. */
extern const Family families[];

/* The priority of a family's best candidates: its prior, or more if they scout. */
double family_urgency(const Family *family);

/* A wide family has thousands of candidates for one statement, and most searches end before the
 * unlikely ones are due. */
typedef enum { PORTION_ALL, PORTION_LIKELIER, PORTION_REST } Portion;

/* Returns the highest prior that a candidate of the rest can have, if any was left for later. */
double family_propose(const Family *family, Portion portion, Proposer *proposer);

/* Candidates that undo some of what was edited since the last green version. */
void propose_undoing(Proposer *proposer, GBytes *green);

/* For a candidate that mends one test and breaks another: the same, only under a condition. */
void propose_conditional(Proposer *proposer, const Candidate *candidate);

/* Whoever wrote two things alike, side by side, meant them to be: to mend both is this much
 * likelier than to mend one. */
#define KEPT_ALIKE 1.2

/* The same edit at the other places that have the same text. */
void propose_twins(Proposer *proposer, const Candidate *candidate, double prior);

/* The same edit in a longer expression that the statement before or after has too. */
void propose_repeated(Proposer *proposer, const Candidate *candidate);

/* The same edit in both of two operands that are written alike. */
void propose_mirrored(Proposer *proposer, const Candidate *candidate);

/* Inserts text before a statement, and after it too if it is the last of its block. */
void propose_beside(Proposer *proposer, const Node *statement, const char *text, double before,
                    double after);

/* Conditions that could be tested at the suspicion, likeliest first: Expressions. */
const GArray *clauses_for(Proposer *proposer);

/* mutate_operators.c */
Mutation replace_operator, swap_operands, regroup_operands, drop_operand, negate, change_unary,
    shift_by_one, force_condition;

/* mutate_values.c */
Mutation change_literal, replace_variable, replace_member;

/* mutate_texts.c */
Mutation change_string, change_regex;

/* mutate_lists.c */
Mutation swap_items, drop_item, add_item;

/* mutate_sequences.c */
Mutation change_slice, change_filter;

/* mutate_wrappers.c */
Mutation wrap_value, unwrap_value, supply_default, synthesize;

/* mutate_conditions.c */
Mutation add_clause, replace_clause, add_guard, scout_jumps;

/* mutate_statements.c */
Mutation delete_statement, move_statement, insert_statement, change_jump;

/* mutate_siblings.c */
Mutation follow_analogy, borrow_range, unwrap_all;

/* The rest propose only where types are static. mutate_calls.c */
Mutation change_method, change_accessor, call_method, pass_through_method;

/* mutate_types.c */
Mutation convert_number, widen_variable, compare_contents, copy_contents, avoid_missing;

/* mutate_classes.c */
Mutation change_qualifier, change_sharing, drop_initialization;
