#include "alloy/mutate.h"

#include "model/each.h"

void mutation_yield(const Mutation *mutation, const Expr *replacement, guint cost)
{
    const Type *was = &mutation->cursor->expr->type;

    if (cost <= mutation->allowance && replacement->type.arity == was->arity &&
        (!type_is_empty(&replacement->type) || type_is_empty(was)))
        mutation->found(mutation, replacement, cost);
}

/* The list that a paragraph or a pair of braces holds stays a list. */
static gboolean is_fixed_list(const Cursor *cursor)
{
    const Expr *expr = cursor->expr;

    return expr->op == OP_AND && (cursor->parent == NULL || expr->count == 0);
}

static gboolean is_list(const Expr *expr)
{
    return expr->op == OP_AND || expr->op == OP_OR;
}

void mutate_shorter(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;
    gboolean fixed = is_fixed_list(mutation->cursor);

    if (expr_is_binder(expr)) {
        mutate_binder_shorter(mutation);
        return;
    }
    for (guint i = 0; i < expr->count && expr->op != OP_DECL; i++)
        if (is_list(expr) && (expr->count > 2 || (fixed && expr->count > 1)))
            mutation_yield(mutation, expr_splice(mutation->arena, expr, i, 1, 0, NULL), 1);
        else if (!fixed)
            mutation_yield(mutation, expr->args[i], 1);
    if (expr->op == OP_ELSE && expr_is_formula(expr))
        mutation_yield(mutation, expr_like(mutation->arena, expr, OP_IMPLIES, 2, expr->args), 1);
    if (expr->op == OP_NOT || expr->op == OP_IMPLIES)
        mutation_yield(mutation, expr_negate(mutation->arena, expr->args[0]), 2);
}

static gboolean compares_integers(const Expr *expr)
{
    return op_info[expr->op].binding == BINDS_COMPARISON && expr->count == 2 &&
           expr_is_integer(expr->args[0]) && expr_is_integer(expr->args[1]);
}

static void swap_operator(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;
    Kin kin = op_info[expr->op].kin;

    if (is_fixed_list(mutation->cursor) || (kin == KIN_CONNECTIVE && expr->count != 2))
        return;
    for (Op op = 0; op < OPS; op++) {
        Kin other = op_info[op].kin;
        gboolean compares = other == KIN_ORDER || other == KIN_INCLUSION;

        if (op == expr->op || other == KIN_NONE || (op == OP_OVERRIDE && expr->type.arity < 2) ||
            (other != kin && !(compares && compares_integers(expr))))
            continue;

        Expr *swapped = expr_as(mutation->arena, expr, op);

        if (expr->op == OP_AND && expr->origin != NULL && expr->origin->block)
            swapped->origin = NULL;
        mutation_yield(mutation, swapped, 1);
    }
}

static void swap_operands(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;

    switch (expr->op) {
    case OP_JOIN:
    case OP_ARROW:
    case OP_OVERRIDE:
    case OP_MINUS:
    case OP_IN:
    case OP_NOT_IN:
    case OP_IMPLIES:
    case OP_UNTIL ... OP_TRIGGERED:
    case OP_ELSE:
    case OP_CALL:
        break;
    default:
        return;
    }
    for (guint i = expr->op == OP_ELSE; i + 1 < expr->count; i++) {
        const Expr *pair[] = {expr->args[i + 1], expr->args[i]};

        if (expr->op != OP_CALL || type_meets(&pair[0]->type, &pair[1]->type))
            mutation_yield(mutation, expr_splice(mutation->arena, expr, i, 2, 2, pair), 1);
    }
}

/* A stretch of a node's operands, under its operator. */
static const Expr *part(Arena *arena, const Expr *expr, guint from, guint to)
{
    return to - from == 1 ? expr->args[from]
                          : expr_new(arena, expr->op, 0, NULL, to - from, expr->args + from);
}

static gboolean is_groupable(const Expr *expr, gboolean logical)
{
    if (logical)
        return op_info[expr->op].kin == KIN_CONNECTIVE && expr->count >= 2;
    return expr->op == OP_JOIN || op_info[expr->op].kin == KIN_SETS;
}

static void yield_grouping(const Mutation *mutation, Op outer, const Expr *left, const Expr *right)
{
    if (!type_is_empty(&left->type) && !type_is_empty(&right->type))
        mutation_yield(mutation, expr_binary(mutation->arena, outer, left, right), 1);
}

/* Missing or misplaced parentheses. */
static void regroup(const Mutation *mutation)
{
    Arena *arena = mutation->arena;
    const Expr *expr = mutation->cursor->expr;
    gboolean logical = expr_is_formula(expr);

    if (expr->count != 2 || !is_groupable(expr, logical) || is_fixed_list(mutation->cursor))
        return;

    const Expr *left = expr->args[0], *right = expr->args[1];

    if (is_groupable(left, logical) && (left->op != expr->op || expr->op == OP_IMPLIES))
        yield_grouping(mutation, left->op, part(arena, left, 0, left->count - 1),
                       expr_binary(arena, expr->op, expr_last(left), right));
    if (is_groupable(right, logical) && (right->op != expr->op || expr->op == OP_IMPLIES))
        yield_grouping(mutation, right->op, expr_binary(arena, expr->op, left, right->args[0]),
                       part(arena, right, 1, right->count));
}

