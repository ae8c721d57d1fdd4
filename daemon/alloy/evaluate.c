#include "alloy/evaluate.h"

enum {
    SLAB_CELLS = 1 << 20,
    FUEL = 50 * 1000 * 1000,
    STEP_WORK = 4,
};

static Lanes test(Machine *machine, const Expr *expr, Lanes care);
static Rel value(Machine *machine, const Expr *expr, Lanes care);

Machine *machine_new(const Spec *spec)
{
    Machine *machine = g_new0(Machine, 1);

    machine->spec = spec;
    machine->draft = spec->original;
    machine->variables = g_new0(Rel, spec->declared_count + MAX_NEW_VARIABLES);
    machine->cells = g_new(Cell, SLAB_CELLS);
    machine->slab.end = machine->cells + SLAB_CELLS - 1;
    return machine;
}

void machine_free(Machine *machine)
{
    g_free(machine->variables);
    g_free(machine->cells);
    g_free(machine);
}

/* Frees every result. Each evaluation starts so. */
static void machine_reset(Machine *machine)
{
    machine->slab.next = machine->cells;
    machine->slab.full = FALSE;
    machine->fuel = machine->slab.work + FUEL;
}

/* Calls */

/* Trades `operands` for what the parameters held, so that a second call undoes the first. */
static void swap_parameters(Machine *machine, const Expr *call, Rel *operands)
{
    const Paragraph *paragraph = &machine->spec->paragraphs[call->value];

    for (guint i = 0; i < call->count; i++) {
        Rel *parameter = &machine->variables[paragraph->parameters[i]->value], held = *parameter;

        *parameter = operands[i];
        operands[i] = held;
    }
}

/* Sets *result unless it is a predicate. */
static Lanes call(Machine *machine, const Expr *expr, const Rel *given, Lanes care, Rel *result)
{
    const Expr *body = machine->draft[expr->value];
    Rel *operands = g_newa(Rel, expr->count + 1);
    Lanes truth = 0;

    for (guint i = 0; i < expr->count; i++)
        operands[i] = given != NULL ? given[i] : value(machine, expr->args[i], care);
    swap_parameters(machine, expr, operands);
    if (result != NULL)
        *result = value(machine, body, care);
    else
        truth = test(machine, body, care);
    swap_parameters(machine, expr, operands);
    return truth;
}

/* Binders */

typedef struct {
    const Expr *binder;
    Lanes open; /* where the answer is still to be settled */
    Tally tally;
    Number sum;
    GArray *tuples; /* of a comprehension, as Cells */
} Loop;

static void visit_binding(Machine *machine, Loop *loop, guint64 tuple, Lanes lanes)
{
    const Expr *body = expr_last(loop->binder);
    Op op = loop->binder->op;

    if (op == OP_SUM) {
        Cell *mark = machine->slab.next;
        Number term = number_sum(value(machine, body, lanes), loop->sum.width);

        number_add(&loop->sum, &term, lanes);
        machine->slab.next = mark;
        return;
    }

    Lanes truth = test(machine, body, lanes);

    if (op == OP_COMPREHENSION) {
        if (truth != 0)
            g_array_append_vals(loop->tuples, &(Cell){truth, tuple}, 1);
        return;
    }
    tally_add(&loop->tally, op == OP_FOR_ALL ? lanes & ~truth : truth);
    loop->open &= ~(op == OP_FOR_LONE || op == OP_FOR_ONE ? loop->tally.many : loop->tally.some);
}

static gboolean repeats(const Machine *machine, const Expr *decl, int name, guint64 atom)
{
    for (int earlier = 0; earlier < name; earlier++)
        if (machine->variables[decl->value + earlier].cells->tuple == atom)
            return TRUE;
    return FALSE;
}

static void enumerate(Machine *machine, Loop *loop, guint index, guint64 tuple, Lanes lanes);

