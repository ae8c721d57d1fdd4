/* Changes to what a quantifier declares, and to how far it reaches. */
#include "alloy/mutate.h"

static gboolean is_quantifier(const Expr *expr)
{
    return op_info[expr->op].kin == KIN_QUANTIFIER;
}

/* A binder with the declarations [from, to) of another. */
static const Expr *bind(Arena *arena, Op op, const Expr *binder, guint from, guint to,
                        const Expr *body)
{
    const Expr **args = g_newa(const Expr *, to - from + 1);

    for (guint i = from; i < to; i++)
        args[i - from] = binder->args[i];
    args[to - from] = body;
    return from == to ? body : expr_new(arena, op, 0, NULL, to - from + 1, args);
}

/* Whether `expr` uses any of a binder's declarations [from, to). */
static gboolean uses_any(const Expr *expr, const Expr *binder, guint from, guint to)
{
    for (guint i = from; i < to; i++)
        if (expr_uses(expr, binder->args[i]))
            return TRUE;
    return FALSE;
}

static gboolean is_used(const Expr *binder, guint index, int variable)
{
    for (guint i = index + 1; i < binder->count; i++)
        if (expr_mentions(binder->args[i], OP_VARIABLE, variable))
            return TRUE;
    return FALSE;
}

static const Expr *some_names(Arena *arena, const Expr *decl, int from, int to)
{
    return expr_declare(arena, decl->value + from, to - from, decl->disjoint, decl->args[0]);
}

void mutate_binder_shorter(const Mutation *mutation)
{
    Arena *arena = mutation->arena;
    const Expr *binder = mutation->cursor->expr, *body = expr_last(binder);

    for (guint i = 0; i + 1 < binder->count && (is_quantifier(binder) || binder->op == OP_LET); i++)
        for (int name = 0; name < binder->args[i]->names; name++) {
            const Expr *decl = binder->args[i], *rest[2];
            guint count = 0;

            if (is_used(binder, i, decl->value + name))
                continue;
            if (name > 0)
                rest[count++] = some_names(arena, decl, 0, name);
            if (name + 1 < decl->names)
                rest[count++] = some_names(arena, decl, name + 1, decl->names);
            mutation_yield(
                mutation,
                binder->count + count == 2 ? body : expr_splice(arena, binder, i, 1, count, rest),
                1);
        }
    if (body->op == binder->op && (body->op == OP_FOR_ALL || body->op == OP_FOR_SOME))
        mutation_yield(
            mutation, expr_splice(arena, binder, binder->count - 1, 1, body->count, body->args), 2);
}

static void vary_declaration(const Mutation *mutation, guint index)
{
    Arena *arena = mutation->arena;
    const Expr *binder = mutation->cursor->expr, *decl = binder->args[index];
    const Expr *next = binder->args[index + 1];

    if (decl->names > 1) {
        Expr *toggled = expr_as(arena, decl, OP_DECL);
        const Expr *halves[] = {some_names(arena, decl, 0, decl->names - 1),
                                some_names(arena, decl, decl->names - 1, decl->names)};

        toggled->disjoint = !decl->disjoint;
        mutation_yield(mutation, expr_with(arena, binder, index, toggled), 1);
        /* This changes nothing by itself, but lets a second change tell the names apart. */
        if (!decl->disjoint)
            mutation_yield(mutation, expr_splice(arena, binder, index, 1, 2, halves), 1);
    }
    if (next->op == OP_DECL && next->value == decl->value + decl->names &&
        expr_hash(next->args[0]) == expr_hash(decl->args[0])) {
        const Expr *both =
            expr_declare(arena, decl->value, decl->names + next->names, TRUE, decl->args[0]);

        mutation_yield(mutation, expr_splice(arena, binder, index, 2, 1, &both), 1);
    }
}

/* The declarations from `at` on move into one side of the body, or become another quantifier. */
static void divide(const Mutation *mutation, guint at)
{
    Arena *arena = mutation->arena;
    const Expr *binder = mutation->cursor->expr, *body = expr_last(binder);
    guint end = binder->count - 1;

    for (Op op = OP_FOR_ALL; op <= OP_FOR_ONE; op++) {
        if (at > 0 && op != binder->op)
            mutation_yield(
                mutation,
                bind(arena, binder->op, binder, 0, at, bind(arena, op, binder, at, end, body)),
                op == OP_FOR_ALL || op == OP_FOR_SOME ? 1 : 2);
        if (op_info[body->op].kin != KIN_CONNECTIVE || body->count != 2 ||
            (op != OP_FOR_ALL && op != OP_FOR_SOME))
            continue;
        for (guint side = 0; side < 2; side++)
            if (!uses_any(body->args[!side], binder, at, end))
                mutation_yield(mutation,
                               bind(arena, binder->op, binder, 0, at,
                                    expr_with(arena, body, side,
                                              bind(arena, op, binder, at, end, body->args[side]))),
                               1);
    }
}

static void swap_nested(const Mutation *mutation)
{
    Arena *arena = mutation->arena;
    const Expr *outer = mutation->cursor->expr, *inner = expr_last(outer);

    if (!is_quantifier(inner) || inner->op == outer->op)
        return;
    for (guint i = 0; i + 1 < inner->count; i++)
        if (uses_any(inner->args[i], outer, 0, outer->count - 1))
            return;
    mutation_yield(mutation,
                   expr_with(arena, inner, inner->count - 1,
                             expr_with(arena, outer, outer->count - 1, expr_last(inner))),
                   1);
}

void mutate_binder(const Mutation *mutation)
{
    const Expr *binder = mutation->cursor->expr;

    if (!is_quantifier(binder))
        return;
    for (guint i = 0; i + 1 < binder->count; i++) {
        vary_declaration(mutation, i);
        divide(mutation, i);
    }
    swap_nested(mutation);
}
