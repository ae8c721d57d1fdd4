#include "alloy/expr.h"

void arena_init(Arena *arena)
{
    obstack_specify_allocation(arena, 64 << 10, sizeof(void *), g_malloc, g_free);
}

void arena_clear(Arena *arena)
{
    obstack_free(arena, NULL);
}

void *arena_alloc(Arena *arena, gsize size)
{
    return obstack_alloc(arena, size);
}

void *arena_copy(Arena *arena, const void *data, gsize size)
{
    return size > 0 ? obstack_copy(arena, data, size) : arena_alloc(arena, 0);
}

void arena_rewind(Arena *arena, void *block)
{
    obstack_free(arena, block);
}

static Type comprehension_type(const Expr *expr)
{
    Type type = {0};

    for (guint i = 0; i + 1 < expr->count; i++)
        for (guint name = 0; name < expr->args[i]->names; name++)
            type = type.arity == 0 ? expr->args[i]->type
                                   : type_of(OP_ARROW, &type, &expr->args[i]->type);
    return type;
}

static Type infer(const Expr *expr)
{
    const Expr *const *args = expr->args;

    if (op_info[expr->op].yields != YIELDS_SET)
        return (Type){{TYPE_INT}, op_info[expr->op].yields == YIELDS_INTEGER};
    switch (expr->op) {
    case OP_RELATION:
    case OP_VARIABLE:
    case OP_CALL:
    case OP_HOLE:
        return expr->type;
    case OP_NONE:
    case OP_UNIV:
    case OP_STRING:
    case OP_IDEN:
        return (Type){{G_MAXUINT32, G_MAXUINT32}, expr->op == OP_IDEN ? 2 : 1};
    case OP_INT_NEXT:
        return (Type){{TYPE_INT, TYPE_INT}, 2};
    case OP_COMPREHENSION:
        return comprehension_type(expr);
    case OP_LET:
        return args[1]->type;
    case OP_ELSE:
        return type_of(OP_UNION, &args[1]->type, &args[2]->type);
    default:
        return type_of(expr->op, &args[0]->type, &expr_last(expr)->type);
    }
}

static gboolean is_higher_order(const Expr *binder)
{
    if (binder->op == OP_LET)
        return expr_is_formula(binder->args[0]);
    for (guint i = 0; i + 1 < binder->count; i++) {
        const Expr *bound = binder->args[i]->args[0];

        if (bound->type.arity != 1 || (bound->op >= OP_SET_OF && bound->op <= OP_EXACTLY_OF))
            return TRUE;
    }
    return FALSE;
}

static Expr *allocate(Arena *arena, const Expr *header, guint count)
{
    Expr *expr = arena_alloc(arena, sizeof *expr + count * sizeof(Expr *));

    *expr = *header;
    expr->count = count;
    return expr;
}

/* Works out what follows from the operands. */
static Expr *finish(Expr *expr)
{
    expr->type = infer(expr);
    expr->size = expr->op != OP_DECL;
    expr->foreign = op_info[expr->op].foreign || expr->type.arity > MAX_ARITY ||
                    (expr_is_binder(expr) && is_higher_order(expr));
    for (guint i = 0; i < expr->count; i++) {
        expr->size += expr->args[i]->size;
        expr->foreign |= expr->args[i]->foreign;
    }
    return expr;
}

Expr *expr_like(Arena *arena, const Expr *expr, Op op, guint count, const Expr *const *args)
{
    Expr *copy = allocate(arena, expr, count);

    copy->op = op;
    for (guint i = 0; i < count; i++)
        copy->args[i] = args[i];
    return finish(copy);
}

Expr *expr_new(Arena *arena, Op op, int value, const Type *type, guint count,
               const Expr *const *args)
{
    Expr header = {.value = value, .type = type != NULL ? *type : (Type){.arity = 0}};

    return expr_like(arena, &header, op, count, args);
}

const Expr *expr_unary(Arena *arena, Op op, const Expr *operand)
{
    return expr_new(arena, op, 0, NULL, 1, &operand);
}

const Expr *expr_binary(Arena *arena, Op op, const Expr *left, const Expr *right)
{
    return expr_new(arena, op, 0, NULL, 2, (const Expr *[]){left, right});
}

const Expr *expr_declare(Arena *arena, int first, guint names, gboolean disjoint, const Expr *bound)
{
    Expr header = {.value = first, .names = names, .disjoint = disjoint && names > 1};

    return expr_like(arena, &header, OP_DECL, 1, &bound);
}

Expr *expr_as(Arena *arena, const Expr *expr, Op op)
{
    return expr_like(arena, expr, op, expr->count, expr->args);
}

