/* Instances one by one, and side by side in the lanes of a sheet. */
#pragma once

#include "alloy/rel.h"
#include "alloy/spec.h"

typedef struct {
    guint64 tuple;
    guint64 relation;
} Entry;

typedef struct {
    guint kills; /* how many promising candidates it has refuted */
    guint count;
    Entry entries[]; /* in order, by relation and then by tuple */
} Instance;

/* Puts `entries`, a GArray of Entry, in order and drops repeats. */
Instance *instance_new(Arena *arena, GArray *entries);

Hash instance_hash(const Instance *instance);

/* From the runner's form, without the witnesses of other goals; NULL if it has too many atoms. */
Instance *instance_read(Arena *arena, const Spec *spec, const Goal *goal, const json_t *json);

/* Each top-level signature but Int has its own range of atoms. 0 is past the end of that. */
guint64 atom_of(const Spec *spec, int top, guint index);

typedef struct {
    guint count;
    Lanes all;
    int bitwidth;
    Instance *instances[LANES];
    Rel *relations;
    Rel univ, iden;
    Cell *cells;
} Sheet;

/* The instances may have `extra` relations beyond the spec's. They must outlive the sheet. */
Sheet *sheet_new(const Spec *spec, int bitwidth, Instance *const *instances, guint count,
                 guint extra);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)
