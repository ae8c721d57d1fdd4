/* A bank: every well-typed expression up to some size, built bottom-up over a sample's points. Of
 * those that agree at every point, only the smallest is kept. */
#pragma once

#include "alloy/sample.h"

enum { MAX_SIZE = 12 };

typedef struct {
    const Expr *expr;
    Rel value;
} Item;

typedef struct {
    Sieve *sieve;
    const Stock *stock;
    const Sample *sample;
    guint size;                   /* up to which it is built */
    GArray *levels[MAX_SIZE + 1]; /* of Item, by size */
    GHashTable *seen;
    gsize bytes;
    Arena arena;
} Bank;

Bank *bank_new(Sieve *sieve, const Stock *stock, const Sample *sample);
void bank_free(Bank *bank);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bank, bank_free)

/* Builds the next size. FALSE if time or room ran out before all of it was. */
gboolean bank_grow(Bank *bank);

/* Calls `found` for each way to fill a callee's parameters with items whose sizes add up to `size`.
 */
typedef void (*BankCall)(const Expr *callee, const Expr *const *args, const Rel *values,
                         gpointer data);
void bank_each_call(const Bank *bank, const Expr *callee, guint size, BankCall found,
                    gpointer data);

#define EACH_ITEM(item, level) /* NOLINTBEGIN */                            \
    for (const Item *item = (const Item *)(level)->data;                    \
         item != NULL && item < (const Item *)(level)->data + (level)->len; \
         item++) /* NOLINTEND */