/* Another connective for one of those in a longer list. */
static void split_list(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;

    if (!is_list(expr) || expr->count < 3 || is_fixed_list(mutation->cursor))
        return;
    for (guint at = 1; at < expr->count; at++)
        for (Op op = OP_AND; op <= OP_IFF; op++)
            if (op != expr->op)
                yield_grouping(mutation, op, part(mutation->arena, expr, 0, at),
                               part(mutation->arena, expr, at, expr->count));
}

/* The same between neighbours in a paragraph's list. */
static void join_neighbours(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;

    for (guint i = 0; is_fixed_list(mutation->cursor) && i + 1 < expr->count; i++)
        for (Op op = OP_OR; op <= OP_IFF; op++) {
            const Expr *pair = expr_binary(mutation->arena, op, expr->args[i], expr->args[i + 1]);

            mutation_yield(mutation, expr_splice(mutation->arena, expr, i, 2, 1, &pair), 1);
        }
}

static void wrap(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;
    gboolean temporal = mutation->stock->spec->temporal;

    if (is_fixed_list(mutation->cursor))
        return;
    if (expr_is_formula(expr)) {
        const Expr *negated = expr_negate(mutation->arena, expr);

        if (negated->op == OP_NOT)
            mutation_yield(mutation, negated, 1);
        for (Op op = OP_AFTER; temporal && op <= OP_ONCE; op++)
            mutation_yield(mutation, expr_unary(mutation->arena, op, expr), op < OP_BEFORE ? 1 : 2);
        return;
    }
    if (temporal && expr->op == OP_RELATION)
        mutation_yield(mutation, expr_unary(mutation->arena, OP_PRIME, expr), 1);
    if (expr->type.arity != 2 || op_info[expr->op].kin == KIN_CLOSURE)
        return;
    for (Op op = OP_TRANSPOSE; op <= OP_STAR; op++)
        if (op == OP_TRANSPOSE || (expr->type.columns[0] & expr->type.columns[1]) != 0)
            mutation_yield(mutation, expr_unary(mutation->arena, op, expr), 1);
}

/* Whether the author's expression makes no sense around here, so that any type may be meant. */
static gboolean is_misfit(const Cursor *cursor)
{
    for (; cursor->parent != NULL && !expr_is_formula(cursor->expr); cursor = cursor->parent) {
        const Expr *parent = cursor->parent->expr;

        if (type_is_empty(&parent->type) ||
            (op_info[parent->op].kin == KIN_INCLUSION &&
             !type_meets(&parent->args[0]->type, &parent->args[1]->type)))
            return TRUE;
    }
    return FALSE;
}

static void use_leaf(const Mutation *mutation, const Expr *leaf, gboolean misfit)
{
    Arena *arena = mutation->arena;
    const Expr *expr = mutation->cursor->expr;
    gboolean fits = type_meets(&leaf->type, &expr->type);

    if (leaf->type.arity == expr->type.arity && (fits || misfit) &&
        (leaf->op != expr->op || leaf->value != expr->value || expr->count > 0))
        mutation_yield(mutation, leaf, expr->count == 0 ? 1 : 2);
    if (mutation->allowance < 2 || leaf->op == OP_NUMBER || expr->op == OP_NUMBER)
        return;
    for (Op op = OP_INTERSECT; fits && op <= OP_MINUS; op++)
        if (op != OP_OVERRIDE)
            mutation_yield(mutation, expr_binary(arena, op, mutation->cursor->expr, leaf), 2);
    for (int side = 0; leaf->type.arity == 2 && leaf->op != OP_IDEN && side < 2; side++) {
        const Expr *joined = expr_binary(arena, OP_JOIN, side ? leaf : expr, side ? expr : leaf);

        if (misfit ? !type_is_empty(&joined->type) : type_meets(&joined->type, &expr->type))
            mutation_yield(mutation, joined, 2);
    }
}

static void use_leaves(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;
    gboolean misfit = is_misfit(mutation->cursor);
    Surroundings surroundings;

    if (expr_is_formula(expr) || (expr->count > 0 && mutation->allowance < 2))
        return;
    stock_surroundings(mutation->stock, mutation->cursor, &surroundings);
    for (guint i = 0; i < surroundings.count; i++)
        use_leaf(mutation, surroundings.variables[i], misfit);
    EACH (const Expr, leaf, mutation->stock->leaves)
        use_leaf(mutation, leaf, misfit);
    for (int change = -1; expr->op == OP_NUMBER && change <= 1; change += 2)
        mutation_yield(
            mutation, expr_new(mutation->arena, OP_NUMBER, expr->value + change, NULL, 0, NULL), 1);
}

static void swap_callee(const Mutation *mutation)
{
    const Expr *expr = mutation->cursor->expr;

    EACH (const Expr, callee, mutation->stock->callees) {
        gboolean fits = expr->op == OP_CALL && callee->value != expr->value &&
                        callee->count == expr->count && type_meets(&callee->type, &expr->type);

        for (guint i = 0; fits && i < expr->count; i++)
            fits = type_meets(&callee->args[i]->type, &expr->args[i]->type);
        if (fits)
            mutation_yield(mutation,
                           expr_like(mutation->arena, callee, OP_CALL, expr->count, expr->args), 1);
    }
}

void mutate_node(const Mutation *mutation)
{
    static void (*const kinds[])(const Mutation *) = {
        swap_operator, use_leaves, swap_operands,   wrap,        mutate_shorter,
        regroup,       split_list, join_neighbours, swap_callee, mutate_binder,
    };

    if (cursor_is_declarative(mutation->cursor))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        kinds[i](mutation);
}