static void bind(Machine *machine, Loop *loop, guint index, int name, Rel bound, guint64 tuple,
                 Lanes lanes)
{
    const Expr *decl = loop->binder->args[index];
    Rel *variable = &machine->variables[decl->value + name], held = *variable;
    Cell atom = {machine->sheet->all, 0};

    *variable = (Rel){&atom, 1};
    for (gsize i = 0; i < bound.count && !machine->slab.full; i++) {
        Lanes present = bound.cells[i].lanes & lanes & loop->open;

        atom.tuple = bound.cells[i].tuple;
        if (present == 0 || (decl->disjoint && repeats(machine, decl, name, atom.tuple)))
            continue;
        if (name + 1 < decl->names)
            bind(machine, loop, index, name + 1, bound, tuple << ATOM_BITS | atom.tuple, present);
        else
            enumerate(machine, loop, index + 1, tuple << ATOM_BITS | atom.tuple, present);
        machine->slab.full |= machine->slab.work > machine->fuel;
    }
    *variable = held;
}

static void enumerate(Machine *machine, Loop *loop, guint index, guint64 tuple, Lanes lanes)
{
    Cell *mark = machine->slab.next;

    if (index + 1 == loop->binder->count)
        visit_binding(machine, loop, tuple, lanes);
    else
        bind(machine, loop, index, 0, value(machine, loop->binder->args[index]->args[0], lanes),
             tuple, lanes);
    machine->slab.next = mark;
}

static Lanes quantify(Machine *machine, const Expr *expr, Lanes care)
{
    static const Op counts[OPS] = {[OP_FOR_ALL] = OP_NO,
                                   [OP_FOR_NO] = OP_NO,
                                   [OP_FOR_SOME] = OP_SOME,
                                   [OP_FOR_LONE] = OP_LONE,
                                   [OP_FOR_ONE] = OP_ONE};
    Loop loop; /* without an initializer, since clearing the sum would be most of the work */

    loop.binder = expr;
    loop.open = care;
    loop.tally = (Tally){0};
    enumerate(machine, &loop, 0, 0, care);
    return tally_is(loop.tally, counts[expr->op]);
}

static Rel gather(Machine *machine, const Expr *expr, Lanes care)
{
    g_autoptr(GArray) tuples = g_array_new(FALSE, FALSE, sizeof(Cell));
    Loop loop = {expr, care, .sum.width = machine->sheet->bitwidth, .tuples = tuples};

    enumerate(machine, &loop, 0, 0, care);
    return expr->op == OP_SUM
               ? number_to_rel(&machine->slab, &loop.sum, machine->sheet->all)
               : rel_mask(&machine->slab, (Rel){(Cell *)tuples->data, tuples->len}, care);
}

/* Sets *result unless the body is a formula. */
static Lanes let(Machine *machine, const Expr *expr, Lanes care, Rel *result)
{
    Rel *variable = &machine->variables[expr->args[0]->value], held = *variable;
    Lanes truth = 0;

    *variable = value(machine, expr->args[0]->args[0], care);
    if (result != NULL)
        *result = value(machine, expr->args[1], care);
    else
        truth = test(machine, expr->args[1], care);
    *variable = held;
    return truth;
}

/* Expressions */

static Rel integer(Machine *machine, int number)
{
    return rel_single(&machine->slab, ATOM_OF_INT(number_wrap(number, machine->sheet->bitwidth)),
                      machine->sheet->all);
}

static Rel successors(Machine *machine)
{
    Rel integers = machine->sheet->relations[0];
    const Cell *start = machine->slab.next;

    for (gsize i = 0; i + 1 < integers.count; i++)
        rel_single(&machine->slab, integers.cells[i].tuple * (ATOMS + 1) + 1, machine->sheet->all);
    return (Rel){start, machine->slab.next - start};
}

