#include "alloy/stock.h"

#include "model/each.h"

enum { MOST_PIECES = 48, MOST_DOMAINS = 12, PROJECTION_SIZE = 3 };

static void enter(const Spec *spec, Surroundings *surroundings, const Expr *variable)
{
    const char *name = spec->variables[variable->value].name;
    guint kept = 0;

    for (guint i = surroundings->count == MAX_SCOPE; i < surroundings->count; i++)
        if (!g_str_equal(spec->variables[surroundings->variables[i]->value].name, name))
            surroundings->variables[kept++] = surroundings->variables[i];
    surroundings->variables[kept] = variable;
    surroundings->count = kept + 1;
}

void stock_surroundings(const Stock *stock, const Cursor *cursor, Surroundings *surroundings)
{
    const Spec *spec = stock->spec;
    const Paragraph *paragraph = &spec->paragraphs[stock->paragraph];

    if (cursor == NULL || cursor->parent == NULL) {
        surroundings->count = 0;
        for (guint i = 0; i < paragraph->parameter_count; i++)
            enter(spec, surroundings, paragraph->parameters[i]);
        return;
    }

    const Expr *parent = cursor->parent->expr;

    stock_surroundings(stock, cursor->parent, surroundings);
    for (guint i = 0; expr_is_binder(parent) && i < cursor->index; i++)
        for (int name = 0; name < parent->args[i]->names && !expr_is_formula(parent->args[i]);
             name++)
            enter(spec, surroundings, spec->variables[parent->args[i]->value + name].leaf);
}

static gboolean declares(const Expr *expr, int variable)
{
    for (guint i = 0; i < expr->count; i++)
        if (declares(expr->args[i], variable))
            return TRUE;
    return expr->op == OP_DECL && variable >= expr->value && variable < expr->value + expr->names;
}

static gboolean covers(const Surroundings *surroundings, const Expr *root, const Expr *expr)
{
    for (guint i = 0; i < expr->count; i++)
        if (!covers(surroundings, root, expr->args[i]))
            return FALSE;
    for (guint i = 0; expr->op == OP_VARIABLE && i < surroundings->count; i++)
        if (surroundings->variables[i]->value == expr->value)
            return TRUE;
    return expr->op != OP_VARIABLE || declares(root, expr->value);
}

gboolean surroundings_cover(const Surroundings *surroundings, const Expr *expr)
{
    return covers(surroundings, expr, expr);
}

typedef struct {
    Stock *stock;
    gboolean *usable; /* for each paragraph: a fix may call it */
    gboolean *called; /* by the text that may be borrowed from */
    gboolean own;     /* the paragraph being read is the stock's */
    Surroundings parameters;
    GHashTable *seen;
} Gathering;

static gboolean is_new(Gathering *gathering, const Expr *expr, guint list)
{
    return g_hash_table_add(gathering->seen, HASH_KEY(hash_add(expr_hash(expr), list)));
}

static void add_ingredient(Gathering *gathering, const Expr *expr, guint size)
{
    Stock *stock = gathering->stock;

    if (expr->foreign || !is_new(gathering, expr, 0))
        return;
    if (expr->count == 0)
        g_ptr_array_add(stock->leaves, (gpointer)expr);
    g_array_append_vals(stock->ingredients, &(Ingredient){expr, size}, 1);
}

static void add_domain(Gathering *gathering, const Expr *set)
{
    if (set->type.arity == 1 && !set->foreign && gathering->stock->domains->len < MOST_DOMAINS &&
        is_new(gathering, set, 1))
        g_ptr_array_add(gathering->stock->domains, (gpointer)set);
}

static gboolean calls_only_usable(const Gathering *gathering, const Expr *expr)
{
    for (guint i = 0; i < expr->count; i++)
        if (!calls_only_usable(gathering, expr->args[i]))
            return FALSE;
    return expr->op != OP_CALL || gathering->usable[expr->value];
}

