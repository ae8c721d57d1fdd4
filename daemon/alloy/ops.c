/* The operators, and the types of their results. */
#include "alloy/expr.h"

#define SET YIELDS_SET
#define INTEGER YIELDS_INTEGER
#define TRUTH YIELDS_TRUTH

// clang-format off
const OpInfo op_info[OPS] = {
    [OP_RELATION] = {"RELATION", "", NULL, FORM_OTHER, BINDS_NAME, SET},
    [OP_VARIABLE] = {"VARIABLE", "", NULL, FORM_OTHER, BINDS_NAME, SET},
    [OP_NUMBER] = {"NUMBER", "", NULL, FORM_OTHER, BINDS_NAME, INTEGER},
    [OP_NONE] = {"EMPTYNESS", "none", NULL, FORM_LEAF, BINDS_NAME, SET},
    [OP_UNIV] = {"UNIV", "univ", NULL, FORM_LEAF, BINDS_NAME, SET},
    [OP_IDEN] = {"IDEN", "iden", NULL, FORM_LEAF, BINDS_NAME, SET},
    [OP_INT_MIN] = {"MIN", "fun/min", NULL, FORM_LEAF, BINDS_NAME, INTEGER},
    [OP_INT_MAX] = {"MAX", "fun/max", NULL, FORM_LEAF, BINDS_NAME, INTEGER},
    [OP_INT_NEXT] = {"NEXT", "fun/next", NULL, FORM_LEAF, BINDS_NAME, SET},
    [OP_STRING] = {"STRING", "", NULL, FORM_LEAF, BINDS_NAME, SET, .foreign = TRUE},
    [OP_TRANSPOSE] = {"TRANSPOSE", "~", NULL, FORM_PREFIX, BINDS_CLOSURE, SET, KIN_CLOSURE},
    [OP_CLOSURE] = {"CLOSURE", "^", NULL, FORM_PREFIX, BINDS_CLOSURE, SET, KIN_CLOSURE},
    [OP_STAR] = {"RCLOSURE", "*", NULL, FORM_PREFIX, BINDS_CLOSURE, SET, KIN_CLOSURE},
    [OP_PRIME] = {"PRIME", "'", NULL, FORM_OTHER, BINDS_CLOSURE, SET, .foreign = TRUE},
    [OP_COUNT] = {"CARDINALITY", "#", NULL, FORM_PREFIX, BINDS_COUNT, INTEGER},
    [OP_TOTAL] = {"TOTAL", "sum", NULL, FORM_PREFIX, BINDS_COUNT, INTEGER},
    [OP_JOIN] = {"JOIN", ".", NULL, FORM_INFIX, BINDS_JOIN, SET},
    [OP_DOMAIN] = {"DOMAIN", "<:", NULL, FORM_INFIX, BINDS_DOMAIN, SET},
    [OP_RANGE] = {"RANGE", ":>", NULL, FORM_INFIX, BINDS_RANGE, SET},
    [OP_ARROW] = {"ARROW", "->", NULL, FORM_INFIX, BINDS_ARROW, SET},
    [OP_INTERSECT] = {"INTERSECT", "&", NULL, FORM_INFIX, BINDS_INTERSECT, SET, KIN_SETS},
    [OP_OVERRIDE] = {"PLUSPLUS", "++", NULL, FORM_INFIX, BINDS_OVERRIDE, SET, KIN_SETS},
    [OP_UNION] = {"PLUS", "+", NULL, FORM_INFIX, BINDS_UNION, SET, KIN_SETS},
    [OP_MINUS] = {"MINUS", "-", NULL, FORM_INFIX, BINDS_UNION, SET, KIN_SETS},
    [OP_ADD] = {"IPLUS", "fun/add", NULL, FORM_INFIX, BINDS_UNION, INTEGER},
    [OP_SUBTRACT] = {"IMINUS", "fun/sub", NULL, FORM_INFIX, BINDS_UNION, INTEGER},
    [OP_MULTIPLY] = {"MUL", "fun/mul", NULL, FORM_INFIX, BINDS_PRODUCT, INTEGER},
    [OP_DIVIDE] = {"DIV", "fun/div", NULL, FORM_INFIX, BINDS_PRODUCT, INTEGER},
    [OP_REMAINDER] = {"REM", "fun/rem", NULL, FORM_INFIX, BINDS_PRODUCT, INTEGER},
    [OP_SHL] = {"SHL", "<<", NULL, FORM_INFIX, BINDS_SHIFT, INTEGER, .foreign = TRUE},
    [OP_SHA] = {"SHA", ">>", NULL, FORM_INFIX, BINDS_SHIFT, INTEGER, .foreign = TRUE},
    [OP_SHR] = {"SHR", ">>>", NULL, FORM_INFIX, BINDS_SHIFT, INTEGER, .foreign = TRUE},
    [OP_SET_OF] = {"SETOF", "set", NULL, FORM_PREFIX, BINDS_COMPARISON, SET},
    [OP_LONE_OF] = {"LONEOF", "lone", NULL, FORM_PREFIX, BINDS_COMPARISON, SET},
    [OP_ONE_OF] = {"ONEOF", "one", NULL, FORM_PREFIX, BINDS_COMPARISON, SET},
    [OP_SOME_OF] = {"SOMEOF", "some", NULL, FORM_PREFIX, BINDS_COMPARISON, SET},
    [OP_EXACTLY_OF] = {"EXACTLYOF", "", NULL, FORM_PREFIX, BINDS_COMPARISON, SET},
    [OP_NO] = {"NO", "no", NULL, FORM_PREFIX, BINDS_COMPARISON, TRUTH, KIN_MULTIPLICITY},
    [OP_SOME] = {"SOME", "some", NULL, FORM_PREFIX, BINDS_COMPARISON, TRUTH, KIN_MULTIPLICITY},
    [OP_LONE] = {"LONE", "lone", NULL, FORM_PREFIX, BINDS_COMPARISON, TRUTH, KIN_MULTIPLICITY},
    [OP_ONE] = {"ONE", "one", NULL, FORM_PREFIX, BINDS_COMPARISON, TRUTH, KIN_MULTIPLICITY},
    [OP_IN] = {"IN", "in", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_INCLUSION},
    [OP_NOT_IN] = {"NOT_IN", "not in", "!in", FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_INCLUSION},
    [OP_EQUAL] = {"EQUALS", "=", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_INCLUSION},
    [OP_UNEQUAL] = {"NOT_EQUALS", "!=", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_INCLUSION},
    [OP_LT] = {"LT", "<", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_ORDER},
    [OP_LTE] = {"LTE", "<=", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_ORDER},
    [OP_GT] = {"GT", ">", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_ORDER},
    [OP_GTE] = {"GTE", ">=", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH, KIN_ORDER},
    [OP_NOT_LT] = {"NOT_LT", "!<", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH},
    [OP_NOT_LTE] = {"NOT_LTE", "!<=", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH},
    [OP_NOT_GT] = {"NOT_GT", "!>", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH},
    [OP_NOT_GTE] = {"NOT_GTE", "!>=", NULL, FORM_INFIX, BINDS_COMPARISON, TRUTH},
    [OP_DISJOINT] = {"DISJOINT", "disj", NULL, FORM_OTHER, BINDS_JOIN, TRUTH},
    [OP_TOTAL_ORDER] = {"TOTALORDER", "pred/totalOrder", NULL, FORM_OTHER, BINDS_JOIN, TRUTH},
    [OP_NOT] = {"NOT", "not", "!", FORM_PREFIX, BINDS_NOT, TRUTH},
    [OP_AND] = {"AND", "and", "&&", FORM_INFIX, BINDS_AND, TRUTH, KIN_CONNECTIVE},
    [OP_OR] = {"OR", "or", "||", FORM_INFIX, BINDS_OR, TRUTH, KIN_CONNECTIVE},
    [OP_IMPLIES] = {"IMPLIES", "implies", "=>", FORM_INFIX, BINDS_IMPLIES, TRUTH, KIN_CONNECTIVE},
    [OP_IFF] = {"IFF", "iff", "<=>", FORM_INFIX, BINDS_IFF, TRUTH, KIN_CONNECTIVE},
    [OP_ELSE] = {"ELSE", "else", NULL, FORM_OTHER, BINDS_IMPLIES, SET},
    [OP_AFTER] = {"AFTER", "after", NULL, FORM_PREFIX, BINDS_NOT, TRUTH, KIN_MODALITY, TRUE},
    [OP_ALWAYS] = {"ALWAYS", "always", NULL, FORM_PREFIX, BINDS_NOT, TRUTH, KIN_MODALITY, TRUE},
    [OP_EVENTUALLY] = {"EVENTUALLY", "eventually", NULL, FORM_PREFIX, BINDS_NOT, TRUTH, KIN_MODALITY, TRUE},
    [OP_BEFORE] = {"BEFORE", "before", NULL, FORM_PREFIX, BINDS_NOT, TRUTH, KIN_MODALITY, TRUE},
    [OP_HISTORICALLY] = {"HISTORICALLY", "historically", NULL, FORM_PREFIX, BINDS_NOT, TRUTH, KIN_MODALITY, TRUE},
    [OP_ONCE] = {"ONCE", "once", NULL, FORM_PREFIX, BINDS_NOT, TRUTH, KIN_MODALITY, TRUE},
    [OP_UNTIL] = {"UNTIL", "until", NULL, FORM_INFIX, BINDS_UNTIL, TRUTH, KIN_INTERVAL, TRUE},
    [OP_RELEASES] = {"RELEASES", "releases", NULL, FORM_INFIX, BINDS_UNTIL, TRUTH, KIN_INTERVAL, TRUE},
    [OP_SINCE] = {"SINCE", "since", NULL, FORM_INFIX, BINDS_UNTIL, TRUTH, KIN_INTERVAL, TRUE},
    [OP_TRIGGERED] = {"TRIGGERED", "triggered", NULL, FORM_INFIX, BINDS_UNTIL, TRUTH, KIN_INTERVAL, TRUE},
    [OP_FOR_ALL] = {"FOR_ALL", "all", NULL, FORM_BINDER, BINDS_BODY, TRUTH, KIN_QUANTIFIER},
    [OP_FOR_NO] = {"FOR_NO", "no", NULL, FORM_BINDER, BINDS_BODY, TRUTH, KIN_QUANTIFIER},
    [OP_FOR_SOME] = {"FOR_SOME", "some", NULL, FORM_BINDER, BINDS_BODY, TRUTH, KIN_QUANTIFIER},
    [OP_FOR_LONE] = {"FOR_LONE", "lone", NULL, FORM_BINDER, BINDS_BODY, TRUTH, KIN_QUANTIFIER},
    [OP_FOR_ONE] = {"FOR_ONE", "one", NULL, FORM_BINDER, BINDS_BODY, TRUTH, KIN_QUANTIFIER},
    [OP_SUM] = {"FOR_SUM", "sum", NULL, FORM_BINDER, BINDS_BODY, INTEGER},
    [OP_COMPREHENSION] = {"FOR_COMPREHENSION", "", NULL, FORM_BINDER, BINDS_NAME, SET},
    [OP_LET] = {"LET", "let", NULL, FORM_BINDER, BINDS_BODY, SET},
    [OP_DECL] = {"DECL", "", NULL, FORM_OTHER, BINDS_NAME, SET},
    [OP_CALL] = {"CALL", "", NULL, FORM_OTHER, BINDS_JOIN, SET},
    [OP_KNOWN] = {"", "", NULL, FORM_LEAF, BINDS_NAME, TRUTH},
    [OP_HOLE] = {"", "?", NULL, FORM_LEAF, BINDS_NAME, SET},
};
// clang-format on