static Rel operate(Machine *machine, const Expr *expr, Rel a, Rel b)
{
    Slab *slab = &machine->slab;
    const Sheet *sheet = machine->sheet;
    Number number;

    switch (expr->op) {
    case OP_TRANSPOSE:
        return rel_transpose(slab, a);
    case OP_CLOSURE:
        return rel_closure(slab, a);
    case OP_STAR:
        return rel_union(slab, rel_closure(slab, a), sheet->iden);
    case OP_JOIN:
        return rel_join(slab, a, b, expr->args[1]->type.arity);
    case OP_DOMAIN:
        return rel_restrict(slab, b, expr->type.arity - 1, a, TRUE);
    case OP_RANGE:
        return rel_restrict(slab, a, 0, b, TRUE);
    case OP_ARROW:
        return rel_product(slab, a, b, expr->args[1]->type.arity);
    case OP_INTERSECT:
        return rel_intersect(slab, a, b);
    case OP_OVERRIDE:
        return rel_override(slab, a, b, expr->type.arity);
    case OP_UNION:
        return rel_union(slab, a, b);
    case OP_MINUS:
        return rel_minus(slab, a, b);
    case OP_COUNT:
    case OP_TOTAL:
        number = (expr->op == OP_COUNT ? number_count : number_sum)(a, sheet->bitwidth);
        return number_to_rel(slab, &number, sheet->all);
    case OP_ADD ... OP_REMAINDER:
        return number_calculate(slab, expr->op, a, b, sheet->bitwidth, sheet->all);
    default:
        return a;
    }
}

static Rel join(Machine *machine, const Expr *expr, Lanes care)
{
    const Expr *right = expr->args[1];
    Rel left = value(machine, expr->args[0], care);

    if (right->op != OP_CLOSURE && right->op != OP_STAR)
        return rel_join(&machine->slab, left, value(machine, right, care), right->type.arity);

    Rel reached = rel_reach(&machine->slab, left, value(machine, right->args[0], care));

    return right->op == OP_STAR ? rel_union(&machine->slab, left, reached) : reached;
}

static Rel choose(Machine *machine, const Expr *expr, Lanes care)
{
    Lanes taken = test(machine, expr->args[0], care);
    Rel yes = rel_mask(&machine->slab, value(machine, expr->args[1], taken), taken);
    Rel no = rel_mask(&machine->slab, value(machine, expr->args[2], care & ~taken), care & ~taken);

    return rel_union(&machine->slab, yes, no);
}

static Rel compute(Machine *machine, const Expr *expr, Lanes care)
{
    int half = 1 << (machine->sheet->bitwidth - 1);
    Rel result = {0};

    switch (expr->op) {
    case OP_JOIN:
        return join(machine, expr, care);
    case OP_NUMBER:
        return integer(machine, expr->value);
    case OP_INT_MIN:
    case OP_INT_MAX:
        return integer(machine, expr->op == OP_INT_MIN ? -half : half - 1);
    case OP_INT_NEXT:
        return successors(machine);
    case OP_UNIV:
        return machine->sheet->univ;
    case OP_IDEN:
        return machine->sheet->iden;
    case OP_NONE:
        return result;
    case OP_ELSE:
        return choose(machine, expr, care);
    case OP_SUM:
    case OP_COMPREHENSION:
        return gather(machine, expr, care);
    case OP_LET:
        let(machine, expr, care, &result);
        return result;
    case OP_CALL:
        call(machine, expr, NULL, care, &result);
        return result;
    case OP_HOLE:
        machine->hole(machine, care, machine->data);
        return value(machine, expr->args[0], care);
    default:
        result = value(machine, expr->args[0], care);
        return operate(machine, expr, result,
                       expr->count > 1 ? value(machine, expr->args[1], care) : result);
    }
}

static inline Rel value(Machine *machine, const Expr *expr, Lanes care)
{
    return expr->op == OP_RELATION   ? machine->sheet->relations[expr->value]
           : expr->op == OP_VARIABLE ? machine->variables[expr->value]
                                     : compute(machine, expr, care);
}

/* Formulas */

static Lanes is_in(Machine *machine, Rel rel, const Expr *bound, Lanes care);