static gboolean gather(const Cursor *cursor, gpointer data)
{
    static const Surroundings nothing = {0};
    Gathering *gathering = data;
    Stock *stock = gathering->stock;
    const Expr *expr = cursor->expr;
    gboolean bound = cursor->parent != NULL && cursor->parent->expr->op == OP_DECL;

    stock->counts |= gathering->own && expr_is_integer(expr);
    if (expr->op == OP_CALL)
        gathering->called[expr->value] = TRUE;
    if (expr->op == OP_NUMBER && gathering->own)
        add_ingredient(gathering, expr, 1);
    if (expr->count == 0 || expr_is_formula(expr) || cursor_is_declarative(cursor) ||
        (expr->op == OP_ARROW && expr->value != 0) || type_is_empty(&expr->type) ||
        !calls_only_usable(gathering, expr) ||
        stock->ingredients->len >= MOST_PIECES + stock->leaves->len)
        return TRUE;
    if (gathering->own || surroundings_cover(&nothing, expr))
        add_ingredient(gathering, expr,
                       MIN(expr->size / 2, 2) +
                           (gathering->own ? expr->size < 4 : 1 + (expr->size < 4)));
    if (bound && surroundings_cover(gathering->own ? &gathering->parameters : &nothing, expr))
        add_domain(gathering, expr);
    return TRUE;
}

/* No operator drops a middle column, yet that is how a labelled graph is followed. */
static void add_projection(Gathering *gathering, const Relation *field)
{
    Stock *stock = gathering->stock;
    Spec *spec = stock->spec;
    Arena *arena = &spec->arena;
    const Expr *sig = spec->relations[field->parent].leaf, *body = stock->draft[stock->paragraph];
    const Expr *from = spec_new_variable(spec, stock->paragraph, body, sig);

    if (from == NULL)
        return;

    const Expr *first = expr_declare(arena, from->value, 1, FALSE, sig);
    const Expr *to =
        spec_new_variable(spec, stock->paragraph, expr_binary(arena, OP_FOR_ALL, first, body), sig);

    if (to == NULL)
        return;

    const Expr *labels =
        expr_binary(arena, OP_JOIN, expr_binary(arena, OP_JOIN, from, field->leaf), to);
    const Expr *parts[] = {first, expr_declare(arena, to->value, 1, FALSE, sig),
                           expr_unary(arena, OP_SOME, labels)};

    add_ingredient(gathering, expr_new(arena, OP_COMPREHENSION, 0, NULL, 3, parts),
                   PROJECTION_SIZE);
}

static void add_relations(Gathering *gathering)
{
    Stock *stock = gathering->stock;
    Spec *spec = stock->spec;

    for (const Relation *relation = spec->relations;
         relation < spec->relations + spec->relation_count; relation++) {
        const Type *type = &relation->leaf->type;

        if (relation->hidden || relation->kind == RELATION_WITNESS || relation->leaf->foreign)
            continue;
        add_ingredient(gathering, relation->leaf, 1);
        stock->arity = MAX(stock->arity, type->arity);
        for (guint i = 0; i < type->arity; i++)
            stock->counts |= type->columns[i] == TYPE_INT;
        if (relation->kind != RELATION_FIELD && !relation->one)
            add_domain(gathering, relation->leaf);
    }
    add_ingredient(gathering, expr_new(&spec->arena, OP_IDEN, 0, NULL, 0, NULL), 2);
}

static void add_projections(Gathering *gathering)
{
    const Spec *spec = gathering->stock->spec;

    for (const Relation *field = spec->relations; field < spec->relations + spec->relation_count;
         field++)
        if (field->kind == RELATION_FIELD && !field->hidden && field->leaf->type.arity == 3 &&
            field->leaf->type.columns[0] == field->leaf->type.columns[2])
            add_projection(gathering, field);
}

