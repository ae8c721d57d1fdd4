/* Synthesis of a formula for a hole: tests of one or two expressions of a bank, calls of
 * predicates, and pairs of those under a connective. Each is first only a word of truth values. */
#include "alloy/pursuit.h"

#include "alloy/bank.h"
#include "model/each.h"

enum {
    PAIR_SLACK = 3,     /* how much larger than the bank's size two operands may be together */
    COMPOUND_SLACK = 7, /* and two literals */
    MOST_LITERALS = 6000,
    MOST_MISSES = 400, /* formulas that suit the sample and fail the sieve, before a new sample */
    MOST_SAMPLES = 4,
};

typedef struct {
    const Expr *formula;
    Lanes truth;
    guint size;
} Literal;

typedef struct {
    Pursuit *pursuit;
    const Sample *sample;
    Bank *bank;
    const Cursor *hole;
    guint size; /* of the formulas being made */
    gboolean collects;
    GArray *literals;
    GHashTable *seen; /* their truth values */
    guint misses, patience, best_gain;
} Synthesis;

static gboolean lasts(const Synthesis *synthesis)
{
    return pursuit_lasts(synthesis->pursuit) && synthesis->misses < synthesis->patience;
}

static inline gboolean suits(Synthesis *synthesis, Lanes truth)
{
    const Sample *sample = synthesis->sample;

    if (((sample->must[TRUE] & ~truth) | (sample->must[FALSE] & truth)) != 0 ||
        !sample_allows(sample, truth, TRUE) || !sample_allows(sample, truth, FALSE))
        return FALSE;
    /* Formulas come smallest first, so a later one must gain more. */
    return sample->hope_count == 0 || sample_gain(sample, truth) > synthesis->best_gain;
}

/* `not a or b` is written as an implication. */
static const Expr *disjoin(Arena *arena, const Expr *a, const Expr *b)
{
    for (int side = 0; side < 2; side++) {
        const Expr *premise = side == 0 ? a : b;

        if (premise->op == OP_NO || premise->op == OP_NOT_IN || premise->op == OP_UNEQUAL ||
            premise->op == OP_NOT)
            return expr_binary(arena, OP_IMPLIES, expr_negate(arena, premise), side == 0 ? b : a);
    }
    return expr_binary(arena, OP_OR, a, b);
}

static void try_formula(Synthesis *synthesis, const Expr *formula, Lanes truth)
{
    Pursuit *pursuit = synthesis->pursuit;
    const Cursor *place = synthesis->hole, *parent = place->parent;

    /* A hole in an antecedent of its own making reads best the other way round when negative. */
    if (parent != NULL && parent->expr->op == OP_OR && parent->expr->origin == NULL &&
        parent->expr->count == 2 && place->index == 0) {
        formula = disjoin(pursuit->scratch, formula, parent->expr->args[1]);
        place = parent;
    }
    if (pursuit_try(pursuit, cursor_replace(pursuit->scratch, place, formula), synthesis->size)) {
        synthesis->best_gain = sample_gain(synthesis->sample, truth);
    } else {
        synthesis->misses++;
        if (pursuit->sieve->refuter != NULL)
            pursuit->sieve->refuter->kills++;
    }
    sample_load(synthesis->sample, pursuit->sieve);
}

static gboolean is_new_literal(Synthesis *synthesis, Lanes truth)
{
    Lanes within = truth & synthesis->sample->sheet->all;

    synthesis->pursuit->sieve->inquiry->machine->slab.work += 10;
    return within != 0 && within != synthesis->sample->sheet->all &&
           synthesis->literals->len < MOST_LITERALS &&
           g_hash_table_add(synthesis->seen, HASH_KEY(hash_data(&within, sizeof within)));
}

/* A formula that has yet to be built. `shared` applies `op` to the operands' intersection. */
typedef struct {
    Op op;
    const Expr *callee;
    const Expr *const *args;
    guint count;
    gboolean shared;
} Recipe;

static const Expr *cook(Arena *arena, const Recipe *recipe)
{
    if (recipe->callee != NULL) {
        const Expr *call = expr_like(arena, recipe->callee, OP_CALL, recipe->count, recipe->args);

        return recipe->op == OP_NOT ? expr_unary(arena, OP_NOT, call) : call;
    }
    if (recipe->shared)
        return expr_unary(arena, recipe->op,
                          expr_new(arena, OP_INTERSECT, 0, NULL, 2, recipe->args));
    return expr_new(arena, recipe->op, 0, NULL, recipe->count, recipe->args);
}