/* Whether each tuple of one side of an arrow is related as the other side says. */
static Lanes maps(Machine *machine, Rel rel, const Expr *arrow, int side, Lanes care)
{
    static const Op counts[] = {
        [ARROW_SOME] = OP_SOME, [ARROW_ONE] = OP_ONE, [ARROW_LONE] = OP_LONE};
    Slab *slab = &machine->slab;
    int count = side == 0 ? ARROW_RIGHT(arrow->value) : ARROW_LEFT(arrow->value);
    guint arity = arrow->args[side]->type.arity;
    Rel from = value(machine, arrow->args[side], care);

    for (gsize i = 0; i < from.count; i++) {
        Cell *mark = slab->next;
        Rel image = rel;

        for (guint k = 0; k < arity; k++) {
            guint64 atom = from.cells[i].tuple >> (side == 0 ? arity - 1 - k : k) * ATOM_BITS;
            Rel single = rel_single(slab, atom % ATOMS, ALL_LANES);

            image = side == 0 ? rel_join(slab, single, image, arrow->type.arity - k)
                              : rel_join(slab, image, single, 1);
        }
        care &= ~from.cells[i].lanes |
                (is_in(machine, image, arrow->args[!side], care) &
                 (count != ARROW_ANY ? tally_is(rel_tally(image), counts[count]) : ALL_LANES));
        slab->next = mark;
    }
    return care;
}

/* Whether a sequence's indexes leave no gap. */
static Lanes is_dense(Machine *machine, Rel rel, guint arity)
{
    Slab *slab = &machine->slab;

    for (; arity > 1; arity--)
        rel = rel_join(slab, rel, machine->sheet->univ, 1);

    Rel starts = rel_minus(slab, rel, rel_join(slab, rel, successors(machine), 2));

    return ~rel_overlap(starts, integer(machine, 0)).only_left;
}

static gboolean has_multiplicity(const Expr *expr)
{
    return expr->op == OP_ARROW &&
           (expr->value != 0 || has_multiplicity(expr->args[0]) || has_multiplicity(expr->args[1]));
}

static Lanes is_in(Machine *machine, Rel rel, const Expr *bound, Lanes care)
{
    Overlap overlap = rel_overlap(rel, value(machine, bound, care));

    care &= ~overlap.only_left;
    switch (bound->op) {
    case OP_EXACTLY_OF:
        return care & ~overlap.only_right;
    case OP_LONE_OF:
        return care & tally_is(overlap.shared, OP_LONE);
    case OP_ONE_OF:
        return care & tally_is(overlap.shared, OP_ONE);
    case OP_SOME_OF:
        return care & tally_is(overlap.shared, OP_SOME);
    default:
        if (!has_multiplicity(bound))
            return care;
        if (bound->value & ARROW_SEQUENCE)
            care &= is_dense(machine, rel, bound->type.arity);
        return maps(machine, rel, bound, 1, maps(machine, rel, bound, 0, care));
    }
}

static Lanes equals(Machine *machine, const Expr *expr, Lanes care)
{
    Rel left = value(machine, expr->args[0], care);
    Overlap overlap = rel_overlap(left, value(machine, expr->args[1], care));

    return ~(overlap.only_left | overlap.only_right);
}

static Lanes less(Machine *machine, const Expr *a, const Expr *b, Lanes care)
{
    Number left = number_sum(value(machine, a, care), machine->sheet->bitwidth);
    Number right = number_sum(value(machine, b, care), machine->sheet->bitwidth);

    machine->slab.work += 16 * STEP_WORK;
    return number_less(&left, &right);
}

static Lanes are_disjoint(Machine *machine, const Expr *expr, Lanes care)
{
    Rel seen = {0};

    for (guint i = 0; i < expr->count; i++) {
        Rel next = value(machine, expr->args[i], care);

        care &= ~rel_overlap(seen, next).shared.some;
        seen = rel_union(&machine->slab, seen, next);
    }
    return care;
}

/* A chain from a single first element that reaches them all, and no further. */
static Lanes is_total_order(Machine *machine, const Expr *expr, Lanes care)
{
    Slab *slab = &machine->slab;
    Rel elements = value(machine, expr->args[0], care), first = value(machine, expr->args[1], care);
    Rel next = value(machine, expr->args[2], care), later = rel_reach(slab, first, next);
    Overlap overlap = rel_overlap(elements, rel_union(slab, first, later));

    care &= ~(overlap.only_left | overlap.only_right | rel_tally(first).many);
    for (gsize i = 0; i < elements.count; i++) {
        Rel element = {&elements.cells[i], 1};

        care &= ~rel_tally(rel_join(slab, element, next, 2)).many &
                ~rel_overlap(element, rel_reach(slab, element, next)).shared.some;
    }
    return care;
}