/* Libraries have much that would fit anywhere. Of that, only what the author uses is kept. */
static gboolean is_worth_calling(const Gathering *gathering, guint index)
{
    const Paragraph *callee = &gathering->stock->spec->paragraphs[index];

    if (callee->standing != STANDING_LIBRARY || gathering->called[index])
        return TRUE;
    if (g_str_has_prefix(callee->name, "integer/"))
        return gathering->stock->counts && (g_str_equal(callee->name, "integer/plus") ||
                                            g_str_equal(callee->name, "integer/minus"));
    for (guint i = 0; i < callee->parameter_count; i++)
        if (callee->parameters[i]->type.columns[0] == G_MAXUINT32)
            return FALSE;
    return TRUE;
}

static void add_callees(Gathering *gathering)
{
    Stock *stock = gathering->stock;
    Spec *spec = stock->spec;

    for (guint p = 0; p < spec->paragraph_count; p++) {
        const Paragraph *callee = &spec->paragraphs[p];

        if (!gathering->usable[p] || !is_worth_calling(gathering, p))
            continue;

        const Expr *call = expr_new(&spec->arena, OP_CALL, (int)p, &stock->draft[p]->type,
                                    callee->parameter_count, callee->parameters);

        if (!spec->temporal && !spec_is_native(spec, stock->draft, call))
            continue;
        if (call->count == 0 && !expr_is_formula(call))
            add_ingredient(gathering, call, 1);
        else
            g_ptr_array_add(stock->callees, (gpointer)call);
    }
}

static gboolean is_apart(const Stock *stock, guint other)
{
    const Spec *spec = stock->spec;
    g_autofree gboolean *reached = spec_reach(spec, stock->draft, stock->draft[other]);
    int twin = spec->paragraphs[stock->paragraph].twin;

    reached[other] = TRUE;
    return !reached[stock->paragraph] && (twin < 0 || !reached[twin]);
}

Stock *stock_new(Spec *spec, Draft draft, guint paragraph)
{
    Stock *stock = g_new(Stock, 1);
    g_autofree gboolean *usable = g_new0(gboolean, spec->paragraph_count);
    g_autofree gboolean *called = g_new0(gboolean, spec->paragraph_count);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Gathering gathering = {stock, usable, called, TRUE, .seen = seen};

    *stock = (Stock){spec,
                     draft,
                     paragraph,
                     g_ptr_array_new(),
                     g_array_new(FALSE, FALSE, sizeof(Ingredient)),
                     g_ptr_array_new(),
                     g_ptr_array_new(),
                     .arity = 2};
    for (guint p = 0; p < spec->paragraph_count; p++)
        usable[p] = spec->paragraphs[p].callable && is_apart(stock, p);
    stock_surroundings(stock, NULL, &gathering.parameters);
    add_relations(&gathering);
    cursor_walk(draft[paragraph], gather, &gathering);
    cursor_walk(spec->original[paragraph], gather, &gathering);
    gathering.own = FALSE;
    /* A field means something else in a signature's fact, so its text cannot be moved. */
    for (guint p = 0; p < spec->paragraph_count; p++)
        if (spec->paragraphs[p].standing == STANDING_EDITABLE && is_apart(stock, p) &&
            spec->paragraphs[p].kind != PARAGRAPH_APPENDED &&
            spec->paragraphs[paragraph].kind != PARAGRAPH_APPENDED)
            cursor_walk(draft[p], gather, &gathering);
    add_projections(&gathering);
    add_callees(&gathering);
    for (int number = 0; stock->counts && number < 2; number++)
        add_ingredient(&gathering, expr_new(&spec->arena, OP_NUMBER, number, NULL, 0, NULL), 1);
    return stock;
}

void stock_free(Stock *stock)
{
    g_ptr_array_unref(stock->leaves);
    g_array_unref(stock->ingredients);
    g_ptr_array_unref(stock->callees);
    g_ptr_array_unref(stock->domains);
    g_free(stock);
}
