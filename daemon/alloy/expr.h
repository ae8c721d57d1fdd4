/* Alloy's formulas and expressions, as immutable typed trees.
 *
 * An edit copies the path to the root and shares the rest, so a candidate costs a few nodes of an
 * arena. Every integer is a set of one atom, and an operator that wants a number sums its operand.
 */
#pragma once

#include <obstack.h>

#include "model/hash.h"

typedef struct obstack Arena;

void arena_init(Arena *arena);
void arena_clear(Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)
void *arena_alloc(Arena *arena, gsize size);
void *arena_copy(Arena *arena, const void *data, gsize size);

/* Frees `block`, which may be empty, and all that was allocated after it. */
void arena_rewind(Arena *arena, void *block);

// clang-format off
typedef enum {
    OP_RELATION, OP_VARIABLE, OP_NUMBER, OP_NONE, OP_UNIV, OP_IDEN, OP_INT_MIN, OP_INT_MAX,
    OP_INT_NEXT, OP_STRING,
    OP_TRANSPOSE, OP_CLOSURE, OP_STAR, OP_PRIME, OP_COUNT, OP_TOTAL,
    OP_JOIN, OP_DOMAIN, OP_RANGE, OP_ARROW, OP_INTERSECT, OP_OVERRIDE, OP_UNION, OP_MINUS,
    OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_REMAINDER, OP_SHL, OP_SHA, OP_SHR,
    OP_SET_OF, OP_LONE_OF, OP_ONE_OF, OP_SOME_OF, OP_EXACTLY_OF,
    OP_NO, OP_SOME, OP_LONE, OP_ONE,
    OP_IN, OP_NOT_IN, OP_EQUAL, OP_UNEQUAL,
    OP_LT, OP_LTE, OP_GT, OP_GTE, OP_NOT_LT, OP_NOT_LTE, OP_NOT_GT, OP_NOT_GTE,
    OP_DISJOINT, OP_TOTAL_ORDER,
    OP_NOT, OP_AND, OP_OR, OP_IMPLIES, OP_IFF, OP_ELSE,
    OP_AFTER, OP_ALWAYS, OP_EVENTUALLY, OP_BEFORE, OP_HISTORICALLY, OP_ONCE,
    OP_UNTIL, OP_RELEASES, OP_SINCE, OP_TRIGGERED,
    OP_FOR_ALL, OP_FOR_NO, OP_FOR_SOME, OP_FOR_LONE, OP_FOR_ONE, OP_SUM, OP_COMPREHENSION, OP_LET,
    OP_DECL,  /* of a binder, which has these and then its body; its operand is the bound */
    OP_CALL,
    OP_KNOWN, /* a formula that has been worked out already */
    OP_HOLE,  /* a formula to be found; or, with an operand, an expression to be watched */
    OPS
} Op;

/* From loosest to tightest. */
typedef enum {
    BINDS_BODY, BINDS_OR, BINDS_IFF, BINDS_IMPLIES, BINDS_AND, BINDS_UNTIL, BINDS_NOT,
    BINDS_COMPARISON, BINDS_SHIFT, BINDS_UNION, BINDS_PRODUCT, BINDS_COUNT, BINDS_OVERRIDE,
    BINDS_INTERSECT, BINDS_ARROW, BINDS_DOMAIN, BINDS_RANGE, BINDS_JOIN, BINDS_CLOSURE, BINDS_NAME,
} Binding;

/* The operators of one kin can take each other's place. */
typedef enum {
    KIN_NONE, KIN_CLOSURE, KIN_SETS, KIN_MULTIPLICITY, KIN_INCLUSION, KIN_ORDER, KIN_CONNECTIVE,
    KIN_MODALITY, KIN_INTERVAL, KIN_QUANTIFIER,
} Kin;
// clang-format on

typedef struct {
    const char *name;     /* in proto/alloy.md */
    const char *spelling; /* of its operator */
    const char *symbol;   /* another spelling, or NULL */
    enum { FORM_LEAF, FORM_PREFIX, FORM_INFIX, FORM_BINDER, FORM_OTHER } form;
    Binding binding;
    enum { YIELDS_SET, YIELDS_INTEGER, YIELDS_TRUTH } yields;
    Kin kin;
    gboolean foreign; /* only the Analyzer can evaluate it */
} OpInfo;

extern const OpInfo op_info[OPS];

/* The `value` of an arrow holds a multiplicity for each side. */
enum { ARROW_ANY, ARROW_SOME, ARROW_ONE, ARROW_LONE, ARROW_SEQUENCE = 16 };
#define ARROW_LEFT(value) ((value) >> 2 & 3)
#define ARROW_RIGHT(value) ((value)&3)

