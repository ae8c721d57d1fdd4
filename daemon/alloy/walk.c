#include "alloy/walk.h"

#include "model/each.h"

enum {
    FIRST_ROUNDS = 24,
    FIRST_KEPT = 5 * LANES,
    LATER_ROUNDS = 12,
    LATER_KEPT = LANES,
    NICHE_SIZE = 48,
    MOST_TRAITS = 40,
    ENTRY_WORK = 25,
    LARGEST = 2000, /* tuples in an instance that is worth walking from */
};

typedef struct {
    Inquiry *inquiry;
    const Spec *spec;
    Dossier *dossier;
    Draft draft;
    Arena arena;
    GArray *entries;      /* of the instance being made */
    GArray *movable;      /* the relations whose tuples a step may change */
    GArray *growable;     /* the signatures that it may add atoms to or take them from */
    GPtrArray *niches;    /* each a GPtrArray of instances that are alike */
    GHashTable *by_trait; /* the same */
} Walk;

static guint pick(const Walk *walk, guint count)
{
    return g_rand_int(walk->inquiry->random) % count;
}

static guint pick_from(const Walk *walk, const GArray *numbers)
{
    return g_array_index(numbers, guint, pick(walk, numbers->len));
}

static Entry *entry_at(const Walk *walk, guint index)
{
    return &g_array_index(walk->entries, Entry, index);
}

static const Relation *top_of(const Spec *spec, guint sig)
{
    return spec->relations[sig].parent < 0 ? &spec->relations[sig]
                                           : top_of(spec, spec->relations[sig].parent);
}

static guint room_of(const Walk *walk, guint sig)
{
    const Query *query = &walk->dossier->query;
    guint room =
        runner_number(walk->spec->goals[query->scope].rooms, top_of(walk->spec, sig)->label);

    return room > 0 ? room + query->larger : 0;
}

/* Small numbers are where most comparisons turn. */
static guint64 pick_integer(const Walk *walk)
{
    int bitwidth = walk->spec->goals[walk->dossier->query.scope].bitwidth;

    return ATOM_OF_INT(
        number_wrap((int)pick(walk, pick(walk, 3) > 0 ? 5 : INT_ATOMS) - 1, bitwidth));
}

/* One of the atoms that a column may hold; FALSE if there is none. */
static gboolean pick_atom(const Walk *walk, guint32 column, guint64 *atom)
{
    guint count = 0, turn = pick(walk, 720720);

    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < walk->entries->len; i++) {
            const Relation *relation = &walk->spec->relations[entry_at(walk, i)->relation];

            if (relation->top < 0 || (relation->leaf->type.columns[0] & column) == 0)
                continue;
            if (pass == 0) {
                count++;
            } else if (turn-- == 0) {
                *atom = entry_at(walk, i)->tuple;
                return TRUE;
            }
        }
        turn %= MAX(count + (column & TYPE_INT), 1);
    }
    *atom = pick_integer(walk);
    return (column & TYPE_INT) != 0;
}

/* `first` is its first atom, or 0 for any. */
static void add_tuple(Walk *walk, guint relation, guint64 first)
{
    const Type *type = &walk->spec->relations[relation].leaf->type;
    Entry entry = {first, relation};

    for (guint column = first != 0; column < type->arity; column++) {
        guint64 atom;

        if (!pick_atom(walk, type->columns[column], &atom))
            return;
        entry.tuple = entry.tuple << ATOM_BITS | atom;
    }
    g_array_append_val(walk->entries, entry);
}

/* Removes one of a relation's tuples, or with `redirect` changes one of its atoms. */
static void change_tuple(Walk *walk, guint relation, gboolean redirect)
{
    const Type *type = &walk->spec->relations[relation].leaf->type;
    guint count = 0;

    for (guint i = 0; i < walk->entries->len; i++)
        count += entry_at(walk, i)->relation == relation;
    for (guint i = 0, turn = pick(walk, MAX(count, 1)); i < walk->entries->len; i++) {
        if (entry_at(walk, i)->relation != relation || turn-- != 0)
            continue;

        guint column = pick(walk, 4) > 0 ? type->arity - 1 : pick(walk, type->arity);
        guint shift = (type->arity - 1 - column) * ATOM_BITS;
        guint64 atom, *tuple = &entry_at(walk, i)->tuple;

        if (!redirect)
            g_array_remove_index(walk->entries, i);
        else if (pick_atom(walk, type->columns[column], &atom))
            *tuple = (*tuple & ~((guint64)(ATOMS - 1) << shift)) | atom << shift;
        return;
    }
}

static gboolean holds_atom(const Walk *walk, const Entry *entry, guint64 atom)
{
    for (guint k = 0; k < walk->spec->relations[entry->relation].leaf->type.arity; k++)
        if ((entry->tuple >> k * ATOM_BITS) % ATOMS == atom)
            return TRUE;
    return FALSE;
}

