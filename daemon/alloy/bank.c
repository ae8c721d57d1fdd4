#include "alloy/bank.h"

#include "model/each.h"

enum { MOST_BYTES = 96 << 20, ITEM_WORK = 40, MOST_ARGUMENTS = 4 };

Bank *bank_new(Sieve *sieve, const Stock *stock, const Sample *sample)
{
    Bank *bank = g_new0(Bank, 1);

    *bank = (Bank){sieve, stock, sample, .seen = g_hash_table_new(NULL, NULL)};
    for (guint size = 0; size <= MAX_SIZE; size++)
        bank->levels[size] = g_array_new(FALSE, FALSE, sizeof(Item));
    arena_init(&bank->arena);
    return bank;
}

void bank_free(Bank *bank)
{
    for (guint size = 0; size <= MAX_SIZE; size++)
        g_array_unref(bank->levels[size]);
    g_hash_table_unref(bank->seen);
    arena_clear(&bank->arena);
    g_free(bank);
}

static Machine *machine_of(const Bank *bank)
{
    return bank->sieve->inquiry->machine;
}

static gboolean deposit(Bank *bank, const Expr *expr, Rel value)
{
    gsize bytes = value.count * sizeof(Cell);

    machine_of(bank)->slab.work += ITEM_WORK + value.count;
    if (value.count == 0 || machine_gave_up(machine_of(bank)) || bank->bytes > MOST_BYTES ||
        !g_hash_table_add(bank->seen,
                          HASH_KEY(hash_add_data(expr->type.arity, value.cells, bytes))))
        return FALSE;
    value.cells = arena_copy(&bank->arena, value.cells, bytes);
    bank->bytes += bytes + sizeof(Item) + sizeof(Expr);
    g_array_append_vals(bank->levels[bank->size], &(Item){expr, value}, 1);
    return TRUE;
}

/* `expr` is the last thing in the arena. */
static void try(Bank *bank, Expr *expr, const Rel *operands)
{
    if (!deposit(bank, expr, machine_apply(machine_of(bank), expr, operands)))
        arena_rewind(&bank->arena, expr);
}

static void try_operator(Bank *bank, Op op, const Item *a, const Item *b)
{
    Type type = type_of(op, &a->expr->type, &b->expr->type);

    if (type.arity <= bank->stock->arity && !type_is_empty(&type))
        try(bank, expr_new(&bank->arena, op, 0, NULL, 2, (const Expr *[]){a->expr, b->expr}),
            (Rel[]){a->value, b->value});
}

static void add_ingredients(Bank *bank)
{
    const Surroundings *surroundings = &bank->sample->surroundings;
    Machine *machine = machine_of(bank);

    for (guint i = surroundings->count; i-- > 0 && bank->size == 1;)
        deposit(bank, surroundings->variables[i],
                machine_value(machine, surroundings->variables[i], machine->sheet->all));
    for (guint i = 0; i < bank->stock->ingredients->len; i++) {
        const Ingredient *ingredient = &g_array_index(bank->stock->ingredients, Ingredient, i);

        if (ingredient->size == bank->size && surroundings_cover(surroundings, ingredient->expr))
            deposit(bank, ingredient->expr,
                    machine_value(machine, ingredient->expr, machine->sheet->all));
    }
}

static gboolean is_arithmetic(const Expr *expr)
{
    return op_info[expr->op].yields == YIELDS_INTEGER ||
           (expr->op == OP_CALL && expr_is_integer(expr));
}

static void add_unary(Bank *bank)
{
    EACH_ITEM(item, bank->levels[bank->size - 1])
    {
        const Expr *expr = item->expr;
        gboolean cyclic = (expr->type.columns[0] & expr->type.columns[1]) != 0;

        for (Op op = OP_TRANSPOSE; op <= (cyclic ? OP_STAR : OP_TRANSPOSE); op++)
            if (expr->type.arity == 2 && expr->op != OP_CLOSURE && expr->op != OP_STAR)
                try(bank, expr_new(&bank->arena, op, 0, NULL, 1, &expr), &item->value);
        if (bank->stock->counts && !is_arithmetic(expr))
            try(bank, expr_new(&bank->arena, OP_COUNT, 0, NULL, 1, &expr), &item->value);
    }
}

