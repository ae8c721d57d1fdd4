#include "alloy/pursuit.h"

#include "alloy/bank.h"
#include "alloy/mutate.h"

enum { CANDIDATE_WORK = 60 };

gboolean pursuit_lasts(Pursuit *pursuit)
{
    const Inquiry *inquiry = pursuit->sieve->inquiry;

    if (inquiry_work(inquiry) > pursuit->checked + WORK_MS) {
        pursuit->checked = inquiry_work(inquiry);
        pursuit->stopped |= budget_spent(&inquiry->budget);
    }
    return !pursuit->stopped;
}

gboolean pursuit_try(Pursuit *pursuit, const Expr *body, guint size)
{
    Inquiry *inquiry = pursuit->sieve->inquiry;

    if (!pursuit_lasts(pursuit))
        return FALSE;

    int gain = sieve_run(pursuit->sieve, body, pursuit->lenient);

    inquiry->machine->slab.work += CANDIDATE_WORK;
    if (gain >= 0)
        pursuit->passed(pursuit, body, gain, size);
    return gain >= 0;
}

/* Mutations */

/* One link of a chain. Each is at or after the one before it, so that no order is tried twice. */
typedef struct {
    Pursuit *pursuit;
    guint cost, left;
    guint from, position; /* in the walk */

    /* For the first link only. */
    guint *next, count;
    guint64 until;
    gboolean paused;
} Link;

static gboolean mutate_at(const Cursor *cursor, gpointer data);

static void follow(const Mutation *mutation, const Expr *replacement, guint cost)
{
    Link *link = mutation->data;
    Pursuit *pursuit = link->pursuit;
    Inquiry *inquiry = pursuit->sieve->inquiry;

    if (link->next != NULL) {
        link->paused |= inquiry_work(inquiry) > link->until || pursuit->stopped;
        if (link->count++ < *link->next || link->paused)
            return;
    }

    void *mark = arena_alloc(pursuit->scratch, 0);
    const Expr *body = cursor_replace(pursuit->scratch, mutation->cursor, replacement);

    if (cost == link->left) {
        inquiry->candidates++;
        pursuit_try(pursuit, body, link->cost);
    } else {
        cursor_walk(body, mutate_at,
                    &(Link){pursuit, link->cost, link->left - cost, .from = link->position - 1});
    }
    arena_rewind(pursuit->scratch, mark);
    if (link->next != NULL)
        ++*link->next;
}

static gboolean mutate_at(const Cursor *cursor, gpointer data)
{
    Link *link = data;
    Pursuit *pursuit = link->pursuit;

    if (link->position++ >= link->from && !pursuit->stopped && !link->paused) {
        void *mark = arena_alloc(pursuit->scratch, 0);

        pursuit->sieve->inquiry->machine->slab.work += CANDIDATE_WORK;
        mutate_node(&(Mutation){pursuit->stock, pursuit->scratch, cursor, MIN(link->left, 2),
                                follow, link});
        arena_rewind(pursuit->scratch, mark);
    }
    return TRUE;
}

gboolean pursue_mutations(Pursuit *pursuit, const Expr *body, guint cost, guint *next,
                          guint64 until)
{
    Link link = {pursuit, cost, cost, .next = next, .until = until};

    cursor_walk(body, mutate_at, &link);
    return link.paused || pursuit->stopped;
}

/* Expressions */

typedef struct {
    Arena *arena;
    const Cursor *hole;
} Seeking;

static gboolean seek_hole(const Cursor *cursor, gpointer data)
{
    Seeking *seeking = data;

    if (cursor->expr->op == OP_HOLE)
        seeking->hole = cursor_keep(seeking->arena, cursor);
    return TRUE;
}

const Cursor *pursuit_find_hole(Arena *arena, const Expr *frame)
{
    Seeking seeking = {arena, NULL};

    cursor_walk(frame, seek_hole, &seeking);
    return seeking.hole;
}

/* In the place of what is there, or added to it, taken from it or cutting it down. */
static void try_item(Pursuit *pursuit, const Cursor *hole, const Expr *item, guint size,
                     gboolean combine)
{
    static const Op ops[] = {OP_UNION, OP_MINUS, OP_INTERSECT};
    Arena *scratch = pursuit->scratch;
    const Expr *was = hole->expr->args[0];
    void *mark = arena_alloc(scratch, 0);

    pursuit->sieve->inquiry->candidates += combine ? 1 + G_N_ELEMENTS(ops) : 1;
    pursuit_try(pursuit, cursor_replace(scratch, hole, item), size);
    for (gsize i = 0; combine && i < G_N_ELEMENTS(ops); i++)
        pursuit_try(pursuit, cursor_replace(scratch, hole, expr_binary(scratch, ops[i], was, item)),
                    size + 1);
    arena_rewind(scratch, mark);
}

gboolean pursue_expressions(Pursuit *pursuit, const Expr *frame, guint size)
{
    g_autoptr(Sample) sample = sample_new(pursuit->sieve, pursuit->stock, frame);

    if (sample == NULL)
        return FALSE;

    g_autoptr(Bank) bank = bank_new(pursuit->sieve, pursuit->stock, sample);
    const Cursor *hole = pursuit_find_hole(&bank->arena, frame);
    const Type *type = &hole->expr->type;
    gboolean whole = TRUE;

    while (whole && bank->size < size && pursuit_lasts(pursuit)) {
        whole = bank_grow(bank);
        EACH_ITEM(item, bank->levels[bank->size])
        if (type_is_empty(type) ? item->expr->type.arity == type->arity
                                : type_meets(&item->expr->type, type))
            try_item(pursuit, hole, item->expr, bank->size,
                     op_info[hole->expr->args[0]->op].yields != YIELDS_INTEGER);
    }
    return whole;
}
