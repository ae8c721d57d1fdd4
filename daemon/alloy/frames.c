#include "alloy/frames.h"

#include "model/each.h"

enum { MOST_TOPS_FOR_PAIRS = 6, MOST_TOPS_FOR_TRIPLES = 4, BINDER_DISTANCE = 6, MOST_BINDERS = 3 };

typedef struct {
    Arena *arena;
    const Stock *stock;
    GArray *frames;
    const Expr *hole;
    GPtrArray *tops; /* the domains that are top-level signatures */
} Framing;

static void add(Framing *framing, const Expr *body, guint weight, guint distance)
{
    g_array_append_vals(framing->frames, &(Frame){body, TRUE, weight, distance}, 1);
}

static const Expr *fill(Arena *arena, const Expr *body, const Expr *filling)
{
    for (guint i = 0; i < body->count; i++)
        body = expr_with(arena, body, i, fill(arena, body->args[i], filling));
    return body->op == OP_HOLE ? filling : body;
}

static void add_quantified(Framing *framing, const Frame *bare, Op op, const Expr *const *domains,
                           guint count, guint weight)
{
    Arena *arena = framing->arena;
    const Expr *args[MOST_BINDERS + 1], *body = bare->body;

    for (guint i = 0; i < count; i++) {
        const Expr *variable =
            spec_new_variable(framing->stock->spec, framing->stock->paragraph, body, domains[i]);

        if (variable == NULL)
            return;
        args[i] = expr_declare(arena, variable->value, 1, FALSE, domains[i]);
        args[i + 1] = framing->hole;
        body = fill(arena, bare->body, expr_new(arena, op, 0, NULL, i + 2, args));
    }
    add(framing, body, bare->weight * weight, bare->distance + BINDER_DISTANCE * count);
}

/* A frame, and the same with up to `binders` new variables around the hole. */
static void add_with_binders(Framing *framing, const Expr *body, guint weight, guint distance,
                             guint binders)
{
    Frame bare = {body, TRUE, weight, distance};
    const Expr *const *tops = (const Expr *const *)framing->tops->pdata;
    guint count = binders < 2 || framing->tops->len > MOST_TOPS_FOR_PAIRS ? 0 : framing->tops->len;

    add(framing, body, weight, distance);
    EACH (const Expr, domain, framing->stock->domains)
        for (int some = 0; binders > 0 && some < 2; some++)
            add_quantified(framing, &bare, some ? OP_FOR_SOME : OP_FOR_ALL, &domain, 1,
                           some ? 8 : 2);
    for (guint i = 0; i < count; i++)
        for (guint j = i; j < count; j++) {
            add_quantified(framing, &bare, OP_FOR_ALL, (const Expr *[]){tops[i], tops[j]}, 2, 6);
            for (guint k = j; binders > 2 && count <= MOST_TOPS_FOR_TRIPLES && k < count; k++)
                add_quantified(framing, &bare, OP_FOR_ALL,
                               (const Expr *[]){tops[i], tops[j], tops[k]}, 3,
                               i == j || j == k ? 24 : 6);
        }
}

static void frame_list(Framing *framing, const Cursor *cursor)
{
    Arena *arena = framing->arena;
    const Expr *list = cursor->expr;
    gboolean root = cursor->parent == NULL;

    if (root)
        add_with_binders(framing, expr_splice(arena, list, 0, list->count, 1, &framing->hole), 1,
                         MIN(list->size / 2, 8), 3);
    if (list->count > 0)
        add_with_binders(
            framing,
            cursor_replace(arena, cursor,
                           expr_splice(arena, list, list->count, 0, 1, &framing->hole)),
            root ? 4 : 8, 0, root ? 2 : 0);
}

static void frame_formula(Framing *framing, const Cursor *cursor)
{
    Arena *arena = framing->arena;
    const Expr *expr = cursor->expr, *parent = cursor->parent->expr;
    gboolean outermost = cursor->parent->parent == NULL;

    if (!outermost || parent->count > 1)
        add_with_binders(framing, cursor_replace(arena, cursor, framing->hole),
                         outermost || expr_is_binder(parent) ? 3 : 4, expr->size / 2,
                         outermost ? 2 : 0);
    if (expr->op != OP_AND && parent->op != OP_AND)
        add(framing, cursor_replace(arena, cursor, expr_binary(arena, OP_AND, expr, framing->hole)),
            8, 2);
    if (parent->op != OP_OR)
        add(framing, cursor_replace(arena, cursor, expr_binary(arena, OP_OR, framing->hole, expr)),
            8, 2);
}

static gboolean frame_node(const Cursor *cursor, gpointer data)
{
    Framing *framing = data;
    const Expr *expr = cursor->expr;

    if (cursor_is_declarative(cursor) ||
        (expr->op == OP_AND && expr->count == 0 && cursor->parent != NULL))
        return TRUE;
    if (!expr_is_formula(expr)) {
        const Expr *hole = expr_new(framing->arena, OP_HOLE, 0, &expr->type, 1, &expr);
        Frame frame = {cursor_replace(framing->arena, cursor, hole), FALSE,
                       cursor->parent == NULL ? 1
                       : expr->count > 0      ? 8
                                              : 16,
                       0};

        g_array_append_val(framing->frames, frame);
        return TRUE;
    }
    if (expr->op == OP_AND)
        frame_list(framing, cursor);
    if (cursor->parent != NULL)
        frame_formula(framing, cursor);
    return TRUE;
}

GArray *frames_of(Arena *arena, const Stock *stock, const Expr *body)
{
    g_autoptr(GPtrArray) tops = g_ptr_array_new();
    Framing framing = {arena, stock, g_array_new(FALSE, FALSE, sizeof(Frame)),
                       expr_new(arena, OP_HOLE, 0, NULL, 0, NULL), tops};

    EACH (const Expr, domain, stock->domains)
        if (domain->op == OP_RELATION && stock->spec->relations[domain->value].top >= 0)
            g_ptr_array_add(tops, (gpointer)domain);
    cursor_walk(body, frame_node, &framing);
    return framing.frames;
}