static Lanes connect(Machine *machine, const Expr *expr, Lanes care)
{
    const Expr *const *args = expr->args;
    Lanes open = care;

    switch (expr->op) {
    case OP_AND:
        for (guint i = 0; i < expr->count; i++)
            open = test(machine, args[i], open);
        return open;
    case OP_OR:
        for (guint i = 0; i < expr->count; i++)
            open &= ~test(machine, args[i], open);
        return ~open;
    case OP_IFF:
        open = test(machine, args[0], care);
        return ~(open ^ test(machine, args[1], care));
    default:
        open = test(machine, args[0], care);
        return test(machine, args[1], open) |
               (expr->op == OP_ELSE ? test(machine, args[2], care & ~open) : ~open);
    }
}

/* Right in the lanes of `care`. */
static Lanes decide(Machine *machine, const Expr *expr, Lanes care)
{
    const Expr *const *args = expr->args;

    switch (expr->op) {
    case OP_NO ... OP_ONE:
        return tally_is(rel_tally(value(machine, args[0], care)), expr->op);
    case OP_IN:
        return is_in(machine, value(machine, args[0], care), args[1], care);
    case OP_NOT_IN:
        return ~is_in(machine, value(machine, args[0], care), args[1], care);
    case OP_EQUAL:
        return equals(machine, expr, care);
    case OP_UNEQUAL:
        return ~equals(machine, expr, care);
    case OP_LT:
    case OP_NOT_GTE:
        return less(machine, args[0], args[1], care);
    case OP_GT:
    case OP_NOT_LTE:
        return less(machine, args[1], args[0], care);
    case OP_GTE:
    case OP_NOT_LT:
        return ~less(machine, args[0], args[1], care);
    case OP_LTE:
    case OP_NOT_GT:
        return ~less(machine, args[1], args[0], care);
    case OP_DISJOINT:
        return are_disjoint(machine, expr, care);
    case OP_TOTAL_ORDER:
        return is_total_order(machine, expr, care);
    case OP_NOT:
        return ~test(machine, args[0], care);
    case OP_AND ... OP_ELSE:
        return connect(machine, expr, care);
    case OP_FOR_ALL ... OP_FOR_ONE:
        return quantify(machine, expr, care);
    case OP_LET:
        return let(machine, expr, care, NULL);
    case OP_CALL:
        return call(machine, expr, NULL, care, NULL);
    case OP_KNOWN:
        return *(const Lanes *)expr->known;
    case OP_HOLE:
        return machine->hole(machine, care, machine->data);
    default:
        machine->slab.full = TRUE;
        return 0;
    }
}

static Lanes test(Machine *machine, const Expr *expr, Lanes care)
{
    Cell *mark = machine->slab.next;
    Lanes truth = care != 0 ? decide(machine, expr, care) & care : 0;

    machine->slab.next = mark;
    machine->slab.work += STEP_WORK;
    return truth;
}

Lanes machine_test(Machine *machine, const Expr *formula, Lanes care)
{
    machine_reset(machine);
    return test(machine, formula, care);
}

Rel machine_value(Machine *machine, const Expr *expr, Lanes care)
{
    machine_reset(machine);
    return value(machine, expr, care);
}

Rel machine_apply(Machine *machine, const Expr *expr, const Rel *operands)
{
    Rel result;

    machine_reset(machine);
    if (expr->op != OP_CALL)
        return operate(machine, expr, operands[0], operands[expr->count - 1]);
    call(machine, expr, operands, machine->sheet->all, &result);
    return result;
}

Lanes machine_apply_predicate(Machine *machine, const Expr *expr, const Rel *operands)
{
    machine_reset(machine);
    return call(machine, expr, operands, machine->sheet->all, NULL);
}
