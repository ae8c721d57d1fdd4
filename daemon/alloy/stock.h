/* The ingredients for changing one paragraph. Nothing else reads other paragraphs for a search, and
 * this takes nothing from an oracle, an expectation, or the other side of an equation. */
#pragma once

#include "alloy/spec.h"

typedef struct {
    const Expr *expr;
    guint size; /* that it counts as; the author's own expressions come cheap */
} Ingredient;

typedef struct {
    Spec *spec;
    Draft draft;
    guint paragraph;
    GPtrArray *leaves;   /* names that stand alone */
    GArray *ingredients; /* those, and longer expressions, whose variables may be out of scope */
    GPtrArray *callees;  /* calls of functions and predicates, with their parameters as operands */
    GPtrArray *domains;  /* sets to quantify over, without variables but the parameters */
    gboolean counts;     /* integers are in use */
    guint arity;         /* the greatest worth making */
} Stock;

Stock *stock_new(Spec *spec, Draft draft, guint paragraph);
void stock_free(Stock *stock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stock, stock_free)

enum { MAX_SCOPE = 12 };

/* The innermost variables that can be named at some place. */
typedef struct {
    guint count;
    const Expr *variables[MAX_SCOPE];
} Surroundings;

void stock_surroundings(const Stock *stock, const Cursor *cursor, Surroundings *surroundings);

/* Whether each of an expression's free variables is among them. */
gboolean surroundings_cover(const Surroundings *surroundings, const Expr *expr);
