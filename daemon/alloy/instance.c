#include "alloy/instance.h"

#include <stdlib.h>

static inline int compare(const Entry *a, const Entry *b)
{
    return a->relation != b->relation ? (a->relation > b->relation) - (a->relation < b->relation)
                                      : (a->tuple > b->tuple) - (a->tuple < b->tuple);
}

/* Entries come nearly in order, which suits an insertion sort. */
Instance *instance_new(Arena *arena, GArray *entries)
{
    Instance *instance = arena_alloc(arena, sizeof *instance + entries->len * sizeof(Entry));
    Entry *sorted = instance->entries;

    *instance = (Instance){0};
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        guint at = instance->count;

        while (at > 0 && compare(&sorted[at - 1], entry) > 0)
            at--;
        if (at > 0 && compare(&sorted[at - 1], entry) == 0)
            continue;
        for (guint moved = instance->count++; moved > at; moved--)
            sorted[moved] = sorted[moved - 1];
        sorted[at] = *entry;
    }
    return instance;
}

guint64 atom_of(const Spec *spec, int top, guint index)
{
    guint range = (ATOMS - INT_ATOMS) / spec->top_count;

    return index < range ? INT_ATOMS + (guint)top * range + index : 0;
}

static gboolean number_atoms(const Spec *spec, const json_t *state, GHashTable *atoms)
{
    for (guint i = 0; i < spec->relation_count; i++) {
        const json_t *tuples = json_object_get(state, spec->relations[i].label);

        for (gsize k = 0; spec->relations[i].top > 0 && k < json_array_size(tuples); k++) {
            const char *name = json_string_value(json_array_get(json_array_get(tuples, k), 0));
            guint64 atom = atom_of(spec, spec->relations[i].top, k);

            if (atom == 0)
                return FALSE;
            g_hash_table_insert(atoms, (gpointer)name, GSIZE_TO_POINTER(atom));
        }
    }
    return TRUE;
}

static guint64 read_tuple(const json_t *names, GHashTable *atoms)
{
    guint64 tuple = 0;

    for (gsize i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        guint64 atom = GPOINTER_TO_SIZE(g_hash_table_lookup(atoms, name));

        tuple = tuple << ATOM_BITS | (atom != 0 ? atom : ATOM_OF_INT(strtol(name, NULL, 10)));
    }
    return tuple;
}

Instance *instance_read(Arena *arena, const Spec *spec, const Goal *goal, const json_t *json)
{
    const json_t *state = json_array_get(json_object_get(json, "states"), 0);
    g_autoptr(GHashTable) atoms = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));

    if (!number_atoms(spec, state, atoms))
        return NULL;
    for (guint i = 0; i < spec->relation_count; i++) {
        const Relation *relation = &spec->relations[i];
        const json_t *tuples = json_object_get(state, relation->label);

        if (relation->leaf->foreign ||
            (relation->kind == RELATION_WITNESS && &spec->goals[relation->parent] != goal))
            continue;
        for (gsize k = 0; k < json_array_size(tuples); k++) {
            Entry entry = {read_tuple(json_array_get(tuples, k), atoms), i};

            g_array_append_val(entries, entry);
        }
    }
    return instance_new(arena, entries);
}

typedef struct {
    Entry entry;
    Lanes lanes;
} Merged;

static void merge(GArray *merged, const Instance *instance, Lanes lane)
{
    guint at = 0;

    for (guint i = 0; i < instance->count; i++, at++) {
        const Entry *entry = &instance->entries[i];
        int order = 1;

        while (at < merged->len &&
               (order = compare(&g_array_index(merged, Merged, at).entry, entry)) < 0)
            at++;
        if (order == 0)
            g_array_index(merged, Merged, at).lanes |= lane;
        else
            g_array_insert_vals(merged, at, &(Merged){*entry, lane}, 1);
    }
}

static void derive_universe(const Spec *spec, Sheet *sheet, Cell *out)
{
    sheet->univ.cells = out;
    for (guint i = 0; i < spec->relation_count; i++)
        for (gsize k = 0; spec->relations[i].top >= 0 && k < sheet->relations[i].count; k++)
            *out++ = sheet->relations[i].cells[k];
    sheet->univ.count = out - sheet->univ.cells;
    sheet->iden = (Rel){out, sheet->univ.count};
    for (gsize k = 0; k < sheet->univ.count; k++)
        *out++ = (Cell){sheet->univ.cells[k].lanes, sheet->univ.cells[k].tuple * (ATOMS + 1)};
}

Sheet *sheet_new(const Spec *spec, int bitwidth, Instance *const *instances, guint count,
                 guint extra)
{
    Sheet *sheet = g_new0(Sheet, 1);
    g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(Merged));

    sheet->count = count;
    sheet->all = count == LANES ? ALL_LANES : LANE(count) - 1;
    sheet->bitwidth = bitwidth;
    for (guint i = 0; i < count; i++) {
        sheet->instances[i] = instances[i];
        merge(merged, instances[i], LANE(i));
    }

    /* Int is the first relation, and no instance lists it. */
    int half = 1 << (bitwidth - 1);
    Cell *out = sheet->cells = g_new0(Cell, 3 * (merged->len + 2 * half));

    sheet->relations = g_new0(Rel, spec->relation_count + extra);
    sheet->relations[0] = (Rel){out, 2 * half};
    for (int value = -half; value < half; value++)
        *out++ = (Cell){sheet->all, ATOM_OF_INT(value)};
    for (guint i = 0; i < merged->len; i++) {
        const Merged *item = &g_array_index(merged, Merged, i);
        Rel *rel = &sheet->relations[item->entry.relation];

        if (rel->count++ == 0)
            rel->cells = out;
        *out++ = (Cell){item->lanes, item->entry.tuple};
    }
    derive_universe(spec, sheet, out);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    g_free(sheet->relations);
    g_free(sheet->cells);
    g_free(sheet);
}

Hash instance_hash(const Instance *instance)
{
    return hash_data(instance->entries, instance->count * sizeof(Entry));
}