gboolean type_is_empty(const Type *type)
{
    for (guint i = 0; i < MIN(type->arity, MAX_ARITY); i++)
        if (type->columns[i] == 0)
            return TRUE;
    return FALSE;
}

gboolean type_meets(const Type *a, const Type *b)
{
    for (guint i = 0; i < MIN(a->arity, MAX_ARITY); i++)
        if ((a->columns[i] & b->columns[i]) == 0)
            return FALSE;
    return a->arity == b->arity;
}

static guint32 column(const Type *type, guint index)
{
    return index < MAX_ARITY ? type->columns[index] : G_MAXUINT32;
}

/* The columns of both, less `dropped` on each side of the seam. */
static Type concatenate(const Type *left, const Type *right, guint dropped)
{
    guint kept = left->arity - dropped;
    Type type = {.arity = kept + right->arity - dropped};

    if (type.arity == 0)
        return (Type){.arity = 1};
    if (dropped > 0 && (column(left, kept) & right->columns[0]) == 0)
        return type;
    for (guint i = 0; i < MIN(type.arity, MAX_ARITY); i++)
        type.columns[i] = i < kept ? left->columns[i] : column(right, i - kept + dropped);
    return type;
}

static Type combine_columns(Op op, const Type *left, const Type *right)
{
    Type type = {.arity = left->arity};

    if (left->arity != right->arity)
        return type;
    for (guint i = 0; i < MIN(type.arity, MAX_ARITY); i++)
        type.columns[i] = op == OP_INTERSECT ? left->columns[i] & right->columns[i]
                          : op == OP_MINUS   ? left->columns[i]
                                             : left->columns[i] | right->columns[i];
    return type;
}

static Type restrict_column(Type type, guint index, const Type *set)
{
    if (index < MAX_ARITY)
        type.columns[index] &= set->arity == 1 ? set->columns[0] : 0;
    return type;
}

Type type_of(Op op, const Type *left, const Type *right)
{
    if (op_info[op].kin == KIN_CLOSURE && left->arity != 2)
        return (Type){.arity = 2};
    switch (op) {
    case OP_TRANSPOSE:
        return (Type){{left->columns[1], left->columns[0]}, 2};
    case OP_STAR:
        return (Type){{G_MAXUINT32, G_MAXUINT32}, 2};
    case OP_JOIN:
    case OP_ARROW:
        return concatenate(left, right, op == OP_JOIN);
    case OP_DOMAIN:
        return restrict_column(*right, 0, left);
    case OP_RANGE:
        return restrict_column(*left, left->arity - 1, right);
    default:
        return op_info[op].kin == KIN_SETS ? combine_columns(op, left, right) : *left;
    }
}