static void remove_atom(Walk *walk, guint64 atom)
{
    for (guint i = walk->entries->len; i-- > 0;)
        if (holds_atom(walk, entry_at(walk, i), atom))
            g_array_remove_index(walk->entries, i);
}

/* Makes some tuple end in the atom, as a structure that must be connected needs. */
static void attach(Walk *walk, guint64 atom, guint32 column)
{
    guint field = pick_from(walk, walk->movable), count = walk->entries->len;
    const Type *type = &walk->spec->relations[field].leaf->type;

    if (type->columns[type->arity - 1] & column)
        add_tuple(walk, field, 0);
    if (walk->entries->len > count)
        entry_at(walk, count)->tuple += atom - entry_at(walk, count)->tuple % ATOMS;
}

/* Gives an atom of the signature's range a new life in it, or with `vacate` none. Half of the new
 * ones are leaves, with no field that leads back to their own kind. */
static void renew_atom(Walk *walk, guint sig, gboolean vacate)
{
    const Spec *spec = walk->spec;
    guint64 atom = atom_of(spec, top_of(spec, sig)->top, pick(walk, room_of(walk, sig)));
    guint32 column = spec->relations[sig].leaf->type.columns[0];
    gboolean leaf = pick(walk, 2);

    if (atom == 0)
        return;
    remove_atom(walk, atom);
    if (vacate)
        return;
    if (walk->movable->len > 0 && (leaf || pick(walk, 2)))
        attach(walk, atom, column);
    for (int owner = (int)sig; owner >= 0; owner = spec->relations[owner].parent) {
        g_array_append_vals(walk->entries, &(Entry){atom, owner}, 1);
        for (guint i = 0; i < walk->movable->len; i++) {
            const Relation *field = &spec->relations[g_array_index(walk->movable, guint, i)];
            const Type *type = &field->leaf->type;

            if (field->kind == RELATION_FIELD && field->parent == owner &&
                (leaf ? !(type->columns[type->arity - 1] & column) : pick(walk, 4) > 0))
                add_tuple(walk, field->leaf->value, atom);
        }
    }
}

static void step(Walk *walk)
{
    guint move = pick(walk, 20);

    if (move < 5 && walk->growable->len > 0)
        renew_atom(walk, pick_from(walk, walk->growable), move == 0);
    else if (move < 12 && walk->movable->len > 0)
        add_tuple(walk, pick_from(walk, walk->movable), 0);
    else if (walk->movable->len > 0)
        change_tuple(walk, pick_from(walk, walk->movable), move >= 16);
}

/* Most witnesses are single atoms, and so are lost with theirs. */
static void fill_witnesses(Walk *walk)
{
    for (guint i = 0; i < walk->movable->len; i++) {
        guint relation = g_array_index(walk->movable, guint, i), k = 0;

        if (walk->spec->relations[relation].kind != RELATION_WITNESS)
            continue;
        while (k < walk->entries->len && entry_at(walk, k)->relation != relation)
            k++;
        if (k == walk->entries->len && pick(walk, 8) > 0)
            add_tuple(walk, relation, 0);
    }
}

static Instance *descend(Walk *walk, const Instance *parent)
{
    guint steps = 1 + pick(walk, 1U << pick(walk, 4));

    g_array_set_size(walk->entries, 0);
    g_array_append_vals(walk->entries, parent->entries, parent->count);
    for (guint i = 0; i < steps; i++)
        step(walk);
    fill_witnesses(walk);
    walk->inquiry->machine->slab.work += ENTRY_WORK * walk->entries->len;
    return instance_new(&walk->arena, walk->entries);
}

typedef struct {
    const Sheet *sheet;
    guint count;
    guint64 bits[LANES];
} Traits;

/* Notes a closed formula's outcome and those of its parts, in the lanes where they matter. A
 * condition of the goal itself decides whether what follows it matters. */
static Lanes observe(Walk *walk, Traits *traits, const Expr *formula, Lanes care, gboolean in_goal)
{
    Lanes truth = inquiry_test(walk->inquiry, walk->draft, traits->sheet, formula) & care;

    if (traits->count == MOST_TRAITS)
        return truth;
    for (Lanes rest = truth; rest != 0; rest &= rest - 1)
        traits->bits[lanes_first(rest)] |= (guint64)1 << traits->count;
    traits->count++;
    if (formula->op == OP_CALL &&
        walk->spec->paragraphs[formula->value].standing != STANDING_ORACLE) {
        const Paragraph *callee = &walk->spec->paragraphs[formula->value];
        const Expr *body = walk->draft[formula->value];

        for (guint i = 0; i < formula->count; i++)
            body =
                expr_substitute(&walk->arena, body, callee->parameters[i]->value, formula->args[i]);
        for (guint i = 0; body->op == OP_AND && body->count > 1 && i < body->count; i++)
            observe(walk, traits, body->args[i], care, FALSE);
    } else if (formula->op >= OP_NOT && formula->op <= OP_IFF) {
        for (guint i = 0; i < formula->count; i++) {
            gboolean gates = in_goal && formula->op == OP_IMPLIES && i == 0;
            Lanes part =
                gates ? inquiry_test(walk->inquiry, walk->draft, traits->sheet, formula->args[i])
                      : observe(walk, traits, formula->args[i], care, in_goal);

            care &= gates ? part : ALL_LANES;
        }
    }
    return truth;
}