static void consider_slowly(Synthesis *synthesis, const Recipe *recipe, Lanes truth)
{
    Arena *scratch = synthesis->pursuit->scratch;

    if (synthesis->collects && is_new_literal(synthesis, truth))
        g_array_append_vals(
            synthesis->literals,
            &(Literal){cook(&synthesis->bank->arena, recipe), truth, synthesis->size}, 1);
    if (suits(synthesis, truth) && lasts(synthesis)) {
        void *mark = arena_alloc(scratch, 0);

        try_formula(synthesis, cook(scratch, recipe), truth);
        arena_rewind(scratch, mark);
    }
}

static inline void consider(Synthesis *synthesis, Recipe recipe, Lanes truth)
{
    const Lanes *must = synthesis->sample->must;

    if (synthesis->collects || ((must[TRUE] & ~truth) | (must[FALSE] & truth)) == 0)
        consider_slowly(synthesis, &recipe, truth);
}

static void count(Synthesis *synthesis, guint candidates, guint work)
{
    Inquiry *inquiry = synthesis->pursuit->sieve->inquiry;

    inquiry->candidates += candidates;
    inquiry->machine->slab.work += work;
}

static void test_one(Synthesis *synthesis, const Item *item)
{
    Tally tally = rel_tally(item->value);

    count(synthesis, 4, 8 + item->value.count);
    for (Op op = OP_NO; op <= OP_ONE; op++)
        consider(synthesis, (Recipe){op, NULL, &item->expr, 1, FALSE}, tally_is(tally, op));
}

static void compare_integers(Synthesis *synthesis, const Item *a, const Item *b)
{
    const Expr *pair[] = {a->expr, b->expr};
    int width = synthesis->sample->sheet->bitwidth;
    Number left = number_sum(a->value, width), right = number_sum(b->value, width);
    Lanes less = number_less(&left, &right), greater = number_less(&right, &left);
    const Lanes truths[] = {less, ~greater, greater, ~less};

    count(synthesis, 4, 4 * (a->value.count + b->value.count));
    for (Op op = OP_LT; op <= OP_GTE; op++)
        consider(synthesis, (Recipe){op, NULL, pair, 2, FALSE}, truths[op - OP_LT]);
}

static void test_pair(Synthesis *synthesis, const Item *a, const Item *b)
{
    const Expr *pair[] = {a->expr, b->expr}, *mirror[] = {b->expr, a->expr};
    Overlap overlap = rel_overlap(a->value, b->value);
    Lanes differ = overlap.only_left | overlap.only_right;

    count(synthesis, 10, 10 + a->value.count + b->value.count);
    consider(synthesis, (Recipe){OP_IN, NULL, pair, 2, FALSE}, ~overlap.only_left);
    consider(synthesis, (Recipe){OP_IN, NULL, mirror, 2, FALSE}, ~overlap.only_right);
    consider(synthesis, (Recipe){OP_EQUAL, NULL, pair, 2, FALSE}, ~differ);
    consider(synthesis, (Recipe){OP_NOT_IN, NULL, pair, 2, FALSE}, overlap.only_left);
    consider(synthesis, (Recipe){OP_NOT_IN, NULL, mirror, 2, FALSE}, overlap.only_right);
    consider(synthesis, (Recipe){OP_UNEQUAL, NULL, pair, 2, FALSE}, differ);
    for (Op op = OP_NO; op <= OP_ONE; op++)
        consider(synthesis, (Recipe){op, NULL, pair, 2, TRUE}, tally_is(overlap.shared, op));
    if (expr_is_integer(a->expr) && expr_is_integer(b->expr))
        compare_integers(synthesis, a, b);
}

static void test_pairs(Synthesis *synthesis, guint left, guint right)
{
    GArray *const *levels = synthesis->bank->levels;

    EACH_ITEM(a, levels[left])
    {
        if (!lasts(synthesis))
            return;
        count(synthesis, 0, 2 * levels[right]->len);
        EACH_ITEM(b, levels[right])
        if ((left < right || a < b) && type_meets(&a->expr->type, &b->expr->type))
            test_pair(synthesis, a, b);
    }
}