Expr *expr_splice(Arena *arena, const Expr *expr, guint index, guint removed, guint added,
                  const Expr *const *args)
{
    Expr *copy = allocate(arena, expr, expr->count - removed + added);

    for (guint i = 0; i < copy->count; i++)
        copy->args[i] = i < index           ? expr->args[i]
                        : i < index + added ? args[i - index]
                                            : expr->args[i - added + removed];
    return finish(copy);
}

const Expr *expr_with(Arena *arena, const Expr *expr, guint index, const Expr *operand)
{
    return expr->args[index] == operand ? expr : expr_splice(arena, expr, index, 1, 1, &operand);
}

const Expr *expr_substitute(Arena *arena, const Expr *expr, int variable, const Expr *value)
{
    if (expr->op == OP_VARIABLE)
        return expr->value == variable ? value : expr;
    for (guint i = 0; i < expr->count; i++)
        expr = expr_with(arena, expr, i, expr_substitute(arena, expr->args[i], variable, value));
    return expr;
}

const Expr *expr_negate(Arena *arena, const Expr *formula)
{
    static const Op opposites[][2] = {
        {OP_NO, OP_SOME}, {OP_IN, OP_NOT_IN}, {OP_EQUAL, OP_UNEQUAL},
        {OP_LT, OP_GTE},  {OP_GT, OP_LTE},    {OP_FOR_NO, OP_FOR_SOME},
    };

    if (formula->op == OP_NOT)
        return formula->args[0];
    for (gsize i = 0; i < G_N_ELEMENTS(opposites); i++)
        for (int side = 0; side < 2; side++)
            if (formula->op == opposites[i][side])
                return expr_as(arena, formula, opposites[i][!side]);
    return expr_unary(arena, OP_NOT, formula);
}

gboolean expr_is_pristine(const Expr *expr)
{
    return expr->op != OP_KNOWN && expr->origin != NULL && expr->origin->expr == expr;
}

const Expr *expr_keep(Arena *arena, const Expr *expr)
{
    if (expr_is_pristine(expr))
        return expr;

    Expr *copy = allocate(arena, expr, expr->count);

    for (guint i = 0; i < expr->count; i++)
        copy->args[i] = expr_keep(arena, expr->args[i]);
    return copy;
}

gboolean expr_mentions(const Expr *expr, Op op, int value)
{
    for (guint i = 0; i < expr->count; i++)
        if (expr_mentions(expr->args[i], op, value))
            return TRUE;
    return expr->op == op && expr->value == value;
}

gboolean expr_uses(const Expr *expr, const Expr *decl)
{
    for (int name = 0; name < decl->names; name++)
        if (expr_mentions(expr, OP_VARIABLE, decl->value + name))
            return TRUE;
    return FALSE;
}

Hash expr_hash(const Expr *expr)
{
    Hash hash = hash_add(expr->op | expr->names << 8 | expr->disjoint << 16, (guint)expr->value);

    for (guint i = 0; i < expr->count; i++)
        hash = hash_add(hash, expr_hash(expr->args[i]));
    return hash;
}

static void walk(const Cursor *cursor, CursorVisitor visit, gpointer data)
{
    if (!visit(cursor, data))
        return;
    for (guint i = 0; i < cursor->expr->count; i++)
        walk(&(Cursor){cursor->expr->args[i], cursor, i}, visit, data);
}

void cursor_walk(const Expr *root, CursorVisitor visit, gpointer data)
{
    walk(&(Cursor){.expr = root}, visit, data);
}

static gboolean is_sequence(const Expr *expr)
{
    return expr->op == OP_ARROW && (expr->value & ARROW_SEQUENCE);
}

gboolean cursor_is_declarative(const Cursor *cursor)
{
    Op op = cursor->expr->op;

    return op == OP_DECL || (op >= OP_SET_OF && op <= OP_EXACTLY_OF) || is_sequence(cursor->expr) ||
           (cursor->parent != NULL && cursor->index == 0 && is_sequence(cursor->parent->expr));
}

const Expr *cursor_replace(Arena *arena, const Cursor *cursor, const Expr *replacement)
{
    for (; cursor->parent != NULL; cursor = cursor->parent)
        replacement = expr_with(arena, cursor->parent->expr, cursor->index, replacement);
    return replacement;
}

const Cursor *cursor_keep(Arena *arena, const Cursor *cursor)
{
    if (cursor == NULL)
        return NULL;

    Cursor copy = {cursor->expr, cursor_keep(arena, cursor->parent), cursor->index};

    return arena_copy(arena, &copy, sizeof copy);
}