static void settle(Walk *walk, Instance *instance, guint64 trait)
{
    Hash key = hash_add(trait, g_bit_storage(instance->count * instance->count));
    GPtrArray *niche = g_hash_table_lookup(walk->by_trait, HASH_KEY(key));

    if (niche == NULL) {
        niche = g_ptr_array_new();
        g_ptr_array_add(walk->niches, niche);
        g_hash_table_insert(walk->by_trait, HASH_KEY(key), niche);
    }
    if (g_hash_table_contains(walk->dossier->seen, HASH_KEY(instance_hash(instance))))
        return;
    if (niche->len < NICHE_SIZE)
        g_ptr_array_add(niche, instance);
    else
        niche->pdata[pick(walk, NICHE_SIZE)] = instance;
}

static void take_round(Walk *walk, const Instance *start)
{
    const Spec *spec = walk->spec;
    const Goal *goal = dossier_goal(walk->inquiry, walk->dossier);
    Instance *children[LANES];

    for (guint i = 0; i < LANES; i++) {
        guint choice = pick(walk, walk->niches->len + 1);
        const GPtrArray *niche = each_at(walk->niches, choice);

        children[i] = descend(
            walk, niche != NULL && niche->len > 0 ? niche->pdata[pick(walk, niche->len)] : start);
    }

    g_autoptr(Sheet) sheet =
        sheet_new(spec, spec->goals[walk->dossier->query.scope].bitwidth, children, LANES, 0);
    Lanes valid = inquiry_test(walk->inquiry, walk->draft, sheet, spec->axioms) &
                  inquiry_test(walk->inquiry, walk->draft, sheet, goal->bounds);
    Lanes admitted = inquiry_test(walk->inquiry, walk->draft, sheet, spec->facts) & valid;
    Lanes sought = inquiry_test(walk->inquiry, walk->draft, sheet, goal->body);
    Traits traits = {sheet, 1, {0}};

    observe(walk, &traits, goal->body, admitted, TRUE);
    for (Lanes rest = valid; rest != 0; rest &= rest - 1) {
        guint lane = lanes_first(rest);

        settle(walk, children[lane],
               admitted & LANE(lane)        ? traits.bits[lane] | 1
               : (sought & LANE(lane)) != 0 ? 2
                                            : 0);
    }
}

/* One from each niche in turn. */
static void harvest(Walk *walk, guint wanted)
{
    Arena *arena = &walk->inquiry->spec->arena;

    for (guint turn = 0; turn < NICHE_SIZE; turn++)
        EACH (const GPtrArray, niche, walk->niches) {
            const Instance *instance = each_at(niche, turn);

            if (instance == NULL || wanted == 0 ||
                !g_hash_table_add(walk->dossier->seen, HASH_KEY(instance_hash(instance))))
                continue;
            wanted--;
            g_ptr_array_add(
                walk->dossier->instances,
                arena_copy(arena, instance, sizeof *instance + instance->count * sizeof(Entry)));
        }
}

static void list_relations(Walk *walk)
{
    for (guint i = 0; i < walk->spec->relation_count; i++) {
        const Relation *relation = &walk->spec->relations[i];

        if (relation->hidden || relation->one || relation->leaf->foreign)
            continue;
        if (relation->kind == RELATION_SIG && room_of(walk, i) > 0)
            g_array_append_val(walk->growable, i);
        else if (relation->kind == RELATION_WITNESS
                     ? relation->parent == (int)walk->dossier->query.goal
                     : relation->kind != RELATION_SIG)
            g_array_append_val(walk->movable, i);
    }
}

void walk_from(Inquiry *inquiry, Dossier *dossier, Draft draft, Instance *start)
{
    const Spec *spec = inquiry->spec;
    gboolean first = dossier->sheets->len == 0;

    if (start->count > LARGEST || !spec_is_native(spec, draft, spec->axioms) ||
        !spec_is_native(spec, draft, dossier_goal(inquiry, dossier)->bounds))
        return;

    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GArray) movable = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) growable = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) niches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_trait = g_hash_table_new(NULL, NULL);
    Walk walk = {inquiry, spec,     dossier, draft,   .entries = entries,
                 movable, growable, niches,  by_trait};
    guint64 until = inquiry_work(inquiry) + (first ? 200 : 30) * WORK_MS;

    arena_init(&walk.arena);
    list_relations(&walk);
    for (guint round = 0; round < (first ? FIRST_ROUNDS : LATER_ROUNDS) &&
                          inquiry_work(inquiry) < until && !budget_spent(&inquiry->budget);
         round++)
        take_round(&walk, start);
    harvest(&walk, first ? FIRST_KEPT : LATER_KEPT);
    arena_clear(&walk.arena);
}