static void test_call(const Expr *callee, const Expr *const *args, const Rel *values, gpointer data)
{
    Synthesis *synthesis = data;

    if (!lasts(synthesis))
        return;

    Lanes truth =
        machine_apply_predicate(synthesis->pursuit->sieve->inquiry->machine, callee, values);

    count(synthesis, 2, 0);
    consider(synthesis, (Recipe){OP_CALL, callee, args, callee->count, FALSE}, truth);
    consider(synthesis, (Recipe){OP_NOT, callee, args, callee->count, FALSE}, ~truth);
}

/* The atomic formulas whose operands have this size together. */
static void make_atoms(Synthesis *synthesis, guint size)
{
    const Bank *bank = synthesis->bank;

    synthesis->size = size + 1;
    if (size <= bank->size)
        EACH_ITEM(item, bank->levels[size])
    test_one(synthesis, item);
    for (guint left = 1; 2 * left <= size; left++)
        if (size - left <= bank->size)
            test_pairs(synthesis, left, size - left);
    /* Calling a predicate counts as more, since another's meaning is seldom the missing one. */
    EACH (const Expr, callee, bank->stock->callees)
        if (expr_is_formula(callee) && size >= 2)
            bank_each_call(bank, callee, size - 2, test_call, synthesis);
}

/* Each side of a disjunction must be false where the whole must, and of a conjunction true. */
static void make_compounds(Synthesis *synthesis, gboolean conjoin, guint largest)
{
    Arena *scratch = synthesis->pursuit->scratch;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Literal));

    for (guint i = 0; i < synthesis->literals->len; i++)
        if (sample_allows(synthesis->sample, g_array_index(synthesis->literals, Literal, i).truth,
                          conjoin))
            g_array_append_val(parts, g_array_index(synthesis->literals, Literal, i));
    for (guint j = 1; j < parts->len && lasts(synthesis); j++) {
        const Literal *first = (const Literal *)parts->data, *b = first + j, *a = first;

        for (; a < b && a->size + b->size <= largest; a++) {
            Lanes truth = conjoin ? a->truth & b->truth : a->truth | b->truth;

            if (!suits(synthesis, truth) || truth == a->truth || truth == b->truth ||
                !lasts(synthesis))
                continue;

            void *mark = arena_alloc(scratch, 0);

            synthesis->size = a->size + b->size + 1;
            try_formula(synthesis,
                        conjoin ? expr_binary(scratch, OP_AND, a->formula, b->formula)
                                : disjoin(scratch, a->formula, b->formula),
                        truth);
            arena_rewind(scratch, mark);
        }
        count(synthesis, a - first, 2 * (a - first));
    }
}

/* Returns whether the bank was whole. */
static gboolean synthesize(Synthesis *synthesis, guint size)
{
    Bank *bank = synthesis->bank;
    gboolean whole = TRUE;

    for (guint total = 1; total <= size + PAIR_SLACK && lasts(synthesis); total++) {
        if (total <= size && whole)
            whole = bank_grow(bank);
        synthesis->collects = total <= size;
        make_atoms(synthesis, total);
    }
    make_compounds(synthesis, FALSE, size + COMPOUND_SLACK);
    make_compounds(synthesis, TRUE, size + COMPOUND_SLACK);
    return whole;
}

gboolean pursue_formulas(Pursuit *pursuit, const Expr *frame, guint size)
{
    /* The instances that refute the formulas of one sample are the first to join the next. */
    for (guint attempt = 1, patience = MOST_MISSES << size / 2;; attempt++, patience *= 2) {
        g_autoptr(Sample) sample = sample_new(pursuit->sieve, pursuit->stock, frame);

        if (sample == NULL || (pursuit->sieve->hopes > 0 && sample->hope_count == 0))
            return FALSE;

        g_autoptr(Bank) bank = bank_new(pursuit->sieve, pursuit->stock, sample);
        g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(Literal));
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        Synthesis synthesis = {pursuit,
                               sample,
                               bank,
                               pursuit_find_hole(&bank->arena, frame),
                               .literals = literals,
                               .seen = seen,
                               .patience = patience};
        gboolean whole = synthesize(&synthesis, size);

        if (synthesis.misses < synthesis.patience || attempt == MOST_SAMPLES)
            return whole;
    }
}