enum { MAX_ARITY = 5, TYPE_INT = 1 };

/* A column has a bit for each top-level signature that it may hold. A formula's arity is 0. */
typedef struct {
    guint32 columns[MAX_ARITY];
    guint32 arity;
} Type;

/* Whether no tuple can have this type, or both of these. */
gboolean type_is_empty(const Type *type);
gboolean type_meets(const Type *a, const Type *b);

/* The type of a relational operator's result, which is empty if the operands do not suit it. */
Type type_of(Op op, const Type *left, const Type *right);

typedef struct Origin Origin;

typedef struct Expr {
    guint8 op;
    guint8 names;    /* of an OP_DECL: how many variables, numbered from `value` on */
    guint8 disjoint; /* of an OP_DECL */
    guint8 foreign;  /* it has a foreign operator, whatever it calls */
    int value;       /* the number of a relation, a variable or a paragraph; a literal */
    guint count, size;
    Type type;
    union {
        const Origin *origin; /* the text that it was read from or is a changed copy of; or NULL */
        const void *known;    /* the Lanes of an OP_KNOWN */
    };
    const struct Expr *args[];
} Expr;

/* The type of a relation, variable, call or hole must be given; otherwise `type` is NULL. The
 * caller may set the other members until the node is shared. */
Expr *expr_new(Arena *arena, Op op, int value, const Type *type, guint count,
               const Expr *const *args);
const Expr *expr_unary(Arena *arena, Op op, const Expr *operand);
const Expr *expr_binary(Arena *arena, Op op, const Expr *left, const Expr *right);
const Expr *expr_declare(Arena *arena, int first, guint names, gboolean disjoint,
                         const Expr *bound);

/* Changed copies, which keep their origin. */
Expr *expr_like(Arena *arena, const Expr *expr, Op op, guint count, const Expr *const *args);
Expr *expr_as(Arena *arena, const Expr *expr, Op op);

/* With `added` operands in the place of the `removed` ones from `index` on. */
Expr *expr_splice(Arena *arena, const Expr *expr, guint index, guint removed, guint added,
                  const Expr *const *args);
const Expr *expr_with(Arena *arena, const Expr *expr, guint index, const Expr *operand);
const Expr *expr_substitute(Arena *arena, const Expr *expr, int variable, const Expr *value);

/* The negation, without `not` where another operator says it. */
const Expr *expr_negate(Arena *arena, const Expr *formula);

/* A copy that outlives the arenas of its parts. The author's own nodes are shared. */
const Expr *expr_keep(Arena *arena, const Expr *expr);

gboolean expr_is_pristine(const Expr *expr);
gboolean expr_mentions(const Expr *expr, Op op, int value);
gboolean expr_uses(const Expr *expr, const Expr *decl);
Hash expr_hash(const Expr *expr);

static inline gboolean expr_is_formula(const Expr *expr)
{
    return expr->type.arity == 0;
}

static inline gboolean expr_is_integer(const Expr *expr)
{
    return expr->type.arity == 1 && expr->type.columns[0] == TYPE_INT;
}

static inline gboolean expr_is_binder(const Expr *expr)
{
    return op_info[expr->op].form == FORM_BINDER;
}

static inline const Expr *expr_last(const Expr *expr)
{
    return expr->args[expr->count - 1];
}

/* A node with the way up from it. */
typedef struct Cursor {
    const Expr *expr;
    const struct Cursor *parent; /* NULL at the root */
    guint index;                 /* among the parent's operands */
} Cursor;

/* Visits each node before its operands, which it skips if `visit` returns FALSE. */
typedef gboolean (*CursorVisitor)(const Cursor *cursor, gpointer data);
void cursor_walk(const Expr *root, CursorVisitor visit, gpointer data);

/* Whether the node at a cursor only declares something, and is no value to be replaced. */
gboolean cursor_is_declarative(const Cursor *cursor);

/* The root, with another node of the same arity at the cursor. */
const Expr *cursor_replace(Arena *arena, const Cursor *cursor, const Expr *replacement);
const Cursor *cursor_keep(Arena *arena, const Cursor *cursor);

/* Where a node stands in the author's text, as the numbers of its first and last tokens. */
struct Origin {
    const Expr *expr;
    guint first, last;
    guint outer_first, outer_last; /* with the brackets that only group it */
    gboolean sound;                /* its operands lie within it, and apart */
    gboolean block;                /* a list of formulas that fills a pair of braces */
};