/* `ordered` is true for one of each pair and its mirror image. */
static void combine(Bank *bank, const Item *a, const Item *b, gboolean ordered)
{
    const Type *left = &a->expr->type, *right = &b->expr->type;

    if (left->arity + right->arity > 2)
        try_operator(bank, OP_JOIN, a, b);
    if (a != b && type_meets(left, right)) {
        if (ordered) {
            try_operator(bank, OP_INTERSECT, a, b);
            try_operator(bank, OP_UNION, a, b);
        }
        try_operator(bank, OP_MINUS, a, b);
    }
}

static void restrict_or_pair(Bank *bank, const Item *a, const Item *b)
{
    guint left = a->expr->type.arity, right = b->expr->type.arity;

    if (left == 1 && right > 1)
        try_operator(bank, OP_DOMAIN, a, b);
    if (left > 1 && right == 1)
        try_operator(bank, OP_RANGE, a, b);
    if (left == 1 && (right == 1 || b->expr->op == OP_ARROW))
        try_operator(bank, OP_ARROW, a, b);
}

static gboolean add_binary(Bank *bank, guint left, guint right)
{
    Inquiry *inquiry = bank->sieve->inquiry;
    guint64 checked = inquiry_work(inquiry);

    EACH_ITEM(a, bank->levels[left])
    {
        if (is_arithmetic(a->expr))
            continue;
        EACH_ITEM(b, bank->levels[right])
        if (!is_arithmetic(b->expr)) {
            combine(bank, a, b, left > right || (left == right && a < b));
            restrict_or_pair(bank, a, b);
        }
        inquiry->machine->slab.work += 8 * bank->levels[right]->len;
        if (inquiry_work(inquiry) > checked + WORK_MS) {
            checked = inquiry_work(inquiry);
            if (budget_spent(&inquiry->budget) || bank->bytes > MOST_BYTES)
                return FALSE;
        }
    }
    return TRUE;
}

typedef struct {
    const Bank *bank;
    const Expr *callee;
    BankCall found;
    gpointer data;
    const Expr *args[MOST_ARGUMENTS];
    Rel values[MOST_ARGUMENTS];
} Filling;

static void fill(Filling *filling, guint index, guint left)
{
    const Expr *callee = filling->callee;

    if (index == callee->count) {
        if (left == 0)
            filling->found(callee, filling->args, filling->values, filling->data);
        return;
    }
    for (guint size = index + 1 == callee->count ? left : 1;
         size > 0 && size <= MIN(left, MAX_SIZE); size++)
        EACH_ITEM(item, filling->bank->levels[size])
    if (type_meets(&item->expr->type, &callee->args[index]->type)) {
        filling->args[index] = item->expr;
        filling->values[index] = item->value;
        fill(filling, index + 1, left - size);
    }
}

/* A call costs as much as its body, so only small arguments are tried. */
void bank_each_call(const Bank *bank, const Expr *callee, guint size, BankCall found, gpointer data)
{
    if (callee->count <= MOST_ARGUMENTS && size <= callee->count + (callee->count < 3 ? 3 : 0))
        fill(&(Filling){bank, callee, found, data, {0}, {{0}}}, 0, size);
}

static void try_call(const Expr *callee, const Expr *const *args, const Rel *values, gpointer data)
{
    Bank *bank = data;

    try(bank, expr_like(&bank->arena, callee, OP_CALL, callee->count, args), values);
}

gboolean bank_grow(Bank *bank)
{
    guint size = ++bank->size;

    sample_load(bank->sample, bank->sieve);
    add_ingredients(bank);
    add_unary(bank);
    /* Longer left operands come first, since `a.b.c` reads better than `a.(b.c)`. */
    for (guint right = 1; right + 1 < size; right++)
        if (!add_binary(bank, size - 1 - right, right))
            return FALSE;
    EACH (const Expr, callee, bank->stock->callees)
        if (!expr_is_formula(callee))
            bank_each_call(bank, callee, size - 1, try_call, bank);
    return bank->bytes <= MOST_BYTES;
}
